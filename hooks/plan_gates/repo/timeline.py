"""When each file came, changed and went, from one pass over the history."""

import os
import posixpath
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from plan_gates.repo.libgit2 import CommitHeader, MissingObject, ObjectStore
from plan_gates.repo.repository import BLANK_BLOBS, Repository
from plan_gates.repo.trees import Trees


class Commit(NamedTuple):
    """What one commit does. A merge does only what differs from all its parents."""

    time: int
    parent_trees: list[bytes]
    added: dict[str, str]  # each path, with the id of its content
    edited: list[str]
    deleted: dict[str, str]


class Timeline:
    """Reads only as far back as it is asked. A commit's *age* is its place in the history, from 0 for the newest."""

    def __init__(self, repository: Repository, tip: str) -> None:
        folder = os.fsdecode(repository.git.run("rev-parse", "--git-path", "objects")).removesuffix("\n")
        self.objects = ObjectStore(os.path.join(repository.root, folder))
        self.trees = Trees(self.objects)
        history = self.objects.history(tip)
        newest = next(history)
        self.newest_tree = newest.tree
        self.commits: list[Commit] = []  # by age
        self.last_written: dict[str, int] = {}  # the time of the newest commit that adds or edits each file
        self.last_deleted: dict[str, int] = {}  # the age of the newest commit that deletes each file
        self._additions: dict[str, list[int]] = {}
        self._moves: dict[str, tuple[int, str]] = {}  # the age of each file's last move, and where it came from
        self._unread: Iterator[CommitHeader] = chain([newest], history)

    def addition_of(self, path: str, least_age: int = 0) -> int:
        """Return the age of the newest commit, of that age or more, that adds the file. Raises MissingObject."""
        while not (ages := [age for age in self._additions.get(path, ()) if age >= least_age]):
            self._read_one()
        return ages[0]

    def commits_since(self, time: int) -> int:
        """Return how many of the newest commits were made after that time. Raises MissingObject."""
        count = 0
        while count == 0 or self.commits[count - 1].parent_trees:
            if count == len(self.commits):
                self._read_one()
            if self.commits[count].time <= time:
                break
            count += 1
        return count

    def path_before(self, path: str, age: int) -> str:
        """Return where the file lay before the commit of that age, which must have been read."""
        newer = -1
        while (move := self._moves.get(path)) and newer < move[0] <= age:
            newer, path = move
        return path

    def _read_one(self) -> None:
        commit, age = self._next_commit(), len(self.commits)
        # A file has moved if its name and its content are the same. Empty files are all alike, so they never have.
        left = {(posixpath.basename(old), blob_id): old for old, blob_id in commit.deleted.items()}
        for path, blob_id in commit.added.items():
            self._additions.setdefault(path, []).append(age)
            if blob_id not in BLANK_BLOBS and (old := left.get((posixpath.basename(path), blob_id))):
                self._moves.setdefault(path, (age, old))
        for path in (*commit.added, *commit.edited):
            self.last_written.setdefault(path, commit.time)
        for path in commit.deleted:
            self.last_deleted.setdefault(path, age)
        self.commits.append(commit)

    def _next_commit(self) -> Commit:
        unread, self._unread = self._unread, iter(())  # nothing is read past a commit that lacks a tree
        if (header := next(unread, None)) is None:
            raise MissingObject
        commit = Commit(header.time, header.parent_trees, {}, [], {})
        for path, old, new in self.trees.differences(header.tree, header.parent_trees):
            if old and new:
                commit.edited.append(path)
            elif new:
                commit.added[path] = new
            elif old:
                commit.deleted[path] = old
        self._unread = unread
        return commit
