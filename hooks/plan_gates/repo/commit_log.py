"""Lists the commits of a history, and reads which files each one adds, edits and deletes.

A commit's *age* is its place in the log: 0 for the newest. A *content id* is git's hash of a file's content.
The git program does the reading, five times as fast as pygit2.
"""

from typing import NamedTuple

from plan_gates.core.locations import nfc
from plan_gates.repo.git_program import GitFailed, GitProgram
from plan_gates.repo.trees import SUBMODULE, MissingHistory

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


class CommitLog:
    """The commit `tip` and its ancestors. Raises MissingHistory if git cannot list or compare them."""

    def __init__(self, git: GitProgram, tip: str) -> None:
        self._git = git
        try:
            log = git.run("rev-list", "--date-order", "--timestamp", "--parents", tip, "--")
        except GitFailed as error:
            raise MissingHistory from error
        self._lines = log.decode().splitlines()  # by age; each line is `TIME ID PARENT...`

    def time_at(self, age: int) -> int:
        time, *_ = self._lines[age].split()
        return int(time)

    def count_since(self, time: int) -> int:
        """Return how many of the newest commits were made after that time."""
        count = 0
        while count < len(self._lines) and self.time_at(count) > time:
            count += 1
        return count

    def read_batch(self, first_age: int) -> dict[str, Commit]:
        """Return a batch of commits by their ids, from that age backwards. Raises MissingHistory if none is left."""
        batch: dict[str, Commit] = {}
        for line in self._lines[first_age : first_age + _COMMITS_AT_ONCE]:
            time, commit_id, *parents = line.split()
            batch[commit_id] = Commit(int(time), parents, added={}, edited={}, deleted={})
        if not batch:
            raise MissingHistory
        self._fill_in_differences(batch)
        return batch

    def _fill_in_differences(self, batch: dict[str, Commit]) -> None:
        """Ask git what each commit adds, edits and deletes."""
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
