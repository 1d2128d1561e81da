"""JSON with positions. The standard library parses; positions are worked out only when something asks.

A value is named by its *path*. In `{"epics": [{"id": "E1"}]}`, the path of "E1" is `("epics", 0, "id")`.
"""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.findings import Edit
from plan_gates.core.source import MAX_DEPTH, Source

Path = tuple[str | int, ...]

# Matches a string with its quotes, such as `"a \"b\""`. One that is never closed ends with its line.
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_NEITHER_QUOTE_NOR_BRACKET = r'[^"\[\]{}]++'
_BRACKET = r"[\[\]{}]"
_NUMBER_OR_KEYWORD = r"[^\s,:\[\]{}]+"
# Matches `"a[0]": [`: all up to the next bracket that is in no string, or else up to the end of the text.
_UP_TO_A_BRACKET = f"(?:{_STRING}|{_NEITHER_QUOTE_NOR_BRACKET})*+(?P<bracket>{_BRACKET}?)"
# Matches each of `{`, `"id"`, `12` and `}` in `{"id": 12}`. Commas and colons are passed over.
_TOKEN = f"{_STRING}|{_BRACKET}|{_NUMBER_OR_KEYWORD}"
# Matches '[\n  "a"\n]': an array whose first item is on a line of its own.
_TALL_ARRAY = r"(?s)\[(?P<before_item>\s*\n\s*)\S.*?(?P<before_end>\s*)\]$"

_MOST_DIGITS = 100  # A longer integer is cut to this: no plan needs more, and Python refuses very long ones.
_LONGEST_INDENT = 200  # how much of the white space before a key is copied for a new one
# What the text at an error starts with, and what that shows.
_COMMON_MISTAKES = {
    ("//", "/*", "#"): "JSON has no comments",
    ("<<<<<<<",): "it holds a merge conflict",
    ("```",): "it is wrapped in a Markdown fence",
    ("'", "“", "”"): "JSON needs straight double quotes",
}


class InvalidJson(Exception):
    """The text is not JSON. `offset` is where it goes wrong."""

    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(problem)
        self.offset = offset

    def as_usage_error(self, source: Source) -> UsageError:
        line, column = source.position(self.offset)
        return UsageError(f"{source.name}:{line}:{column}: not valid JSON: {self}.")


class Node(NamedTuple):
    """Where a value lies in the text."""

    key_start: int  # for an item or the root, the same as `start`
    start: int
    end: int


class RepeatedKey(NamedTuple):
    """A key that one object has twice, with the offset of each."""

    path: Path
    first: int
    again: int


class _Positions:
    """Finds where each value lies in a text that is known to be valid JSON."""

    def __init__(self, text: str) -> None:
        self.nodes: dict[Path, Node] = {}
        self.repeated_keys: list[RepeatedKey] = []
        self._tokens = re.finditer(_TOKEN, text)
        first = next(self._tokens)
        self._read_value((), first, key_start=first.start())

    def _read_value(self, path: Path, first: re.Match[str], key_start: int) -> None:
        """Record the value whose first token has just been taken, and every value inside it."""
        if first.group() == "{":
            end = self._read_members(path)
        elif first.group() == "[":
            end = self._read_items(path)
        else:
            end = first.end()
        self.nodes[path] = Node(key_start, first.start(), end)

    def _read_members(self, path: Path) -> int:
        """Record the members of an object, and return the offset at which the object ends."""
        key_starts: dict[str, int] = {}
        while (token := next(self._tokens)).group() != "}":
            key = json.loads(token.group())
            if key in key_starts:
                self.repeated_keys.append(RepeatedKey((*path, key), key_starts[key], token.start()))
            else:
                key_starts[key] = token.start()
            self._read_value((*path, key), next(self._tokens), key_start=token.start())
        return token.end()

    def _read_items(self, path: Path) -> int:
        """Record the items of an array, and return the offset at which the array ends."""
        index = 0
        while (token := next(self._tokens)).group() != "]":
            self._read_value((*path, index), token, key_start=token.start())
            index += 1
        return token.end()


class JsonDocument:
    """A parsed JSON file. Making one raises InvalidJson, or Unreadable if the file is nested too deep."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._has_repeats = False
        self._refuse_deep_nesting()
        try:
            self.value: Any = json.loads(
                source.text,
                object_pairs_hook=self._object,
                parse_constant=self._refuse_constant,
                parse_int=lambda digits: int(digits[:_MOST_DIGITS]),
            )
        except json.JSONDecodeError as error:
            raise _explained(error, source.text) from error

    def _refuse_deep_nesting(self) -> None:
        depth = 0
        for stretch in re.finditer(_UP_TO_A_BRACKET, self.source.text):
            if stretch["bracket"] in ("[", "{"):
                depth += 1
            elif stretch["bracket"] in ("]", "}"):
                depth -= 1
            if depth > MAX_DEPTH:
                cause = f"it is nested over {MAX_DEPTH} deep"
                line, column = self.source.position(stretch.start("bracket"))
                raise Unreadable(self.source.name, cause, "Flatten it.", line, column)

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        """Build an object for the parser, and note whether it repeats a key."""
        members = dict(pairs)
        if len(members) < len(pairs):
            self._has_repeats = True
        return members

    def _refuse_constant(self, name: str) -> None:
        """Raise InvalidJson for the `NaN` or `Infinity` that the parser has met, which Python alone would accept."""
        # Strings are matched too, so that the name is not found inside one.
        tokens = re.finditer(f"{_STRING}|{name}", self.source.text)
        offset = next(token.start() for token in tokens if token.group() == name)
        raise InvalidJson(f"{name} is not a JSON value", offset)

    @cached_property
    def _positions(self) -> _Positions:
        return _Positions(self.source.text)

    @property
    def repeated_keys(self) -> list[RepeatedKey]:
        return self._positions.repeated_keys if self._has_repeats else []

    def node(self, path: Path) -> Node:
        """Return where the value at the path lies or, if there is no such value, the nearest one around it."""
        nodes = self._positions.nodes
        while path not in nodes:
            path = path[:-1]
        return nodes[path]

    def line(self, path: Path) -> int:
        line, _ = self.source.position(self.node(path).start)
        return line

    def edit_to_set(self, owner: Path, members: dict[str, Any], key: str, value: str | list[str]) -> Edit:
        """Return the edit that sets a key of the object at `owner`.

        `members` is that object as it was parsed, and must not be empty.
        A new value is laid out like the old one. A new key goes last, and is indented like the one before it.
        """
        text = self.source.text
        if key in members:
            old = self.node((*owner, key))
            return Edit(old.start, old.end, _laid_out_like(text[old.start : old.end], value))
        last_key = list(members)[-1]
        last = self.node((*owner, last_key))
        before = text[max(last.key_start - _LONGEST_INDENT, 0) : last.key_start]
        gap = before[len(before.rstrip()) :]  # the white space before the last key
        return Edit(last.end, last.end, f',{gap}"{key}": {json.dumps(value)}')


def _laid_out_like(old_text: str, value: str | list[str]) -> str:
    """Return the value as JSON, with an item to a line if the old value was written so."""
    tall = re.match(_TALL_ARRAY, old_text)
    if not tall or not value:
        return json.dumps(value)
    items = ",".join(tall["before_item"] + json.dumps(item) for item in value)
    return "[" + items + tall["before_end"] + "]"


def settings_in(source: Source) -> Any:
    """Return the value of a JSON file of settings. Raises UsageError if it is invalid or repeats a key."""
    try:
        document = JsonDocument(source)
    except InvalidJson as error:
        raise error.as_usage_error(source) from error
    if document.repeated_keys:
        repeat = document.repeated_keys[0]
        line, _ = source.position(repeat.again)
        raise UsageError(f'{source.name}:{line}: "{repeat.path[-1]}" is given twice.')
    return document.value


def dotted(path: Sequence[str | int]) -> str:
    """Return the path as a message spells it, such as `epics[0].id`."""
    steps = [f"[{step}]" if isinstance(step, int) else f".{step}" for step in path]
    return "".join(steps).lstrip(".") or "the root"


def _explained(error: json.JSONDecodeError, text: str) -> InvalidJson:
    """Turn the parser's error into one with plain words, and with the same position on every version of Python."""
    if not text.strip():
        return InvalidJson("the file is empty", 0)
    before = text[: error.pos].rstrip()
    rest = text[error.pos :].lstrip()
    if not rest:
        return InvalidJson("the file ends before the JSON does", len(before))

    is_named_by_python = "trailing comma" in error.msg  # From 3.13 on, the error says so, and points at the comma.
    is_bracket_after_comma = before.endswith(",") and rest.startswith(("]", "}"))  # Before, it points at the bracket.
    if is_named_by_python or is_bracket_after_comma:
        comma = error.pos if rest.startswith(",") else len(before) - 1
        return InvalidJson("a comma stands before a closing bracket", comma)

    for starts, cause in _COMMON_MISTAKES.items():
        if rest.startswith(starts):
            return InvalidJson(cause, error.pos)
    message = error.msg.removesuffix(" at").removesuffix(" starting")  # as in "Unterminated string starting at"
    return InvalidJson(message[0].lower() + message[1:], error.pos)
