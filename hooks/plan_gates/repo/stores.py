"""What HEAD and the index hold, for a plain folder and as the git program tells it."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from plan_gates.core.errors import UsageError
from plan_gates.repo.disk import Disk, nfc

if TYPE_CHECKING:
    from plan_gates.repo.git_program import GitProgram

GITLINK = 0o160000


def with_folders(files: Iterable[str]) -> set[str]:
    """The files and every folder above them, in NFC."""
    paths: set[str] = set()
    for file in files:
        path = nfc(file)
        while path and path not in paths:
            paths.add(path)
            path = path.rpartition("/")[0]
    return paths


class FolderStore:
    """Outside git, the disk decides. Paths are relative to the root and in NFC, with no trailing slash."""

    def __init__(self, disk: Disk) -> None:
        self.disk = disk

    @cached_property
    def files(self) -> list[str]:
        """Every file of the commit. This is slow in a large repository: ask only after a lookup has missed."""
        return list(self.disk.walk())

    @cached_property
    def paths(self) -> set[str]:
        """Those files, and their folders."""
        return with_folders(self.files)

    def in_index(self, path: str) -> bool:
        return self.disk.spelling(path) is not None

    def has_file(self, path: str) -> bool:
        return self.in_index(path) and os.path.isfile(os.path.join(self.disk.root, path))

    def in_head(self, path: str) -> bool:
        return False

    def names_off_disk(self, folder: str) -> list[str]:
        """The folder's files that a sparse checkout leaves out."""
        return []

    def is_submodule(self, path: str) -> bool:
        return False

    def is_ignored(self, path: str) -> bool:
        return False

    def blob(self, path: str) -> bytes | None:
        """The staged content of a file that a sparse checkout leaves off the disk."""
        return None


class GitStore(FolderStore):
    """Lists the index once. For large runs, and what libgit2 cannot read: split or sparse index, SHA-256, reftable."""

    @cached_property
    def git(self) -> "GitProgram":
        from plan_gates.repo.git_program import GitProgram

        return GitProgram(self.disk.root)

    @cached_property
    def files(self) -> list[str]:
        return self.git.fields("ls-files", "-z")

    @cached_property
    def _committed(self) -> set[str]:
        born = self.git.has_commit()
        return with_folders(self.git.fields("ls-tree", "-r", "-z", "--name-only", "HEAD") if born else ())

    @cached_property
    def _submodules(self) -> set[str]:
        rows = self.git.fields("ls-files", "--stage", "-z")
        return {nfc(row.partition("\t")[2]) for row in rows if row.startswith(f"{GITLINK:o}")}

    @cached_property
    def _off_disk(self) -> dict[str, str]:
        return {nfc(row[2:]): row[2:] for row in self.git.fields("ls-files", "-t", "-z") if row.startswith("S")}

    def in_index(self, path: str) -> bool:
        return path in self.paths

    @cached_property
    def _staged_files(self) -> set[str]:
        return set(map(nfc, self.files))

    def has_file(self, path: str) -> bool:
        return path in self._staged_files

    def in_head(self, path: str) -> bool:
        return path in self._committed

    def names_off_disk(self, folder: str) -> list[str]:
        return [path.rpartition("/")[2] for path in self._off_disk if path.rpartition("/")[0] == folder]

    def is_submodule(self, path: str) -> bool:
        return path in self._submodules

    def is_ignored(self, path: str) -> bool:
        return self.git.is_ignored(path)

    def blob(self, path: str) -> bytes | None:
        if path not in self._off_disk:
            return None
        try:
            return self.git.run("cat-file", "blob", f":0:{self._off_disk[path]}")
        except UsageError:  # a partial clone lacks it
            return None
