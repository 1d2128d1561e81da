"""The top-level values of a piece of YAML, as text, so that `02` stays `02`."""

import re
import warnings
from collections.abc import Collection
from itertools import accumulate
from typing import Any

from plan_gates.core.errors import Unreadable
from plan_gates.core.source import MAX_DEPTH, Source
from plan_gates.documents.front_matter import fields_of
from plan_gates.plan.outline import Label

_MAX_YAML = 50_000  # characters; the library is slow, and plans are untrusted
_FIX = "Correct the YAML. A value with a colon, a quote or a bracket in it needs quotes around it."
# Strictly, [src/[id]/page.tsx] is not YAML. It has one meaning, and tools that write plans accept it.
_ROUTE_FOLDER = r"(?<=/)\[([\w.]+)\]"
_HIDDEN = str.maketrans("\ue000\ue001", "[]")


class YamlValues:
    """Raises Unreadable if a wanted key cannot be parsed. What is wrong elsewhere is listed in `faults`."""

    def __init__(self, source: Source, start: int, end: int, wanted: Collection[str]) -> None:
        self._source = source
        self.keys: dict[str, Label] = {}
        self.faults: list[tuple[Label, str]] = []
        self._values: dict[str, list[str]] = {}
        if end - start > _MAX_YAML:
            raise self._refusal(start, f"it has over {_MAX_YAML:,} characters", "Shorten it.")
        entries = self._entries(start, end, wanted)
        whole, fault = self._load(start, end)
        if fault is None:
            self._take(whole or {}, wanted, start)
            return
        above = [each for each in self.keys.values() if each.start <= fault[0]]
        self.faults.append((Label(source, fault[0], above[-1].text if above else ""), fault[1]))
        for key in filter(entries.__contains__, wanted):  # a fault under one key need not hide the others
            document, fault = self._load(*entries[key])
            if fault:
                raise self._refusal(fault[0], f"in `{key}`, {fault[1]}", _FIX)
            self._take(document, wanted, self.keys[key].start)

    def values(self, key: str) -> list[str]:
        """A list's items, or one value alone. Empty if the key is absent or null."""
        return [value.translate(_HIDDEN) for value in self._values.get(key, ()) if value not in ("", "~", "null")]

    def _entries(self, start: int, end: int, wanted: Collection[str]) -> dict[str, tuple[int, int]]:
        """The range of each top-level key with its value, by the indentation alone. It also fills `keys`."""
        entries: dict[str, tuple[int, int]] = {}
        key, depth = "", None
        for field in fields_of(self._source.text, start, end):
            if depth is None or field.depth <= depth:
                key, depth = field.key.strip("\"'"), field.depth
                if key in wanted and key in self.keys:
                    raise self._refusal(field.start, f"`{key}` is given twice", "Keep one of the two.")
                self.keys[key] = Label(self._source, field.start, key)
            entries[key] = self.keys[key].start - depth, field.end
        return entries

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

        text = re.sub(_ROUTE_FOLDER, "\ue000\\1\ue001", self._source.text[start:end].rstrip())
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
