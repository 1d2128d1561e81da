"""The top-level values of a piece of YAML, as text, so that `02` stays `02`.

Nearly all of it is written so plainly that its lines are enough. Only the rest pays for the import of ruamel.yaml.
"""

import re
import warnings
from collections.abc import Collection
from itertools import accumulate
from typing import Any

from plan_gates.core.errors import Unreadable
from plan_gates.core.source import MAX_DEPTH, Source
from plan_gates.documents.front_matter import Field, fields_of
from plan_gates.plan.outline import Label

_MAX_YAML = 50_000  # characters; the library is slow, and plans are untrusted
_FIX = "Correct the YAML. A value with a colon, a quote or a bracket in it needs quotes around it."
_QUOTED = r"\"(?:[^\"\\]|\\[\\\"nt])*+\"|'[^']*+'"
_WORDS = r"[\w./(](?:[^:#\t]|:(?=\S)|(?<=\S)#)*+"
# Strictly, [src/[id]/page.tsx] is not YAML. It has one meaning, and tools that write plans accept it.
_ITEM = rf"{_QUOTED}|[\w./(](?:/\[[\w.]++\]|[^:#\t,\[\]{{}}])*+"
_VALUE = rf"(?:(?P<one>{_QUOTED}|{_WORDS})|\[(?P<many>(?: *+(?:{_ITEM}) *+(?:,|(?=\])))*+) *+\])? *+(?:(?<= )#.*)?"
_LINE = rf"(?:(?P<key>[\w-]++):(?: ++|$))?{_VALUE}"


class YamlValues:
    """Raises Unreadable if a wanted key cannot be parsed. What is wrong elsewhere is listed in `faults`."""

    def __init__(self, source: Source, start: int, end: int, wanted: Collection[str]) -> None:
        self._source = source
        self.keys: dict[str, Label] = {}
        self.faults: list[tuple[Label, str]] = []
        self._values: dict[str, list[str]] = {}
        entries: list[list[Field]] = []
        for field in fields_of(source.text, start, end):
            if not entries or field.depth <= entries[0][0].depth:
                entries.append([])
            entries[-1].append(field)
        doubtful = []
        for entry in entries:
            key = entry[0].key.strip("\"'")
            label = Label(source, entry[0].start, key)
            if key in wanted and key in self.keys:
                raise self._refusal(label.start, f"`{key}` is given twice", "Keep one of the two.")
            self.keys[key] = label
            lines = [re.fullmatch(_LINE, source.text[each.start : each.end]) for each in entry]
            plain = list(filter(None, lines))
            if len(plain) < len(lines) or not plain[0]["key"] or (key in wanted and not self._is_flat(entry, plain)):
                doubtful.append((label, entry))
            elif key in wanted:
                self._values[key] = [value for line in plain for value in _values_in(line)]
        if doubtful:
            self._parse(start, end, wanted, doubtful)

    def values(self, key: str) -> list[str]:
        """A list's items, or one value alone. Empty if the key is absent or null."""
        return [value for value in self._values.get(key, ()) if value not in ("", "~", "null")]

    def _is_flat(self, entry: list[Field], lines: list[re.Match[str]]) -> bool:
        """Whether it is one line, or a key above a list of single values, with no escape to undo."""
        if any("\\" in line[0] for line in lines):
            return False
        margins = {self._source.text[each.start - each.depth : each.start] for each in entry[1:]}
        if not margins:
            return True
        is_list = len(margins) == 1 and re.fullmatch(" *- +", margins.pop())
        return bool(is_list and not _values_in(lines[0]) and not any(line["key"] for line in lines[1:]))

    def _parse(self, start: int, end: int, wanted: Collection[str], doubtful: list[tuple[Label, list[Field]]]) -> None:
        if end - start > _MAX_YAML:
            raise self._refusal(start, f"it has over {_MAX_YAML:,} characters", "Shorten it.")
        whole, fault = self._load(start, end)
        if fault is None:
            self._take(whole, wanted, start)
            return
        offset, cause = fault
        above = [each for each in self.keys.values() if each.start <= offset]
        key = max(above, key=lambda each: each.start).text if above else ""
        self.faults.append((Label(self._source, offset, key), cause))
        for label, entry in doubtful:  # a fault under one key need not hide the others
            if label.text in wanted:
                document, fault = self._load(label.start - entry[0].depth, entry[-1].end)
                if fault:
                    raise self._refusal(fault[0], f"in `{label.text}`, {fault[1]}", _FIX)
                self._take(document, wanted, label.start)

    def _take(self, document: Any, wanted: Collection[str], start: int) -> None:
        if not isinstance(document, dict):
            self.faults.append((Label(self._source, start, ""), "this is not of the form `key: value`"))
            return
        for key in filter(document.__contains__, wanted):
            label = self.keys.setdefault(key, Label(self._source, start, key))
            items = document[key] if isinstance(document[key], list) else [document[key]]
            self._values[key] = [each for each in items if isinstance(each, str)]
            if len(self._values[key]) < len(items):
                self.faults.append((label, f"`{key}` holds something other than plain values"))

    def _load(self, start: int, end: int) -> tuple[Any, tuple[int, str] | None]:
        """The document, or else the offset and the cause of its fault."""
        from ruamel.yaml import YAML
        from ruamel.yaml.error import MarkedYAMLError, YAMLError

        text = self._source.text[start:end].rstrip()
        steps = (1 if bracket in "[{" else -1 for bracket in re.findall(r"[\[\]{}]", text))
        # The library's work on each character grows with the brackets that are open.
        if max(accumulate(steps, lambda depth, step: max(depth + step, 0), initial=0)) > MAX_DEPTH:
            return None, (start, "it is nested too deep")
        try:
            with warnings.catch_warnings(action="ignore"):
                return YAML(typ="base", pure=True).load(text), None
        except MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            cause = ", ".join(filter(None, (error.context, str(error.problem or "").split(" with value ")[0])))
            return None, (start + min(mark.index, len(text)), cause)
        except RecursionError:
            return None, (start, "it is nested too deep")
        except (YAMLError, ValueError, TypeError, OverflowError) as error:
            return None, (start, str(error).partition("\n")[0])

    def _refusal(self, offset: int, cause: str, fix: str) -> Unreadable:
        return Unreadable(self._source.name, f"its YAML cannot be parsed: {cause}", fix, *self._source.position(offset))


def _values_in(line: re.Match[str]) -> list[str]:
    written = [line["one"]] if line["one"] else re.findall(_ITEM, line["many"] or "")
    return [each[1:-1] if each[0] in "\"'" else each.rstrip() for each in written]
