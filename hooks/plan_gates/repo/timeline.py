"""When each file came, changed and went, from one pass over the history."""

import posixpath
from bisect import bisect_right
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
    edited: dict[str, str]  # here and below, the id is that of the content before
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
        self._changes: dict[str, list[int]] = {}  # the ages of the commits that touch each file
        self._awaited: set[str] = set()  # the parents that have not been read yet
        self._has_met_a_root = False  # a history that was merged in descends from nothing here
        self._on_the_trunk: set[int] = set()  # the ages of the commits that no branch runs beside
        self._moves: dict[str, tuple[int, str]] = {}  # the age of each file's last move, and where it came from
        try:
            self._log = git.run("rev-list", "--date-order", "--timestamp", "--parents", tip, "--").decode().splitlines()
        except GitFailed as error:
            raise MissingHistory from error

    @property
    def newest_time(self) -> int:
        return int(self._log[0].split()[0])

    def commits_changing(self, path: str, age: int) -> list[Commit]:
        """Return those that touch the file, from the newest back to the one of that age, which must have been read."""
        return [self.commits[each] for each in self._changes.get(path, ()) if each <= age]

    def age_of_last_change(self, path: str) -> int:
        """Return the age of the newest commit that touches the file, which must have been read."""
        return self._changes[path][0]

    def addition_of(self, path: str, least_age: int = 0) -> int:
        """Return the age of the newest commit, of that age or more, that adds the file."""
        while True:
            for age in self._changes.get(path, ()):
                if age >= least_age and path in self.commits[age].added:
                    return age
            self._read_more()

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

    def id_before(self, path: str, age: int) -> str | None:
        """Return the id of the file's content in a parent of the commit of that age; None if none has the file."""
        parents = self.commits[age].parents
        if age not in self._on_the_trunk or len(parents) != 1:
            return next(filter(None, (self.trees.file_id(parent, path) for parent in parents)), None)
        # Every newer commit descends from this one, so the file's next change tells, and no old tree need be read.
        ages = self._changes.get(path, [])
        if not (newer := bisect_right(ages, age)):
            return self.trees.file_id(self.tip, path)
        change = self.commits[ages[newer - 1]]
        return change.edited.get(path) or change.deleted.get(path)

    def _read_more(self) -> None:
        lines = self._log[len(self.commits) : len(self.commits) + _COMMITS_AT_ONCE]
        if not lines:
            raise MissingHistory
        commits = {
            commit_id: Commit(int(time), parents, {}, {}, {}) for time, commit_id, *parents in map(str.split, lines)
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
        for commit_id, commit in commits.items():
            self._take(commit_id, commit)

    def _take(self, commit_id: str, commit: Commit) -> None:
        age = len(self.commits)
        self._awaited.discard(commit_id)
        self._has_met_a_root |= not commit.parents
        if not self._awaited and not self._has_met_a_root:
            self._on_the_trunk.add(age)
        self._awaited.update(commit.parents)
        for path in (*commit.added, *commit.edited, *commit.deleted):
            self._changes.setdefault(path, []).append(age)
        # A file has moved if its name and its content are the same. Empty files are all alike, so they never have.
        left = {(posixpath.basename(old), blob_id): old for old, blob_id in commit.deleted.items()}
        for path, blob_id in commit.added.items():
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
        commit.edited[path] = old
    elif new:
        commit.added[path] = new
    elif old:
        commit.deleted[path] = old
