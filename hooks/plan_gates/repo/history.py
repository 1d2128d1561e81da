"""Deletions and renames, from the git program: libgit2 finds only some renames, and ten times as slowly."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.locations import nfc
from plan_gates.repo.git_program import GitFailed, GitProgram
from plan_gates.repo.repository import BLANK_BLOBS

Moves = dict[str, str | None]  # the old path, and the new one if it was renamed
RECENT_COMMITS = 2000
# Asking whether one path was ever deleted costs a fifth of finding every rename, so it pays only this many times.
_MOST_SINGLE_LOOKUPS = 4
_EACH_COMMIT = ("diff-tree", "-r", "--stdin", "--no-commit-id")


class RawDifference(NamedTuple):
    """What git's `--raw` output tells of one file."""

    status: str  # git's letter, such as D for a deletion and R for a rename
    old_id: str
    old_path: str
    new_path: str | None  # of a rename


def raw_rows(git: GitProgram, command: str, *args: str, stdin: bytes = b"") -> Iterator[RawDifference]:
    """Run one of git's diff commands, and yield each file that differs."""
    fields = iter(git.fields(command, "-z", "--raw", *args, "--", stdin=stdin))
    # A header is like `:100644 100644 OLD_ID NEW_ID R086`. The path follows it, and then a rename's new path.
    for header in fields:
        _, _, old_id, _, status_and_score = header.split()
        status = status_and_score[0]
        old_path = nfc(next(fields))
        new_path = nfc(next(fields)) if status == "R" else None
        yield RawDifference(status, old_id, old_path, new_path)


def moves_in(git: GitProgram, *comparison: str, stdin: bytes = b"") -> Moves:
    """Return the files that a diff command, such as `diff-index --cached HEAD`, shows to be deleted or renamed.

    If the command covers several commits, and a path goes away in more than one, the commit that is listed first wins.
    """
    try:
        rows = list(raw_rows(git, *comparison, "--diff-filter=DR", "-M", stdin=stdin))
    except GitFailed:  # A partial clone lacks the content to compare, but can still find exact renames by their ids.
        rows = list(raw_rows(git, *comparison, "--diff-filter=DR", "-M100%", stdin=stdin))
    moves: Moves = {}
    for row in reversed(rows):
        # git pairs any two empty files, such as the __init__.py of unrelated packages, so those count as deleted.
        moves[row.old_path] = None if row.old_id in BLANK_BLOBS else row.new_path
    return moves


class RecentMoves:
    """Tells where files went in the recent commits. If git fails, it knows of no moves, and raises nothing."""

    def __init__(self, git: GitProgram) -> None:
        self._git = git
        self._single_lookups = 0
        self._knows_all_moves = False

    def new_path_of(self, path: str) -> str | None:
        """Return the path that a file or folder was last renamed to; None if it was deleted, or was never there."""
        # Most absent paths were never there, which is quicker to learn than every rename.
        if self._should_look_up_singly(path):
            self._single_lookups += 1
            try:
                if not self._was_deleted(path):
                    return None
            except GitFailed:
                return None
        self._knows_all_moves = True  # The next line reads every move, and keeps the result.
        return self._with_folders.get(path)

    def _should_look_up_singly(self, path: str) -> bool:
        if self._knows_all_moves or self._single_lookups >= _MOST_SINGLE_LOOKUPS:
            return False
        return path.isascii()  # Git may store an accent in another Unicode form, and would then miss the path.

    @cached_property
    def _commits(self) -> bytes:
        """The ids of the recent commits, one to a line, the newest first."""
        return self._git.run("rev-list", "--no-merges", f"--max-count={RECENT_COMMITS}", "HEAD", "--")

    def _was_deleted(self, path: str) -> bool:
        return bool(self._git.run(*_EACH_COMMIT, "--diff-filter=D", "--", f":(literal){path}", stdin=self._commits))

    @cached_property
    def of_files(self) -> Moves:
        """The last move of each file that went away in the recent commits."""
        try:
            return moves_in(self._git, *_EACH_COMMIT, stdin=self._commits)
        except GitFailed:
            return {}

    @cached_property
    def _with_folders(self) -> Moves:
        return with_folder_moves(self.of_files)


def with_folder_moves(moves: Moves) -> Moves:
    """Return the moves, with one more for each folder that files left.

    `old/a.py` going to `new/a.py` shows that `old` is now `new`. A folder gets a new path only if all its renamed
    files agree on one.
    """
    candidates: dict[str, set[str | None]] = {}
    for old, new in moves.items():
        for folder in _folders_above(old):
            new_folders = candidates.setdefault(folder, set())
            if new is not None:
                new_folders.add(_new_folder(folder, old, new))
    folder_moves: Moves = {}
    for folder, new_folders in candidates.items():
        if len(new_folders) == 1:
            folder_moves[folder] = new_folders.pop()  # This is None if the renames show no new folder.
        else:  # The folder's files were all deleted, or went to different places.
            folder_moves[folder] = None
    return folder_moves | moves


def _folders_above(path: str) -> Iterator[str]:
    """Yield `src/shop` and then `src`, for `src/shop/cart.py`."""
    folder = path.rpartition("/")[0]
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]


def _new_folder(folder: str, old: str, new: str) -> str | None:
    """Return where the folder went, judging by one renamed file; None if the file's path below the folder changed."""
    below = old.removeprefix(folder)
    return new.removesuffix(below) if new.endswith(below) else None
