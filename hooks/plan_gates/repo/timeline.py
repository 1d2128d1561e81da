"""When each file came, changed and went, from one pass over the history."""

import posixpath
from typing import NamedTuple

from plan_gates.core.locations import nfc
from plan_gates.repo.git_program import GitFailed, GitProgram
from plan_gates.repo.repository import BLANK_BLOBS
from plan_gates.repo.trees import SUBMODULE, MissingHistory, Trees

_COMMITS_AT_ONCE = 1000
_EACH_COMMIT = ("diff-tree", "--stdin", "-z", "-r", "-c", "--raw", "--root", "--no-renames")


class Commit(NamedTuple):
    """What one commit does. A merge does only what differs from all its parents."""

    time: int
    parents: list[str]
    added: dict[str, str]  # each path, with the id of its content
    edited: list[str]
    deleted: dict[str, str]


class Timeline:
    """Compares commits only as far back as it is asked. A commit's *age* is its place, from 0 for the newest.

    The git program does this five times as fast as pygit2. Every method may raise MissingHistory.
    """

    def __init__(self, git: GitProgram, tip: str) -> None:
        self._git = git
        self.tip = tip
        self.trees = Trees(git, id_bytes=len(tip) // 2)
        self.commits: list[Commit] = []  # by age
        self.last_written: dict[str, int] = {}  # the time of the newest commit that adds or edits each file
        self.last_deleted: dict[str, int] = {}  # the age of the newest commit that deletes each file
        self._additions: dict[str, list[int]] = {}
        self._moves: dict[str, tuple[int, str]] = {}  # the age of each file's last move, and where it came from
        try:
            self._log = git.run("rev-list", "--date-order", "--timestamp", "--parents", tip, "--").decode().splitlines()
        except GitFailed as error:
            raise MissingHistory from error

    def addition_of(self, path: str, least_age: int = 0) -> int:
        """Return the age of the newest commit, of that age or more, that adds the file."""
        while not (ages := [age for age in self._additions.get(path, ()) if age >= least_age]):
            self._read_more()
        return ages[0]

    def commits_since(self, time: int) -> int:
        """Return how many of the newest commits were made after that time."""
        count = next((age for age, line in enumerate(self._log) if int(line.split()[0]) <= time), len(self._log))
        while len(self.commits) < count:
            self._read_more()
        return count

    def path_before(self, path: str, age: int) -> str:
        """Return where the file lay before the commit of that age, which must have been read."""
        newer = -1
        while (move := self._moves.get(path)) and newer < move[0] <= age:
            newer, path = move
        return path

    def _read_more(self) -> None:
        lines = self._log[len(self.commits) : len(self.commits) + _COMMITS_AT_ONCE]
        if not lines:
            raise MissingHistory
        commits = {
            commit_id: Commit(int(time), parents, {}, [], {}) for time, commit_id, *parents in map(str.split, lines)
        }
        try:
            fields = iter(self._git.fields(*_EACH_COMMIT, stdin="".join(f"{each}\n" for each in commits).encode()))
        except GitFailed as error:
            raise MissingHistory from error
        for field in fields:
            if field in commits:
                commit = commits[field]
            else:
                _add_difference(commit, field, nfc(next(fields)))
        for commit in commits.values():
            self._take(commit)

    def _take(self, commit: Commit) -> None:
        age = len(self.commits)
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


def _add_difference(commit: Commit, header: str, path: str) -> None:
    """The header has the file's mode in each parent and in the commit, then its id in each, then a status."""
    words = header.lstrip(":").split()
    sides = len(words) // 2
    *olds, new = (
        None if mode in ("000000", SUBMODULE) else blob_id
        for mode, blob_id in zip(words[:sides], words[sides:-1], strict=True)
    )
    old = next(filter(None, olds), None)
    if old and new:
        commit.edited.append(path)
    elif new:
        commit.added[path] = new
    elif old:
        commit.deleted[path] = old
