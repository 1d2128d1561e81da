"""Deletions and renames, from the git program: libgit2 finds only some renames, and ten times as slowly."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.locations import nfc
from plan_gates.repo.git_program import GitFailed, GitProgram
from plan_gates.repo.repository import BLANK_BLOBS

Moves = dict[str, str | None]  # the old path, and the new one if it was renamed
RECENT_COMMITS = 2000
_FEW_PATHS = 4
_EACH_COMMIT = ("diff-tree", "-r", "--stdin", "--no-commit-id")


class RawDifference(NamedTuple):
    status: str
    old_id: str
    old_path: str
    new_path: str | None  # of a rename


def raw_rows(git: GitProgram, command: str, *args: str, stdin: bytes = b"") -> Iterator[RawDifference]:
    fields = iter(git.fields(command, "-z", "--raw", *args, "--", stdin=stdin))
    for header in fields:
        _, _, old_id, _, status = header.split()
        yield RawDifference(status[0], old_id, nfc(next(fields)), nfc(next(fields)) if status[0] == "R" else None)


def moves_in(git: GitProgram, *comparison: str, stdin: bytes = b"") -> Moves:
    """The first thing that the comparison tells of each path."""
    try:
        rows = list(raw_rows(git, *comparison, "--diff-filter=DR", "-M", stdin=stdin))
    except GitFailed:  # a partial clone lacks the content, but an unchanged file is known by its id
        rows = list(raw_rows(git, *comparison, "--diff-filter=DR", "-M100%", stdin=stdin))
    # git pairs any two empty files, such as the __init__.py of unrelated packages.
    return {row.old_path: None if row.old_id in BLANK_BLOBS else row.new_path for row in reversed(rows)}


class RecentMoves:
    """The last thing that happened to each path. No verdict rests on it, so it never fails."""

    def __init__(self, git: GitProgram) -> None:
        self._git = git
        self._asked = 0

    def new_path_of(self, path: str) -> str | None:
        # Most absent paths were never there. Learning that of one costs a fifth of finding every rename.
        self._asked += 1
        try:
            if self._asked <= _FEW_PATHS and path.isascii() and not self._was_deleted(path):
                return None
        except GitFailed:
            return None
        self._asked = _FEW_PATHS  # Once every rename is known, no question is quicker.
        return self._with_folders.get(path)

    @cached_property
    def _commits(self) -> bytes:
        return self._git.run("rev-list", "--no-merges", f"--max-count={RECENT_COMMITS}", "HEAD", "--")

    def _was_deleted(self, path: str) -> bool:
        return bool(self._git.run(*_EACH_COMMIT, "--diff-filter=D", "--", f":(literal){path}", stdin=self._commits))

    @cached_property
    def of_files(self) -> Moves:
        try:
            return moves_in(self._git, *_EACH_COMMIT, stdin=self._commits)
        except GitFailed:
            return {}

    @cached_property
    def _with_folders(self) -> Moves:
        return with_folder_moves(self.of_files)


def with_folder_moves(moves: Moves) -> Moves:
    """Adds each folder that files left, with its new name if they all went to the same one."""
    targets: dict[str, set[str | None]] = {}
    for old, new in moves.items():
        folder = old
        while folder := folder.rpartition("/")[0]:
            below = old[len(folder) :]
            found = targets.setdefault(folder, set())
            if new is not None:
                found.add(new.removesuffix(below) if new.endswith(below) else None)
    return {folder: next(iter(found)) if len(found) == 1 else None for folder, found in targets.items()} | moves
