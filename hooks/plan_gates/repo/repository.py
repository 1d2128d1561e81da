"""The way to git, for Snapshot and Change.

The git program lists, compares and tells what is ignored: it is the quicker at those, and libgit2 gets some of them
wrong. pygit2 reads the objects, past the first few. Each stands in for the other where that one cannot answer at all.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from plan_gates.repo.git_program import GitFailed, GitProgram, NoGitProgram
from plan_gates.repo.listing import Listing

if TYPE_CHECKING:
    from plan_gates.repo.libgit2 import Libgit2

T = TypeVar("T")
_FEW_BLOBS = 10  # importing pygit2 costs as much as running git twenty times
# The ids of a file that is empty or one line end, in SHA-1 and in SHA-256.
EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)
BLANK_BLOBS = (
    *EMPTY_BLOBS,
    "8b137891791fe96927ad78e64b0aad7bded08bdc",
    "d3f5a12faa99758192ecc4ed3fc22c9249232e86",
    "4c0d52d180c61d01ce1a91dec5ee58f0cbe65fd59433aea803ab927965493fd7",
)


class Repository:
    def __init__(self, root: str) -> None:
        self.root = root
        self.git = GitProgram(root)
        self._blobs_read = 0

    @cached_property
    def _libgit2(self) -> "Libgit2 | None":
        from plan_gates.repo.libgit2 import FAILURES, Libgit2

        with suppress(*FAILURES):
            return Libgit2(self.root)
        return None

    def without_git(self, error: NoGitProgram, question: "Callable[[Libgit2], T]") -> T:
        from plan_gates.repo.libgit2 import FAILURES

        if self._libgit2:
            with suppress(*FAILURES):
                return question(self._libgit2)
        raise error

    @cached_property
    def index(self) -> Listing:
        try:
            return Listing(os.fsdecode(self.git.run("ls-files", "-t", "--stage", "-z")))
        except NoGitProgram as error:
            return Listing(self.without_git(error, lambda library: library.index_rows()))

    def tree(self, commit: str) -> Listing:
        rows = self.git.fields("ls-tree", "-r", "-z", commit)
        fields = (row.replace("\t", " ", 1).split(" ", 3) for row in rows)
        return Listing("".join(f"H {mode} {blob_id} 0\t{path}\0" for mode, _, blob_id, path in fields))

    def blob(self, blob_id: str) -> bytes | None:
        """None if a partial clone lacks it."""
        if blob_id in EMPTY_BLOBS:
            return b""
        self._blobs_read += 1
        try:
            if self._blobs_read <= _FEW_BLOBS:
                with suppress(NoGitProgram):
                    return self.git.run("cat-file", "blob", blob_id)
            return self._libgit2.blob(blob_id) if self._libgit2 else self.git.run("cat-file", "blob", blob_id)
        except (KeyError, GitFailed):
            return None

    def is_ignored(self, path: str) -> bool:
        try:
            return self.git.is_ignored(path)
        except NoGitProgram as error:
            return self.without_git(error, lambda library: library.is_ignored(path))

    @cached_property
    def origin_name(self) -> str:
        try:
            url = os.fsdecode(self.git.run("config", "remote.origin.url"))
        except GitFailed:
            return ""
        return url.strip().rstrip("/").replace(":", "/").rpartition("/")[2].removesuffix(".git")

    def close(self) -> None:
        self.git.close()
        if library := self.__dict__.get("_libgit2"):
            library.close()
