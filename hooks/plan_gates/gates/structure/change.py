"""An OpenSpec change's deltas, each beside the main spec that it will be merged into."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_markdown, nfc
from plan_gates.core.source import Source
from plan_gates.gates.structure.merge import Merge
from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.conventions.openspec import ADDED, MODIFIED, REMOVED, Spec
from plan_gates.plan.conventions.table import MD
from plan_gates.plan.outline import Label
from plan_gates.plan.yaml_values import YamlValues

_MAX_SEARCHES = 50  # for the nearest name, in one delta; each reads every name of the main spec
_COMPARED_LENGTH = 200
_LIKENESS = 65


def capability_of(change: str, name: str) -> str | None:
    """None unless the file lies where a delta must."""
    found = re.fullmatch(f"(.+)/spec{MD}", name.removeprefix(f"{change}/specs/"))
    return nfc(found[1]) if found else None


class Rival(NamedTuple):
    """An open change's entry for one requirement."""

    change: str
    section: str
    body: tuple[str, ...] = ()


class Delta:
    def __init__(self, unit: Unit, spec: Spec, capability: str) -> None:
        self.spec = spec
        self._unit = unit
        self._capability = capability
        self._changes = unit.path.rpartition("/")[0]
        folder = f"{self._changes.removesuffix('changes')}specs/{capability}"
        saved = unit.file("spec", folder)
        self.main_name = saved or f"{folder}/spec.md"
        self.main = unit.shared(saved, lambda: unit.read(saved, Spec))
        self.is_main_unreadable = saved is not None and self.main is None
        self.merge = Merge(spec, self.main)
        self._searches = 0

    @property
    def may_retire(self) -> bool:
        """Whether the change allows archiving to delete a main spec that it leaves empty."""
        return marker(self._unit, "retire_capabilities") is not None

    def nearest(self, name: str) -> str | None:
        self._searches += 1
        if not self.main or self._searches > _MAX_SEARCHES:
            return None
        from rapidfuzz import fuzz, process

        names = list(self.main.by_name)
        best = process.extractOne(
            name,
            names,
            scorer=fuzz.ratio,
            processor=lambda each: each[:_COMPARED_LENGTH].lower(),
            score_cutoff=_LIKENESS,
        )
        return best[0] if best else None

    def added_by(self, name: str) -> str | None:
        """The name of another open change that adds the requirement to this capability."""
        return next((each.change for each in self.rivals(name) if each.section == ADDED), None)

    def rivals(self, name: str) -> list[Rival]:
        """What the other open changes do to this capability's requirement of that name."""
        entries = self._unit.shared((self._changes, self._capability), self._entries).get(name, ())
        return [each for each in entries if each.change != self._unit.path.rpartition("/")[2]]

    def _entries(self) -> dict[str, list[Rival]]:
        deltas = self._unit.shared(self._changes, self._open_deltas)
        entries: dict[str, list[Rival]] = {}
        for folder, file in deltas.get(self._capability, ()):
            change = folder.rpartition("/")[2]
            with suppress(Unreadable):  # it then excuses nothing
                spec = Spec(self._unit.source(file))
                for each in spec.under(ADDED, MODIFIED):
                    entries.setdefault(each.name.text, []).append(Rival(change, each.section, each.body))
                for name in spec.removals:
                    entries.setdefault(name.text, []).append(Rival(change, REMOVED))
        return entries

    def _open_deltas(self) -> dict[str | None, list[tuple[str, str]]]:
        """Each change and its file, by capability."""
        deltas: dict[str | None, list[tuple[str, str]]] = {}
        for change in self._unit.names_in(self._changes):
            if not change.endswith("/archive"):
                for file in filter(is_markdown, spec_files(self._unit, change)):
                    deltas.setdefault(capability_of(change, file), []).append((change, file))
        return deltas


def spec_files(unit: Unit, change: str) -> Iterator[str]:
    """Yield the change's files under specs/, less the hidden files that editors leave behind."""
    return (name for name in unit.files_below(f"{change}/specs") if "/." not in name[len(change) :])


def marker(unit: Unit, key: str) -> Label | None:
    """Return the key's place in the change's .openspec.yaml, if it is set to true."""
    name = f"{unit.path}/.openspec.yaml"
    return unit.read(name, partial(_marker_in, key)) if name in unit.names_in(unit.path) else None


def _marker_in(key: str, source: Source) -> Label | None:
    if key not in source.text:  # most changes set no marker, and the parser is slow to load
        return None
    settings = YamlValues(source, 0, len(source.text), wanted=(key,))
    return settings.keys[key] if [value.lower() for value in settings.values(key)] == ["true"] else None
