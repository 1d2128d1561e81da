"""Reads a unit: the files of one OpenSpec change, Spec Kit or Kiro feature, or GSD phase.

A run may be given only `tasks.md`, while the rules also need the `spec.md` beside it. A given file is read as the user
has it. The unit's other files come from a "snapshot", which is one version of all the project's files. As a rule that
is the version being committed, so that a laptop and CI agree.
"""

import os
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import TypeVar, cast

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_markdown, is_outside, nfc
from plan_gates.core.source import MAX_BYTES, Source
from plan_gates.repo.snapshot import Snapshot
from plan_gates.repo.workspace import Workspace

T = TypeVar("T")


class Unit:
    """One unit's files, with the errors met in reading them.

    `given` are the files that the run was given in this unit, and `given_in_any_unit` are all of the run's files.
    """

    def __init__(self, workspace: Workspace, path: str, given: list[str], given_in_any_unit: frozenset[str]) -> None:
        self.path = path  # a folder, or a file that stands alone
        self.unreadable: list[Unreadable] = []
        self._workspace = workspace
        self._given = given
        self._given_in_any_unit = given_in_any_unit
        self._spellings = {nfc(name): name for name in given}  # by the Unicode form that snapshots use
        self._note_unreadable(given)

    def _note_unreadable(self, names: list[str]) -> None:
        """Record each of these files that cannot be read, even if no rule will ask for it."""
        for name in names:
            try:
                self.source(name)
            except Unreadable as error:
                self.unreadable.append(error)

    @cached_property
    def _snapshot(self) -> Snapshot | None:
        """Return the snapshot from which the unit's other files are read, or None for a unit outside the project.

        That is the version being committed. But if a given file is not staged as it stands, the user is still at work
        on the unit, and the whole unit is read from the working tree.
        """
        if is_outside(self.path):
            return None
        if any(self._is_unstaged(name) for name in self._given):
            return self._workspace.working_tree
        return self._workspace.snapshot

    def _is_unstaged(self, name: str) -> bool:
        """Whether the file belongs with the working tree, and not with the version being committed."""
        try:
            its_snapshot = self._workspace.snapshot_around(self._workspace.read(name))
        except Unreadable:
            return False  # `_note_unreadable` records the error.
        # `snapshot_around` gives either the version being committed, which is `snapshot`, or the working tree.
        return its_snapshot is not self._workspace.snapshot

    def names_in(self, folder: str) -> list[str]:
        """Return the whole path of each file and folder directly inside. A given file keeps the run's spelling."""
        names = self._snapshot.names_in(nfc(folder)) if self._snapshot else self._workspace.names_in(folder)
        found = (nfc(f"{folder}/{name}") for name in names)
        return sorted(self._spellings.get(name, name) for name in found)

    def files_below(self, folder: str) -> Iterator[str]:
        """Yield every file below the folder. A link to a folder is not followed, since it may lead in a circle."""
        folders = [folder]
        while folders:
            for name in self.names_in(folders.pop()):
                # A folder or a broken link called `spec.md` is yielded too, and is reported when it is read.
                if is_markdown(name) or self._is_file(name):
                    yield name
                elif not os.path.islink(self._workspace.path(name)):
                    folders.append(name)

    def _is_file(self, name: str) -> bool:
        return self._snapshot.has_file(nfc(name)) if self._snapshot else os.path.isfile(self._workspace.path(name))

    def file(self, stem: str, folder: str | None = None) -> str | None:
        """Return the path of STEM.md, whatever the case of its extension. The default folder is the unit's own."""
        folder = folder or self.path
        for name in self.names_in(folder):
            if name.lower().endswith(".md") and name[: -len(".md")] == f"{folder}/{stem}":
                return name
        return None

    def read(self, name: str | None, reader: Callable[[Source], T]) -> T | None:
        """Return what `reader` makes of the file, or None if there is no name.

        A file that cannot be read also gives None, and is added to `unreadable`.
        """
        try:
            return reader(self.source(name)) if name else None
        except Unreadable as error:
            self.unreadable.append(error)
            return None

    def source(self, name: str) -> Source:
        """Return the file's text. Raises Unreadable."""
        # A rule may read another unit's file, such as a main spec. If that was given, both units must see one text.
        if name in self._given_in_any_unit or self._snapshot is None:
            return self._workspace.read(name)
        data = self._snapshot.read(nfc(name), MAX_BYTES + 1)
        if data is None:
            cause = "it is a folder, a link that leaves the repository, or a file whose content cannot be reached"
            raise Unreadable(name, cause, "Put the file itself there, and check its permissions.")
        return self._workspace.source(name, data)

    def shared(self, key: Hashable, work: Callable[[], T]) -> T:
        """Return the result of `work`, which is done once in a run for each key. Many units need one main spec, say."""
        memo = self._workspace.memo
        key = (Unit, self._snapshot, key)
        if key not in memo:
            memo[key] = work()
        return cast("T", memo[key])
