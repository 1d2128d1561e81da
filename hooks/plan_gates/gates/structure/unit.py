"""The files of one change, feature or phase, read so that a laptop and CI agree."""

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
    """A file that the run names is read as the user has it. The others come from where the given files come from."""

    def __init__(self, workspace: Workspace, path: str, given: list[str], named: frozenset[str]) -> None:
        self.path = path  # a folder, or a file that stands alone
        self.unreadable: list[Unreadable] = []
        self._workspace = workspace
        self._given = given
        self._named = named
        self._spellings = {nfc(name): name for name in given}
        for name in given:
            self.read(name, lambda source: source)

    @cached_property
    def _snapshot(self) -> Snapshot | None:
        """The commit, unless a given file is a draft. None outside the project, where there is only the disk."""
        if is_outside(self.path):
            return None
        for name in self._given:
            with suppress(Unreadable):  # it is reported if a rule needs it
                snapshot = self._workspace.snapshot_around(self._workspace.read(name))
                if snapshot is not self._workspace.snapshot:
                    return snapshot
        return self._workspace.snapshot

    def names_in(self, folder: str) -> list[str]:
        """The files and folders directly inside, each with its whole path."""
        names = self._snapshot.names_in(nfc(folder)) if self._snapshot else self._workspace.names_in(folder)
        found = (nfc(f"{folder}/{name}") for name in names)
        return sorted(self._spellings.get(name, name) for name in found)

    def files_below(self, folder: str) -> Iterator[str]:
        """A link to a folder is not followed, since it may lead in a circle."""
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
        """The name of STEM.md, whatever the case of its extension, in the unit's own folder or in another."""
        start = f"{folder or self.path}/{stem}"
        names = self.names_in(folder or self.path)
        return next((name for name in names if name[:-3] == start and name.lower().endswith(".md")), None)

    def read(self, name: str | None, reader: Callable[[Source], T]) -> T | None:
        """None if there is no name, or if the file cannot be read, which is then reported."""
        try:
            return reader(self.source(name)) if name else None
        except Unreadable as error:
            self.unreadable.append(error)
            return None

    def source(self, name: str) -> Source:
        """Raises Unreadable."""
        if name in self._named or self._snapshot is None:
            return self._workspace.read(name)
        data = self._snapshot.read(nfc(name), MAX_BYTES + 1)
        if data is None:
            cause = "it is a folder, a link that leaves the repository, or a file whose content cannot be reached"
            raise Unreadable(name, cause, "Put the file itself there, and check its permissions.")
        return self._workspace.source(name, data)

    def shared(self, key: Hashable, work: Callable[[], T]) -> T:
        """What many units need, such as a main spec, is worked out once in a run."""
        memo, key = self._workspace.memo, (Unit, self._snapshot, key)
        if key not in memo:
            memo[key] = work()
        return cast("T", memo[key])
