"""Merges a delta into its main spec as `openspec archive` does, and notes what stands in the way.

A delta lists the requirements that a change has RENAMED, MODIFIED, REMOVED and ADDED. They are applied in that order,
so the later sections go by the new names. Two names are "alike" if they differ only in letter case and spacing, as
`Cart expiry` and `cart  Expiry` do. A delta must spell an existing name exactly, and may not give one that is alike.

Say that the main spec has `Cart expiry` and `Checkout`. The merge notes these three things, which other files report:

    MODIFIED `Basket`                      a `Target` that is not found
    RENAMED `Cart expiry` to `Checkout`    a `Clash`
    ADDED `Checkout`                       an `Addition` of what is there already

A `Label` is a name (`text`), with the file (`source`) and the offset (`start`) at which it is written.
"""

from collections.abc import Mapping
from typing import NamedTuple

from plan_gates.plan.conventions.openspec import ADDED, MODIFIED, REMOVED, RENAMED, Requirement, Spec, loosely
from plan_gates.plan.outline import Label


class Target(NamedTuple):
    """A name that a delta expects in the main spec."""

    name: Label
    section: str
    found: Requirement | None
    alike_name: str | None = None  # the spec's first name that is this one or is alike; a hint if nothing was found
    renamed_to: str | None = None  # if the delta itself has taken the name away


class Clash(NamedTuple):
    """A name that the delta gives, though it is taken."""

    name: Label
    taken: Label


class Addition(NamedTuple):
    """An ADDED requirement whose name the main spec has already."""

    added: Requirement
    existing: Requirement


class Merge:
    """The outcome of one merge, which is told by `targets`, `clashes` and `added_again`."""

    def __init__(self, delta: Spec, main: Spec | None) -> None:
        self.targets: list[Target] = []
        self.clashes: list[Clash] = []
        self.added_again: list[Addition] = []
        self._delta = delta
        # The spec so far, by `loosely(name)`, which names that are alike share, and then by the exact name.
        self._merged: dict[str, dict[str, Requirement]] = {}
        self._renames: dict[str, str] = {}  # from the old name to the new
        self._new_names: dict[str, Label] = {}  # from a rename's new name to where the delta writes it
        # The new names of renames that failed. Later uses of these are not reported, since they have the same cause.
        self._failed_names: set[str] = set()

        if main:
            for requirement in main.by_name.values():
                self._put(requirement.name, requirement)
        for old, new in delta.renames:
            if old and new:
                self._rename(old, new)
        for requirement in delta.under(MODIFIED):
            self._note_target(requirement.name, MODIFIED, self._renames.get(requirement.name.text))
        self._remove(delta.removals)
        for requirement in delta.under(ADDED):
            self._add(requirement)

    @property
    def leaves_nothing(self) -> bool:
        """Whether the merged spec has no requirement. After a failed rename that is not known, so this is False."""
        return not self._failed_names and not any(self._merged.values())

    @property
    def first(self) -> Requirement | None:
        """Return the requirement that opens the merged spec, in its MODIFIED form if it has one.

        A rule asks for this because a heading with no space after `###` breaks archiving only in first place.
        """
        by_name: dict[str, Requirement] = {}
        for alike in self._merged.values():
            by_name.update(alike)
        if not by_name:
            return None
        first_name = min(by_name, key=lambda name: self._place_in_order(by_name[name]))
        for modified in self._delta.under(MODIFIED):
            if modified.name.text == first_name:
                return modified
        return by_name[first_name]

    def _place_in_order(self, requirement: Requirement) -> tuple[bool, int]:
        """Return a sort key that puts the main spec's requirements before the ADDED ones."""
        is_added = requirement.name.source is self._delta.source
        return is_added, requirement.name.start

    def _alike(self, name: Label) -> Mapping[str, Requirement]:
        """Return the merged spec's requirements that have this name or one that is alike, by their exact names."""
        return self._merged.get(loosely(name.text), {})

    def _has(self, name: Label) -> bool:
        return name.text in self._alike(name)

    def _put(self, name: Label, requirement: Requirement) -> None:
        self._merged.setdefault(loosely(name.text), {})[name.text] = requirement

    def _take_out(self, name: Label) -> Requirement | None:
        """Remove and return the requirement of exactly this name, if there is one."""
        return self._merged.get(loosely(name.text), {}).pop(name.text, None)

    def _note_target(self, name: Label, section: str, renamed_to: str | None) -> None:
        """Record that the delta expects this name, with what the merged spec has under it so far."""
        if name.text in self._failed_names:
            return
        if renamed_to:
            self.targets.append(Target(name, section, found=None, renamed_to=renamed_to))
            return
        alike = self._alike(name)
        self.targets.append(Target(name, section, found=alike.get(name.text), alike_name=next(iter(alike), None)))

    def _rename(self, old: Label, new: Label) -> None:
        """Apply one rename, or note that its old name is missing or its new name is taken."""
        renamed_to = self._renames.get(old.text)  # by an earlier rename of this delta
        is_in_the_spec = self._has(old) or self._is_already_renamed(old, new)
        if renamed_to or not is_in_the_spec:
            self._note_target(old, RENAMED, renamed_to)
            self._failed_names.add(new.text)
            return

        # Even after a clash the old name is gone, so that the rest of the delta is read as its author meant it.
        requirement = self._take_out(old)  # None if the spec has the rename's result already
        taken = self._new_names.get(new.text)
        if requirement and not taken:
            taken = self._holder_of_new_name(old, new)
        if taken:
            self.clashes.append(Clash(new, taken))
            self._failed_names.add(new.text)
        elif requirement:
            self._put(new, requirement)
        self._renames[old.text] = new.text
        self._new_names[new.text] = new

    def _is_already_renamed(self, old: Label, new: Label) -> bool:
        """Whether the spec has the rename's result: `Basket` but no `Cart`, for a rename of `Cart` to `Basket`.

        A leftover `cart` shows that the delta has misspelled the old name instead. The new name itself is no leftover,
        though it is alike in a rename of `Cart` to `CART`.
        """
        leftovers = [name for name in self._alike(old) if name != new.text]
        return self._has(new) and not leftovers

    def _holder_of_new_name(self, old: Label, new: Label) -> Label | None:
        """Return what has the rename's new name already. A rename of `Cart` to `Cart` clashes with itself."""
        if new.text == old.text:
            return old
        return self._where_given(new)

    def _where_given(self, name: Label) -> Label | None:
        """Return the rename or the heading that gave this name, or one that is alike. Return None for a free name."""
        alike = self._alike(name)
        if not alike:
            return None
        first_name = next(iter(alike))
        if first_name in self._new_names:
            return self._new_names[first_name]
        return alike[first_name].name

    def _remove(self, names: list[Label]) -> None:
        """Take out the REMOVED requirements.

        Removing a name that is simply absent is no error, but removing one that this delta has renamed is. So renames
        are looked up loosely here: after a rename of `Cart expiry`, removing `cart expiry` is noted as that error too.
        """
        renames = {loosely(old): new for old, new in self._renames.items()}
        seen: set[str] = set()
        for name in names:
            if name.text in seen:
                continue  # A repeat has a rule of its own.
            seen.add(name.text)
            self._note_target(name, REMOVED, renames.get(loosely(name.text)))
            self._take_out(name)

    def _add(self, requirement: Requirement) -> None:
        """Add a requirement, unless a rename gives its name, or the spec has that name or one that is alike."""
        name = requirement.name
        existing = self._alike(name).get(name.text)
        if given_by_a_rename := self._new_names.get(name.text):
            self.clashes.append(Clash(name, given_by_a_rename))
        elif existing:
            is_in_the_main_spec = existing.name.source is not name.source
            if is_in_the_main_spec:  # A repeat within the delta has a rule of its own.
                self.added_again.append(Addition(requirement, existing))
        elif look_alike := self._where_given(name):
            self.clashes.append(Clash(name, look_alike))
        else:
            self._put(name, requirement)
