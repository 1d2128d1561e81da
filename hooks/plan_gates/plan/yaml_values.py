"""The top-level values of a piece of YAML, as text, so that `02` stays `02`."""

import re
import warnings
from collections.abc import Collection
from typing import Any, NamedTuple

from plan_gates.core.errors import Unreadable
from plan_gates.core.source import MAX_DEPTH, Source
from plan_gates.documents.front_matter import fields_of
from plan_gates.plan.outline import Label

_MAX_YAML = 50_000  # characters; the library is slow, and plans are untrusted
_FIX = "Correct the YAML. A value with a colon, a quote or a bracket in it needs quotes around it."
_TOO_DEEP = "it is nested too deep"
_NULLS = ("", "~", "null")

# Strictly, [src/[id]/page.tsx] is not YAML. It has one meaning, and tools that write plans accept it. So the brackets
# of such a folder are hidden from the parser, as two private-use characters, and restored in the values.
_ROUTE_FOLDER = r"(?<=/)\[([\w.]+)\]"  # matches `[id]` after a slash
_HIDDEN_OPENING = "\ue000"
_HIDDEN_CLOSING = "\ue001"


class _Fault(NamedTuple):
    offset: int
    cause: str


class YamlValues:
    """The values of the `wanted` keys, in the YAML between two offsets of a source.

    `keys` has the place of every top-level key. Raises Unreadable if a wanted key cannot be parsed; what is wrong
    elsewhere is listed in `faults`.
    """

    def __init__(self, source: Source, start: int, end: int, wanted: Collection[str]) -> None:
        self._source = source
        self._wanted = wanted
        self.keys: dict[str, Label] = {}
        self.faults: list[tuple[Label, str]] = []
        self._values: dict[str, list[str]] = {}
        self._ranges: dict[str, tuple[int, int]] = {}  # of each top-level key with its value
        if end - start > _MAX_YAML:
            raise self._refusal(start, f"it has over {_MAX_YAML:,} characters", "Shorten it.")

        self._find_keys(start, end)
        parsed = _parse(source.text, start, end)
        if isinstance(parsed, _Fault):
            self._note_fault(parsed)
            self._parse_key_by_key()
        else:
            self._keep_values(parsed or {}, start)

    def values(self, key: str) -> list[str]:
        """Return a list's items, or one value alone. The result is empty if the key is absent or null."""
        return [_with_brackets(value) for value in self._values.get(key, ()) if value not in _NULLS]

    def _find_keys(self, start: int, end: int) -> None:
        """Fill `keys` and `_ranges` from the indentation alone, which works even where the YAML has a fault."""
        key = ""
        indentation = None  # of the last top-level key
        for field in fields_of(self._source.text, start, end):
            if indentation is None or field.depth <= indentation:
                key = field.key.strip("\"'")
                indentation = field.depth
                if key in self._wanted and key in self.keys:
                    raise self._refusal(field.start, f"`{key}` is given twice", "Keep one of the two.")
                self.keys[key] = Label(self._source, field.start, key)
            # A deeper field belongs to the last top-level key, so that key's range grows to take it in.
            start_of_line = self.keys[key].start - indentation
            self._ranges[key] = start_of_line, field.end

    def _note_fault(self, fault: _Fault) -> None:
        """Add the fault to `faults`, under the name of the last key above it."""
        above = [label.text for label in self.keys.values() if label.start <= fault.offset]
        key = above[-1] if above else ""
        self.faults.append((Label(self._source, fault.offset, key), fault.cause))

    def _parse_key_by_key(self) -> None:
        """Parse each wanted key alone, so that a fault under another key does not hide its value."""
        for key in self._wanted:
            if key not in self._ranges:
                continue
            parsed = _parse(self._source.text, *self._ranges[key])
            if isinstance(parsed, _Fault):
                raise self._refusal(parsed.offset, f"in `{key}`, {parsed.cause}", _FIX)
            self._keep_values(parsed, self.keys[key].start)

    def _keep_values(self, document: Any, start: int) -> None:
        """Keep the plain values of the wanted keys, from a parsed document that starts at that offset."""
        if not isinstance(document, dict):
            self.faults.append((Label(self._source, start, ""), "this is not of the form `key: value`"))
            return
        for key in self._wanted:
            if key not in document:
                continue
            label = self.keys.setdefault(key, Label(self._source, start, key))
            items = document[key] if isinstance(document[key], list) else [document[key]]
            self._values[key] = [each for each in items if isinstance(each, str)]
            if len(self._values[key]) < len(items):
                self.faults.append((label, f"`{key}` holds something other than plain values"))

    def _refusal(self, offset: int, cause: str, fix: str) -> Unreadable:
        return Unreadable(self._source.name, f"its YAML cannot be parsed: {cause}", fix, *self._source.position(offset))


def _parse(text: str, start: int, end: int) -> Any:
    """Return the YAML document in that range of the text, or a `_Fault` if it cannot be parsed."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError, YAMLError

    yaml = _without_route_brackets(text[start:end].rstrip())
    if _is_too_deep(yaml):
        return _Fault(start, _TOO_DEEP)
    try:
        with warnings.catch_warnings(action="ignore"):
            return YAML(typ="base", pure=True).load(yaml)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        # For a repeated key, the library goes on to quote both values: `found duplicate key "a" with value ...`.
        problem = str(error.problem or "").partition(" with value ")[0]
        cause = ", ".join(part for part in (error.context, problem) if part)
        return _Fault(start + min(mark.index, len(yaml)), cause)
    except RecursionError:
        return _Fault(start, _TOO_DEEP)
    except (YAMLError, ValueError, TypeError, OverflowError) as error:
        return _Fault(start, str(error).partition("\n")[0])


def _is_too_deep(yaml: str) -> bool:
    """Whether too many brackets are open at once. The library's work on each character grows with their number."""
    depth = 0
    for bracket in re.findall(r"[\[\]{}]", yaml):
        if bracket in "[{":
            depth += 1
        elif depth > 0:
            depth -= 1
        if depth > MAX_DEPTH:
            return True
    return False


def _without_route_brackets(yaml: str) -> str:
    return re.sub(_ROUTE_FOLDER, rf"{_HIDDEN_OPENING}\1{_HIDDEN_CLOSING}", yaml)


def _with_brackets(value: str) -> str:
    return value.replace(_HIDDEN_OPENING, "[").replace(_HIDDEN_CLOSING, "]")
