"""Follows a file back through the folders that it was moved between.

A commit's *age* is how many commits are newer. Say that the commit of age 5 moved `a/x` to `b/x`, and later the commit
of age 2 moved it on to `c/x`. The file was then at `c/x` before ages 0 and 1, at `b/x` before ages 2 to 4, and at `a/x`
before age 5.
"""

import posixpath
from typing import NamedTuple

from plan_gates.repo.commit_log import Commit
from plan_gates.repo.repository import BLANK_BLOBS


class _Move(NamedTuple):
    age: int  # of the commit that moved the file
    old_path: str

    def is_older_than(self, age: int) -> bool:
        return self.age > age


class PastMoves:
    """Is given every commit, the newest first, and keeps the newest move to each path."""

    def __init__(self) -> None:
        self._last_moves: dict[str, _Move] = {}

    def follow(self, age: int, commit: Commit) -> None:
        """Note each file that the commit deletes, and adds in another folder with the same name and content."""
        old_paths = {(posixpath.basename(path), blob_id): path for path, blob_id in commit.deleted.items()}
        for path, blob_id in commit.added.items():
            if blob_id in BLANK_BLOBS:  # Empty files are all alike, so a match would mean nothing.
                continue
            old_path = old_paths.get((posixpath.basename(path), blob_id))
            if old_path:
                self._last_moves.setdefault(path, _Move(age, old_path))

    def path_before(self, path: str, age: int) -> str:
        """Return the path that a file of the newest commit had just before the commit of that age was made."""
        move = self._last_moves.get(path)
        while move and not move.is_older_than(age):
            path = move.old_path
            move = self._move_before(move)
        return path

    def _move_before(self, move: _Move) -> _Move | None:
        """Return the move that had brought the same file to its old path; None if none is known."""
        arrival = self._last_moves.get(move.old_path)
        if arrival and arrival.is_older_than(move.age):
            return arrival
        return None  # A newer arrival is that of another file, which took the path after this one left.
