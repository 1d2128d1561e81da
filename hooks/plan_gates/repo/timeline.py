r"""When each file came, changed and went, from one pass over the history.

A commit's *age* is its place in the log, counted from the newest commit, which is called the *tip*:

    age   5      4   3   2   1   0
          root---A---B-------D---E       E is the tip
                  \         /
                   `-----C-'

So a greater age means an older commit, and every list here starts with the newest.

A commit is on the *trunk* if it has a parent and no branch runs beside it. A, D and E are; B, C and the root are not.
Every newer commit descends from a commit on the trunk, which allows a shortcut in `Timeline.id_before`.

To *read* a commit is to ask git which files it changes. Commits are read from the tip backwards, in batches, and only
as far as a question needs. A *content id* is git's hash of a file's content.
"""

import posixpath
from bisect import bisect_right
from typing import NamedTuple

from plan_gates.core.locations import nfc
from plan_gates.repo.git_program import GitFailed, GitProgram
from plan_gates.repo.repository import BLANK_BLOBS
from plan_gates.repo.trees import SUBMODULE, MissingHistory, Trees

_COMMITS_AT_ONCE = 1000  # how many commits one run of git compares
_NO_FILE = ("000000", SUBMODULE)  # the modes of an absent path and of a submodule
_EACH_COMMIT = ("diff-tree", "--stdin", "-z", "-r", "-c", "--raw", "--root", "--no-renames")


class Commit(NamedTuple):
    """What one commit does. A merge does only what differs from all its parents."""

    time: int
    parents: list[str]
    added: dict[str, str]  # each path, with its content id
    edited: dict[str, str]  # each path, with its content id before the commit
    deleted: dict[str, str]  # each path, with its content id before the commit


class _Move(NamedTuple):
    age: int  # of the commit that moved the file
    old_path: str


class _Trunk:
    """Collects the ages of the commits on the trunk. `follow` must be given every commit, the newest first."""

    def __init__(self) -> None:
        self.ages: set[int] = set()
        self._awaited: set[str] = set()  # parents of the commits so far, which `follow` has not yet been given
        self._has_ended = False

    def follow(self, age: int, commit_id: str, parents: list[str]) -> None:
        """Add the commit's age, if that commit is on the trunk."""
        # The trunk ends before the first root. Any older commit is of another history, which was merged in.
        if not parents:
            self._has_ended = True
        if self._has_ended:
            return
        self._awaited.discard(commit_id)
        has_branch_beside = bool(self._awaited)  # At C in the diagram, D's other parent, B, is still awaited.
        if not has_branch_beside:
            self.ages.add(age)
        self._awaited.update(parents)


class Timeline:
    """The history of the commit `tip`. Every method may raise MissingHistory.

    `addition_of` and `commits_since` read as many commits as they need. The other methods know only the commits that
    those two have read, so call one of them first. The git program does the reading, five times as fast as pygit2.
    """

    def __init__(self, git: GitProgram, tip: str) -> None:
        self._git = git
        self.tip = tip
        self.trees = Trees(git, id_bytes=len(tip) // 2)  # An id has two hexadecimal digits to a byte.
        # These grow with each batch of commits that is read, and know nothing of older ones.
        self.commits: list[Commit] = []  # by age
        self.time_of_last_write: dict[str, int] = {}  # of the newest commit that adds or edits each file
        self.age_of_last_deletion: dict[str, int] = {}  # of the newest commit that deletes each file
        self._change_ages: dict[str, list[int]] = {}  # the ages of the commits that touch each file
        self._trunk = _Trunk()
        self._last_moves: dict[str, _Move] = {}  # the newest move to each path
        try:
            log = git.run("rev-list", "--date-order", "--timestamp", "--parents", tip, "--")
        except GitFailed as error:
            raise MissingHistory from error
        self._log = log.decode().splitlines()  # by age; each line is `TIME ID PARENT...`

    @property
    def newest_time(self) -> int:
        return self._time_at(0)

    def _time_at(self, age: int) -> int:
        time, *_ = self._log[age].split()
        return int(time)

    def commits_changing(self, path: str, age: int) -> list[Commit]:
        """Return the commits that touch the file, among those from the tip back to `age`, inclusive."""
        return [self.commits[each] for each in self._change_ages.get(path, ()) if each <= age]

    def age_of_last_change(self, path: str) -> int:
        """Return the age of the newest commit that touches the file. Raises KeyError if none was read."""
        return self._change_ages[path][0]

    def addition_of(self, path: str, least_age: int = 0) -> int:
        """Return the age of the newest commit that adds the file. Commits newer than `least_age` are skipped."""
        while True:
            for age in self._change_ages.get(path, ()):
                if age >= least_age and path in self.commits[age].added:
                    return age
            self._read_more()  # This ends the search, with MissingHistory, once every commit has been read.

    def commits_since(self, time: int) -> int:
        """Return how many of the newest commits were made after that time, and read those commits."""
        count = 0
        while count < len(self._log) and self._time_at(count) > time:
            count += 1
        while len(self.commits) < count:
            self._read_more()
        return count

    def path_before(self, path: str, age: int) -> str:
        """Return the path that a file of the tip had just before the commit of that age was made.

        Say that commit 5 moved `a/x` to `b/x`, and the newer commit 2 moved it on to `c/x`. For `c/x`, the answer is
        `c/x` at ages 0 and 1, `b/x` at ages 2 to 4, and `a/x` at age 5 or more.
        """
        move = self._last_moves.get(path)
        while move and move.age <= age:  # Undo each move that this commit or a newer one made.
            path = move.old_path
            move = self._move_before(move)
        return path

    def _move_before(self, move: _Move) -> _Move | None:
        """Return the move that had brought the same file to its old path; None if none is known."""
        arrival = self._last_moves.get(move.old_path)
        if arrival is None:
            return None
        # An arrival that is not older is that of another file, which took the path after this one left.
        is_older = arrival.age > move.age
        return arrival if is_older else None

    def id_before(self, path: str, age: int) -> str | None:
        """Return the file's content id in a parent of the commit of that age; None if none has the file."""
        parents = self.commits[age].parents
        if age in self._trunk.ages and len(parents) == 1:
            return self._id_before_trunk_commit(path, age)
        for parent in parents:
            if blob_id := self.trees.file_id(parent, path):
                return blob_id
        return None

    def _id_before_trunk_commit(self, path: str, age: int) -> str | None:
        """Return the file's content id just before a commit on the trunk, without reading an old tree.

        Going forward in time from there, the file stays as it is until a commit changes it, and that commit records
        the id that it replaced. Off the trunk this would fail, as the next change might be on another branch.
        """
        change = self._next_change(path, age)
        if change is None:  # The file has stayed as it was, right up to the tip.
            return self.trees.file_id(self.tip, path)
        if path in change.edited:
            return change.edited[path]
        if path in change.deleted:
            return change.deleted[path]
        return None  # That change added the file, so the file was not there yet.

    def _next_change(self, path: str, age: int) -> Commit | None:
        """Return the first commit to touch the file, going from the commit of that age, inclusive, towards the tip.

        If the commits of ages 1, 4 and 9 touch the file, then from age 6 the next change is that of age 4.
        """
        ages = self._change_ages.get(path, [])  # [1, 4, 9]
        ages_on_the_way = ages[: bisect_right(ages, age)]  # [1, 4]
        if not ages_on_the_way:
            return None
        return self.commits[ages_on_the_way[-1]]

    def _read_more(self) -> None:
        """Read the next batch of commits. Raises MissingHistory if none is left."""
        start = len(self.commits)
        batch: dict[str, Commit] = {}
        for line in self._log[start : start + _COMMITS_AT_ONCE]:
            time, commit_id, *parents = line.split()
            batch[commit_id] = Commit(int(time), parents, added={}, edited={}, deleted={})
        if not batch:
            raise MissingHistory
        self._fill_in_differences(batch)
        for commit_id, commit in batch.items():
            self._record(commit_id, commit)

    def _fill_in_differences(self, batch: dict[str, Commit]) -> None:
        """Ask git what each commit adds, edits and deletes. The batch has the commits by their ids."""
        commit_ids = "".join(f"{commit_id}\n" for commit_id in batch)
        try:
            fields = iter(self._git.fields(*_EACH_COMMIT, stdin=commit_ids.encode()))
        except GitFailed as error:
            raise MissingHistory from error
        # git prints a commit's id, and then a header and a path for each of its files.
        for field in fields:
            if field in batch:
                commit = batch[field]
            else:
                _add_difference(commit, header=field, path=nfc(next(fields)))

    def _record(self, commit_id: str, commit: Commit) -> None:
        """Add the next older commit to the timeline."""
        age = len(self.commits)
        self.commits.append(commit)
        self._trunk.follow(age, commit_id, commit.parents)
        self._record_moves(commit, age)
        for path in (*commit.added, *commit.edited, *commit.deleted):
            self._change_ages.setdefault(path, []).append(age)
        for path in (*commit.added, *commit.edited):
            self.time_of_last_write.setdefault(path, commit.time)
        for path in commit.deleted:
            self.age_of_last_deletion.setdefault(path, age)

    def _record_moves(self, commit: Commit, age: int) -> None:
        """Note each file that the commit deletes, and adds in another folder with the same name and content."""
        old_paths = {(posixpath.basename(path), blob_id): path for path, blob_id in commit.deleted.items()}
        for path, blob_id in commit.added.items():
            if blob_id in BLANK_BLOBS:  # Empty files are all alike, so a match would mean nothing.
                continue
            old_path = old_paths.get((posixpath.basename(path), blob_id))
            if old_path:
                self._last_moves.setdefault(path, _Move(age, old_path))


def _add_difference(commit: Commit, header: str, path: str) -> None:
    """List the file as one that the commit adds, edits or deletes.

    The header is like `:100644 100644 OLD_ID NEW_ID M`. That of a merge has an old mode and an old id for each parent.
    """
    *words, _status = header.lstrip(":").split()
    half = len(words) // 2
    *old_modes, new_mode = words[:half]
    *old_ids, new_id = words[half:]
    ids_before = [old_id for mode, old_id in zip(old_modes, old_ids, strict=True) if mode not in _NO_FILE]
    is_there_after = new_mode not in _NO_FILE
    if ids_before and is_there_after:
        commit.edited[path] = ids_before[0]
    elif is_there_after:
        commit.added[path] = new_id
    elif ids_before:
        commit.deleted[path] = ids_before[0]
