"""Sets each delta of an OpenSpec change beside the main spec that it will be merged into.

The change `openspec/changes/keep-carts` has the delta `specs/cart/spec.md`. The delta's capability is `cart`, and its
main spec is `openspec/specs/cart/spec.md`.
"""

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
_COMPARED_LENGTH = 200  # how many characters of each name are compared
_LIKENESS = 65  # out of 100; a name that is less alike is not suggested


def capability_of(change: str, name: str) -> str | None:
    """Return `cart` for the change's file `specs/cart/spec.md`, or None if the file is not where a delta must be."""
    found = re.fullmatch(f"(.+)/spec{MD}", name.removeprefix(f"{change}/specs/"))
    return nfc(found[1]) if found else None


class Rival(NamedTuple):
    """An open change's entry for one requirement."""

    change: str
    section: str
    body: tuple[str, ...] = ()


class _DeltaFile(NamedTuple):
    change: str  # the folder
    file: str


class Delta:
    """One delta, with its main spec and the outcome of merging the two."""

    def __init__(self, unit: Unit, spec: Spec, capability: str) -> None:
        self.spec = spec
        self._unit = unit
        self._capability = capability
        self._changes_folder, _, self._change_name = unit.path.rpartition("/")
        # The change `openspec/changes/add-tax` has its main specs in `openspec/specs/`.
        main_folder = f"{self._changes_folder.removesuffix('changes')}specs/{capability}"
        main_file = unit.file("spec", main_folder)
        self.main_name = main_file or f"{main_folder}/spec.md"
        # `shared` keeps a result under its key for the whole run. The main spec is None if it has no file.
        self.main = unit.shared(main_file, lambda: unit.read(main_file, Spec))
        self.is_main_unreadable = main_file is not None and self.main is None
        self.merge = Merge(spec, self.main)
        self._searches = 0

    @property
    def may_retire(self) -> bool:
        """Whether the change allows archiving to delete a main spec that it leaves empty."""
        return enabled_setting(self._unit, "retire_capabilities") is not None

    def nearest(self, name: str) -> str | None:
        """Return the name in the main spec that is most like this one, if any is close."""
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
        if not best:
            return None
        nearest_name, _score, _index = best
        return nearest_name

    def added_by(self, name: str) -> str | None:
        """Return the name of another open change that adds the requirement to this capability."""
        return next((each.change for each in self.rivals(name) if each.section == ADDED), None)

    def rivals(self, name: str) -> list[Rival]:
        """Return what the other open changes do to this capability's requirement of that name."""
        entries = self._unit.shared((self._changes_folder, self._capability), self._entries)
        return [each for each in entries.get(name, ()) if each.change != self._change_name]

    def _entries(self) -> dict[str, list[Rival]]:
        """Return the entries of every open change for this capability, by the requirement's name."""
        deltas = self._unit.shared(self._changes_folder, self._open_deltas)
        entries: dict[str, list[Rival]] = {}
        for folder, file in deltas.get(self._capability, ()):
            change = folder.rpartition("/")[2]
            with suppress(Unreadable):  # Another change's unreadable delta counts as empty.
                spec = Spec(self._unit.source(file))
                for each in spec.under(ADDED, MODIFIED):
                    entries.setdefault(each.name.text, []).append(Rival(change, each.section, each.body))
                for name in spec.removals:
                    entries.setdefault(name.text, []).append(Rival(change, REMOVED))
        return entries

    def _open_deltas(self) -> dict[str | None, list[_DeltaFile]]:
        """Return the deltas of every change that is not archived, by capability."""
        deltas: dict[str | None, list[_DeltaFile]] = {}
        for change in self._unit.names_in(self._changes_folder):
            if not change.endswith("/archive"):
                for file in filter(is_markdown, spec_files(self._unit, change)):
                    deltas.setdefault(capability_of(change, file), []).append(_DeltaFile(change, file))
        return deltas


def spec_files(unit: Unit, change: str) -> Iterator[str]:
    """Yield the change's files under specs/, less the hidden files that editors leave behind."""
    return (name for name in unit.files_below(f"{change}/specs") if "/." not in name[len(change) :])


def enabled_setting(unit: Unit, key: str) -> Label | None:
    """Return the key's place in the change's .openspec.yaml, if it is set to true."""
    name = f"{unit.path}/.openspec.yaml"
    if name not in unit.names_in(unit.path):
        return None
    return unit.read(name, partial(_enabled_setting_in, key))


def _enabled_setting_in(key: str, source: Source) -> Label | None:
    """Return the key's place in this YAML file, if it is set to true."""
    if key not in source.text:  # most changes have no such setting, and the parser is slow to load
        return None
    settings = YamlValues(source, 0, len(source.text), wanted=(key,))
    values = [value.lower() for value in settings.values(key)]
    return settings.keys[key] if values == ["true"] else None
