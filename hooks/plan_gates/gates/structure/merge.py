"""Merges a delta into its main spec as `openspec archive` does, and notes what stands in the way."""

from typing import NamedTuple

from plan_gates.plan.conventions.openspec import ADDED, MODIFIED, REMOVED, RENAMED, Requirement, Spec, loosely
from plan_gates.plan.outline import Label


class Target(NamedTuple):
    """A name that a delta expects in the main spec."""

    name: Label
    section: str
    found: Requirement | None
    respelled: str | None = None  # the name that is there, if it differs only in letter case and spacing
    renamed_to: str | None = None  # if the delta itself has taken the name away


class Clash(NamedTuple):
    """A name that the delta gives, though it is taken."""

    name: Label
    taken: Label


class Merge:
    """Renames come first, so the other sections go by the new names."""

    def __init__(self, delta: Spec, main: Spec | None) -> None:
        self._delta = delta
        self.targets: list[Target] = []
        self.clashes: list[Clash] = []
        self.added_again: list[tuple[Requirement, Requirement]] = []  # each with the one that is there
        self._held: dict[str, dict[str, Requirement]] = {}  # by the loose name, and then by the exact one
        self._renames: dict[str, str] = {}  # from the old name to the new
        self._new_names: dict[str, Label] = {}
        self._lost: set[str] = set()  # the new names of renames that fail, since one cause gives one finding
        for each in main.by_name.values() if main else ():
            self._put(each)
        for old, new in delta.renames:
            if old and new:
                self._rename(old, new)
        for each in delta.under(MODIFIED):
            self._expect(each.name, MODIFIED, self._renames.get(each.name.text))
        self._remove(delta.removals)
        for each in delta.under(ADDED):
            self._add(each)

    @property
    def leaves_nothing(self) -> bool:
        return not self._lost and not any(self._held.values())

    @property
    def first(self) -> Requirement | None:
        """Return the requirement that opens the merged spec. ADDED ones follow those of the main spec."""
        held = [(name, each) for alike in self._held.values() for name, each in alike.items()]
        if not held:
            return None
        name, first = min(held, key=lambda each: (each[1].name.source is self._delta.source, each[1].name.start))
        return next((each for each in self._delta.under(MODIFIED) if each.name.text == name), first)

    def _alike(self, name: Label) -> dict[str, Requirement]:
        return self._held.setdefault(loosely(name.text), {})

    def _put(self, requirement: Requirement) -> None:
        self._alike(requirement.name)[requirement.name.text] = requirement

    def _expect(self, name: Label, section: str, renamed_to: str | None) -> None:
        if name.text not in self._lost:
            alike = {} if renamed_to else self._alike(name)
            self.targets.append(Target(name, section, alike.get(name.text), next(iter(alike), None), renamed_to))

    def _rename(self, old: Label, new: Label) -> None:
        earlier = self._renames.get(old.text)
        is_applied = new.text in self._alike(new) and self._alike(old).keys() <= {new.text} - {old.text}
        if earlier or not (is_applied or old.text in self._alike(old)):
            self._expect(old, RENAMED, earlier)
            self._lost.add(new.text)
            return
        moved = self._alike(old).pop(old.text, None)
        holder = old if old.text == new.text else self._holder(new)
        if taken := self._new_names.get(new.text) or (holder if moved else None):
            self.clashes.append(Clash(new, taken))
            self._lost.add(new.text)
        elif moved:
            self._alike(new)[new.text] = moved
        self._renames[old.text], self._new_names[new.text] = new.text, new

    def _holder(self, name: Label) -> Label | None:
        """Return where the name, or one that OpenSpec cannot tell from it, was given."""
        return next((self._new_names.get(text, each.name) for text, each in self._alike(name).items()), None)

    def _remove(self, names: list[Label]) -> None:
        renamed = {loosely(old): new for old, new in self._renames.items()}
        first = {name.text: name for name in reversed(names)}  # a repeat has a rule of its own
        for name in (name for name in names if first[name.text] is name):
            self._expect(name, REMOVED, renamed.get(loosely(name.text)))
            self._alike(name).pop(name.text, None)

    def _add(self, requirement: Requirement) -> None:
        name = requirement.name
        before = self._alike(name).get(name.text)
        if taken := self._new_names.get(name.text) or (None if before else self._holder(name)):
            self.clashes.append(Clash(name, taken))
        elif before is None:
            self._put(requirement)
        elif before.name.source is not name.source:  # a repeat within the delta has a rule of its own
            self.added_again.append((requirement, before))
