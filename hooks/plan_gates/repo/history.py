"""Deletions and renames, from the git program: libgit2 finds only some renames, and ten times as slowly."""

from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.locations import nfc
from plan_gates.repo.git_program import GitFailed, GitProgram
from plan_gates.repo.repository import BLANK_BLOBS

Moves = dict[str, str | None]  # the old path, and the new one if it was renamed
RECENT_COMMITS = 2000


class Row(NamedTuple):
    status: str
    old_id: str
    old_path: str
    new_path: str | None  # of a rename


def raw_rows(git: GitProgram, command: str, *args: str, stdin: bytes = b"") -> Iterator[Row]:
    fields = iter(git.fields(command, "-z", "--raw", *args, "--", stdin=stdin))
    for header in fields:
        _, _, old_id, _, status = header.split()
        yield Row(status[0], old_id, nfc(next(fields)), nfc(next(fields)) if status[0] == "R" else None)


def moves_in(git: GitProgram, *comparison: str, stdin: bytes = b"") -> Moves:
    """The first thing that the comparison tells of each path."""
    try:
        rows = list(raw_rows(git, *comparison, "--diff-filter=DR", "-M", stdin=stdin))
    except GitFailed:  # a partial clone lacks the content, but an unchanged file is known by its id
        rows = list(raw_rows(git, *comparison, "--diff-filter=DR", "-M100%", stdin=stdin))
    # git pairs any two empty files, such as the __init__.py of unrelated packages.
    return {row.old_path: None if row.old_id in BLANK_BLOBS else row.new_path for row in reversed(rows)}


def recent_moves(git: GitProgram) -> Moves:
    """The last thing that happened to each path. No verdict rests on it, so it never fails."""
    try:
        commits = git.run("rev-list", "--no-merges", f"--max-count={RECENT_COMMITS}", "HEAD", "--")
        return moves_in(git, "diff-tree", "-r", "--stdin", "--no-commit-id", stdin=commits)
    except GitFailed:
        return {}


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
