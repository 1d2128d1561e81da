"""Reads a unit: the files of one OpenSpec change, Spec Kit or Kiro feature, or GSD phase.

A commit may name only `tasks.md`, while the rules also need the `spec.md` beside it. A file that the run names is read
as the user has it. The unit's other files come from a snapshot, so that a laptop and CI agree.
"""

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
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

    `given` are the files of this unit that the run names. `named_in_run` are all that it names, in any unit.
    """

    def __init__(self, workspace: Workspace, path: str, given: list[str], named_in_run: frozenset[str]) -> None:
        self.path = path  # a folder, or a file that stands alone
        self.unreadable: list[Unreadable] = []
        self._workspace = workspace
        self._given = given
        self._named_in_run = named_in_run
        self._spellings = {nfc(name): name for name in given}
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

        That is the commit's snapshot. But a given file may be a draft, which the commit does not hold as it stands.
        The whole unit is then read from the working tree, which is the snapshot around a draft.
        """
        if is_outside(self.path):
            return None
        for name in self._given:
            with suppress(Unreadable):  # `_note_unreadable` records the error
                around_the_file = self._workspace.snapshot_around(self._workspace.read(name))
                if around_the_file is not self._workspace.snapshot:
                    return around_the_file
        return self._workspace.snapshot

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
        if name in self._named_in_run or self._snapshot is None:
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
