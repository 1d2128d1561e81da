"""The commit that is being made, as a gate sees it."""

import os
import stat
from bisect import bisect_left
from contextlib import suppress
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING

from plan_gates.core.errors import UsageError
from plan_gates.repo.disk import Disk, nfc
from plan_gates.repo.root import leaves
from plan_gates.repo.stores import FolderStore, GitStore

if TYPE_CHECKING:
    from plan_gates.repo.git_program import GitProgram


class Presence(Enum):
    TRACKED = "in the commit"
    REMOVED = "in HEAD, but not in this commit"
    UNTRACKED = "on disk only"
    ABSENT = "absent"


class Repository:
    """Paths are relative to the root, normalised, in NFC, and never leave the root."""

    def __init__(self, root: str, is_git: bool) -> None:
        self.root = root
        self.is_git = is_git
        self.disk = Disk(root)
        # If the whole index will be listed anyway, that answers every lookup, and pygit2 need not be imported.
        self.expects_listing = False
        self._presence: dict[str, Presence] = {"": Presence.TRACKED}
        self._real_folders: dict[str, bool] = {}

    @cached_property
    def store(self) -> FolderStore:
        if not self.is_git:
            return FolderStore(self.disk)
        if self.expects_listing:
            with suppress(UsageError):  # without the git program, pygit2 may still do
                store = GitStore(self.disk)
                _ = store.files
                return store
        from plan_gates.repo.libgit2 import open_store

        return open_store(self.disk)

    def presence(self, path: str) -> Presence:
        if path not in self._presence:
            self._presence[path] = self._probe(path)
        return self._presence[path]

    def _probe(self, path: str) -> Presence:
        if self.store.has_file(path):
            return Presence.TRACKED
        folder = ""
        for part in path.split("/")[:-1]:  # misses tend to share an absent folder, which is then searched for once
            folder = f"{folder}/{part}" if folder else part
            if self.presence(folder) is Presence.ABSENT:
                return Presence.ABSENT
        if self.store.in_index(path):
            return Presence.TRACKED
        if self.store.in_head(path):
            return Presence.REMOVED
        spelling = self.disk.spelling(path)
        if spelling is None:
            return Presence.ABSENT
        # The index holds a linked folder, but no path through it.
        real = os.path.relpath(os.path.realpath(os.path.join(self.root, spelling)), self.root).replace(os.sep, "/")
        through_link = real != spelling and not os.path.islink(os.path.join(self.root, spelling))
        if through_link and not real.startswith("..") and self.store.in_index(nfc(real)):
            return Presence.TRACKED
        return Presence.UNTRACKED

    def holds(self, path: str) -> bool:
        return self.presence(path) is Presence.TRACKED

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores the path, be it a file or a folder."""
        return self.store.is_ignored(path) or (
            "." not in path.rpartition("/")[2][1:] and self.store.is_ignored(f"{path}/")
        )

    def is_beyond_reach(self, path: str) -> bool:
        """Whether the path lies in a submodule, or behind a link that leaves the repository."""
        folder = ""
        for part in path.split("/")[:-1]:
            folder = f"{folder}/{part}" if folder else part
            if not self.holds(folder):
                return False
            if self.store.is_submodule(folder) or not self._stays_inside(folder):
                return True
        return False

    def _stays_inside(self, folder: str) -> bool:
        if folder not in self._real_folders:
            is_link = os.path.islink(f"{self.root}/{folder}")
            self._real_folders[folder] = not folder or (
                self._stays_inside(folder.rpartition("/")[0]) and not (is_link and leaves(self.root, folder))
            )
        return self._real_folders[folder]

    @cached_property
    def names(self) -> set[str]:
        """What the repository is called: by its folder, and by its origin."""
        names = {os.path.basename(self.root)}
        with suppress(UsageError):
            if self.git:
                url = os.fsdecode(self.git.run("config", "remote.origin.url")).strip().rstrip("/")
                names.add(url.replace(":", "/").rpartition("/")[2].removesuffix(".git"))
        return names

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """Every tracked file and folder, by its last segment. This lists the whole index."""
        names: dict[str, list[str]] = {}
        for path in self.store.paths:
            names.setdefault(path.rpartition("/")[2], []).append(path)
        return names

    @cached_property
    def extensions(self) -> set[str]:
        """With the dot. This lists the whole index."""
        return {name[name.rfind(".") :] for name in self.by_name if "." in name}

    def ending_in(self, tail: str) -> list[str]:
        tail = f"/{tail}"
        return sorted(path for path in self.by_name.get(tail.rpartition("/")[2], ()) if path.endswith(tail))

    def names_in(self, folder: str) -> list[str]:
        return [*self.disk.entries(folder), *self.store.names_off_disk(folder)]

    def starting_with(self, prefix: str) -> str | None:
        """The first tracked file that starts so. This lists the whole index."""
        position = bisect_left(self._sorted_files, prefix)
        return next((file for file in self._sorted_files[position : position + 1] if file.startswith(prefix)), None)

    @cached_property
    def _sorted_files(self) -> list[str]:
        return sorted(map(nfc, self.store.files))

    def read(self, path: str, limit: int) -> bytes | None:
        """The start of a file; None for a folder, and for anything that a link puts outside the repository."""
        spelling = path if path.isascii() else self.disk.spelling(path) or path
        full = f"{self.root}/{spelling}"
        try:
            if ".." in spelling.split("/") or not self._stays_inside(spelling.rpartition("/")[0]):
                return None
            status = os.lstat(full)
            if stat.S_ISLNK(status.st_mode) and not leaves(self.root, spelling):
                status = os.stat(full)
            if not stat.S_ISREG(status.st_mode):
                return None
            descriptor = os.open(full, os.O_RDONLY | getattr(os, "O_BINARY", 0))  # cheaper than open(), for thousands
            try:
                return os.read(descriptor, min(limit, status.st_size))
            finally:
                os.close(descriptor)
        except FileNotFoundError:
            blob = self.store.blob(path)
            return None if blob is None else blob[:limit]
        except (OSError, ValueError):
            return None

    @cached_property
    def git(self) -> "GitProgram | None":
        """The git program, for history, diffs and hashes. None outside git."""
        from plan_gates.repo.git_program import GitProgram

        return GitProgram(self.root) if self.is_git else None
