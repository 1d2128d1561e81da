"""git's objects through pygit2, around its known traps."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

# On import, pygit2 parses the system's CA certificates, and fails where there are none. No gate goes online.
_NO_CERTIFICATES = {"SSL_CERT_FILE": os.path.join(os.devnull, "none"), "SSL_CERT_DIR": os.path.dirname(__file__)}
_saved = {name: os.environ[name] for name in _NO_CERTIFICATES if name in os.environ}
os.environ.update(_NO_CERTIFICATES)
try:
    import pygit2
finally:
    for _name in _NO_CERTIFICATES:
        del os.environ[_name]
    os.environ.update(_saved)

Tree = dict[bytes, bytes]  # each name, with its mode and then its id
FOLDER, SUBMODULE, ID_BYTES = b"40000", b"160000", 20
_TREE_ENTRY = re.compile(rb"0?(\d+) ([^\0]+)\0(.{20})", re.DOTALL)


class MissingObject(Exception):
    """The clone lacks a commit or a tree."""


class CommitHeader(NamedTuple):
    time: int
    tree: bytes
    parent_trees: list[bytes]


class ObjectStore:
    """Opens the objects alone, since pygit2 refuses a whole repository that has reftable or another owner."""

    def __init__(self, folder: str) -> None:
        self._objects = pygit2.Odb(folder)

    def blob(self, blob_id: str) -> bytes | None:
        """None if a partial clone lacks it."""
        try:
            data: bytes = self._objects.read(blob_id)[1]
        except (KeyError, pygit2.GitError):
            return None
        return data

    def tree(self, tree_id: bytes) -> Tree:
        """Raises MissingObject. pygit2's own trees and diffs cost a history three to five times as much."""
        try:
            data = self._objects.read(pygit2.Oid(raw=tree_id))[1]
        except (KeyError, pygit2.GitError) as error:
            raise MissingObject from error
        return {name: mode + entry_id for mode, name, entry_id in _TREE_ENTRY.findall(data)}

    def history(self, tip: str) -> Iterator[CommitHeader]:
        """Yield the commits, newest first and each before its parents. Raises MissingObject."""
        repository = pygit2.Repository()
        repository.set_odb(self._objects)
        try:
            for commit in repository.walk(tip, pygit2.enums.SortMode.TOPOLOGICAL | pygit2.enums.SortMode.TIME):
                yield CommitHeader(
                    commit.commit_time, commit.tree_id.raw, [each.tree_id.raw for each in commit.parents]
                )
        except (KeyError, pygit2.GitError) as error:
            raise MissingObject from error
