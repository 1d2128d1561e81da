"""Reads a git repository's index, trees and blobs, for Snapshot and Change.

The git program lists, compares, tells what is ignored and reads named files: it starts quickly, and libgit2 gets some
of those wrong. pygit2 reads objects in bulk, for a search of the files' contents.
"""

import os
import re
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from plan_gates.core.locations import nfc
from plan_gates.repo.git_program import GitFailed, GitProgram
from plan_gates.repo.listing import Listing

if TYPE_CHECKING:
    from plan_gates.repo.libgit2 import ObjectStore

# The ids of an empty file.
EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",  # in SHA-1
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",  # in SHA-256
)
# The ids of a file that holds at most a line end.
BLANK_BLOBS = (
    *EMPTY_BLOBS,
    "8b137891791fe96927ad78e64b0aad7bded08bdc",  # LF, in SHA-1
    "d3f5a12faa99758192ecc4ed3fc22c9249232e86",  # CRLF, in SHA-1
    "4c0d52d180c61d01ce1a91dec5ee58f0cbe65fd59433aea803ab927965493fd7",  # LF, in SHA-256
)
_SHA_1_LENGTH = 40  # in hexadecimal digits
# Matches `GITHEAD_8b137891791fe96927ad78e64b0aad7bded08bdc`.
_MERGE_VARIABLE = r"GITHEAD_[0-9a-fA-F]{40,64}"


class Repository:
    """One git repository. Each listing is made when it is first asked for."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.git = GitProgram(root)

    @cached_property
    def _whole_index(self) -> Listing:
        return Listing(os.fsdecode(self.git.run("ls-files", "-t", "--stage", "-z")))

    @cached_property
    def intended(self) -> list[str]:
        """The files that `git add -N` has only marked. The index lists them as empty; the commit lacks them."""
        # Git is asked only if some file that is empty in the index has content on the disk.
        empty = (os.path.join(self.root, name) for name in self._whole_index.names_of(EMPTY_BLOBS))
        if not any(os.path.isfile(path) and os.path.getsize(path) for path in empty):
            return []
        return list(map(nfc, self.git.fields("diff-files", "-z", "--name-only", "--diff-filter=A")))

    @cached_property
    def index(self) -> Listing:
        """The files of the commit that is being made."""
        return self._whole_index.without(self.intended) if self.intended else self._whole_index

    def tree(self, commit: str) -> Listing:
        """Return the files of a commit."""
        index_rows = []  # A Listing reads rows in the form that `git ls-files -t --stage` prints.
        for row in self.git.fields("ls-tree", "-r", "-z", commit):
            details, _, path = row.partition("\t")
            mode, _type, blob_id = details.split(" ")
            # `H` marks an ordinary tracked file, and stage 0 one that is in no conflict.
            index_rows.append(f"H {mode} {blob_id} 0\t{path}\0")
        return Listing("".join(index_rows))

    def blob(self, blob_id: str) -> bytes | None:
        """The content of one named file; None if a partial clone lacks it."""
        return b"" if blob_id in EMPTY_BLOBS else self.git.blob(blob_id)

    def searched_blob(self, blob_id: str) -> bytes | None:
        """Return a file's content as `blob` does, but through pygit2, which is quicker when many files are read."""
        is_sha_1 = len(blob_id) == _SHA_1_LENGTH  # pygit2 cannot open a SHA-256 repository.
        if is_sha_1 and blob_id not in EMPTY_BLOBS:
            return self._objects.blob(blob_id)
        return self.blob(blob_id)

    @cached_property
    def _objects(self) -> "ObjectStore":
        from plan_gates.repo.libgit2 import ObjectStore

        return ObjectStore(self._own_file("objects"))

    @cached_property
    def merge_heads(self) -> list[str]:
        """The other parents of the commit that is being made, if it is a merge."""
        # A clean merge runs its hook before it writes MERGE_HEAD, and names each head in a variable: GITHEAD_<id>.
        variables = [name for name in os.environ if re.fullmatch(_MERGE_VARIABLE, name)]
        if variables:
            return [name.removeprefix("GITHEAD_").lower() for name in variables]  # Windows gives names in capitals.
        folder = os.path.join(self.root, ".git")
        # Nearly every run asks, so git is started only in a linked work tree or a submodule.
        path = os.path.join(folder, "MERGE_HEAD") if os.path.isdir(folder) else self._own_file("MERGE_HEAD")
        with suppress(FileNotFoundError), open(path) as heads:
            return heads.read().split()
        return []

    def _own_file(self, name: str) -> str:
        """Ask git for the path of one of its own files, since a linked work tree spreads them over two folders."""
        return os.path.join(self.root, os.fsdecode(self.git.run("rev-parse", "--git-path", name)).removesuffix("\n"))

    @cached_property
    def worktrees(self) -> list[str]:
        """The root of each checkout that git lists, the main one first. Those whose folder is gone are left out."""
        lines = os.fsdecode(self.git.run("worktree", "list", "--porcelain")).split("\n")
        listed = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
        return [folder for folder in listed if os.path.lexists(os.path.join(folder, ".git"))]

    @cached_property
    def origin_name(self) -> str:
        """The repository's name at `origin`, such as `shop` for `git@host:team/shop.git`; empty with no origin."""
        try:
            url = os.fsdecode(self.git.run("config", "remote.origin.url"))
        except GitFailed:
            return ""
        path = url.strip().rstrip("/").replace(":", "/")
        _, _, last_part = path.rpartition("/")
        return last_part.removesuffix(".git")

    def close(self) -> None:
        self.git.close()
