"""JSON with positions. The standard library parses; positions are worked out only when something asks."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.findings import Edit
from plan_gates.core.source import MAX_DEPTH, Source

Path = tuple[str | int, ...]
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'


class InvalidJson(Exception):
    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(problem)
        self.offset = offset

    def as_usage_error(self, source: Source) -> UsageError:
        line, column = source.position(self.offset)
        return UsageError(f"{source.name}:{line}:{column}: not valid JSON: {self}.")


class Node(NamedTuple):
    key_start: int  # for an item or the root, the same as `start`
    start: int
    end: int


class RepeatedKey(NamedTuple):
    path: Path
    first: int
    again: int


class JsonDocument:
    """Raises InvalidJson, or Unreadable if it is nested too deep."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._has_repeats = False
        self._refuse_deep_nesting()
        try:
            # No number in a plan needs 100 digits, and Python refuses very long ones.
            self.value: Any = json.loads(
                source.text,
                object_pairs_hook=self._object,
                parse_constant=self._refuse_constant,
                parse_int=lambda digits: int(digits[:100]),
            )
        except json.JSONDecodeError as error:
            raise _explained(error, source.text) from error

    def _refuse_deep_nesting(self) -> None:
        depth = 0
        for token in re.finditer(rf"(?:{_STRING}|[^\"\[\]{{}}]++)*+([\[\]{{}}]?)", self.source.text):
            depth += 1 if token[1] in ("[", "{") else -len(token[1])
            if depth > MAX_DEPTH:
                cause = f"it is nested over {MAX_DEPTH} deep"
                raise Unreadable(self.source.name, cause, "Flatten it.", *self.source.position(token.start(1)))

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members = dict(pairs)
        self._has_repeats |= len(members) < len(pairs)
        return members

    def _refuse_constant(self, name: str) -> None:
        offset = next(each.start() for each in re.finditer(f"{_STRING}|{name}", self.source.text) if each[0] == name)
        raise InvalidJson(f"{name} is not a JSON value", offset)

    @cached_property
    def _layout(self) -> tuple[dict[Path, Node], list[RepeatedKey]]:
        nodes: dict[Path, Node] = {}
        repeats: list[RepeatedKey] = []
        containers: list[tuple[Path, dict[str, int] | list[None]]] = []
        key: tuple[str, int] | None = None
        for token in re.finditer(rf"{_STRING}|[\[\]{{}}]|[^\s,:\[\]{{}}]+", self.source.text):
            if token[0] in "]}":
                path = containers.pop()[0]
                nodes[path] = nodes[path]._replace(end=token.end())
                continue
            above, members = containers[-1] if containers else ((), None)
            if isinstance(members, dict) and key is None:
                key = json.loads(token[0]), token.start()
                if members.setdefault(*key) != key[1]:
                    repeats.append(RepeatedKey((*above, key[0]), members[key[0]], key[1]))
                continue
            if isinstance(members, list):
                path = (*above, len(members))
                members.append(None)
            else:
                path = (*above, key[0]) if key else ()
            nodes[path] = Node(key[1] if key else token.start(), *token.span())
            key = None
            if token[0] in "[{":
                containers.append((path, {} if token[0] == "{" else []))
        return nodes, repeats

    @property
    def repeated_keys(self) -> list[RepeatedKey]:
        return self._layout[1] if self._has_repeats else []

    def node(self, path: Path) -> Node:
        """The value at the path or, if there is none, the nearest one around it."""
        while path not in self._layout[0]:
            path = path[:-1]
        return self._layout[0][path]

    def line(self, path: Path) -> int:
        return self.source.position(self.node(path).start)[0]

    def setting(self, owner: Path, members: dict[str, Any], key: str, value: str | list[str]) -> Edit:
        """The edit that sets one member of an object, laid out like its neighbours."""
        text, written = self.source.text, json.dumps(value)
        if key in members:
            old = self.node((*owner, key))
            gaps = re.match(r"\[(\s*\n\s*)\S.*?(\s*)\]$", text[old.start : old.end], re.DOTALL)
            if gaps and value:
                written = f"[{gaps[1]}{f',{gaps[1]}'.join(map(json.dumps, value))}{gaps[2]}]"
            return Edit(old.start, old.end, written)
        last = self.node((*owner, next(reversed(members))))
        before = text[max(last.key_start - 200, 0) : last.key_start]
        return Edit(last.end, last.end, f',{before[len(before.rstrip()) :]}"{key}": {written}')


def settings_in(source: Source) -> Any:
    """The value of a file without which a command cannot go on. Raises UsageError, with the position."""
    try:
        document = JsonDocument(source)
    except InvalidJson as error:
        raise error.as_usage_error(source) from error
    for path, _, again in document.repeated_keys:
        raise UsageError(f'{source.name}:{source.position(again)[0]}: "{path[-1]}" is given twice.')
    return document.value


def dotted(path: Sequence[str | int]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".") or "the root"


def _explained(error: json.JSONDecodeError, text: str) -> InvalidJson:
    """The same words and position on every Python."""
    before, rest = text[: error.pos].rstrip(), text[error.pos :].lstrip()
    if not text.strip():
        return InvalidJson("the file is empty", 0)
    if not rest:
        return InvalidJson("the file ends before the JSON does", len(before))
    if "trailing comma" in error.msg or (before.endswith(",") and rest[0] in "]}"):
        return InvalidJson("a comma stands before a closing bracket", error.pos if rest[0] == "," else len(before) - 1)
    causes = {("//", "/*", "#"): "JSON has no comments", ("<<<<<<<",): "it holds a merge conflict"}
    causes[("```",)] = "it is wrapped in a Markdown fence"
    causes[("'", "“", "”")] = "JSON needs straight double quotes"
    general = error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
    return InvalidJson(next((cause for starts, cause in causes.items() if rest.startswith(starts)), general), error.pos)
