"""Carries a draft out, whole or not at all.

A *draft* holds what closing some plans takes: *revisions*, which are files with their text before and after, and moves
to an archive. The steps are to write the revisions, to move the files on the disk, and to stage both. Each step puts
its own reversal on a stack, `undo`, which is run backwards if a later step fails.

`git add -N` gives a file a *mark*: an index entry without content, which says that the file is to be added later.
"""

import os
import posixpath
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.core.locations import nfc
from plan_gates.repo.repository import Repository
from plan_gates.repo.workspace import Workspace
from plan_gates.status.close.drafting import ClosingDraft
from plan_gates.status.close.moves import ArchiveMoves
from plan_gates.status.close.obstacles import is_tracked

_REMOVING_MODE = "0"  # `git update-index --index-info` takes an entry with this mode out


class _IndexEntry(NamedTuple):
    """A file in git's index. Its methods give rows for `git update-index --index-info`."""

    details: str  # the mode, the content's id and the stage, as in "100644 5d0f1c 0"
    name: str

    def row_to_add(self, name: str) -> str:
        return f"{self.details}\t{name}"

    def row_to_remove(self, name: str) -> str:
        _mode, blob_id, _stage = self.details.split()
        return f"{_REMOVING_MODE} {blob_id}\t{name}"


def carry_out(workspace: Workspace, draft: ClosingDraft) -> list[str]:
    """Write the draft, and return the files that are left to stage. Raises UsageError, after undoing what it did.

    The gates look paths up in the index, so a move of tracked files is staged at once. The draft's edits are staged
    with it, except in files where the user has unstaged work of their own. Without such a move, nothing is staged.
    """
    repository = workspace.repository
    moves_tracked_files = any(is_tracked(workspace, old) for old in draft.moves)
    to_stage: set[str] = set()
    if repository and moves_tracked_files:
        to_stage = _safe_to_stage(workspace, repository, draft)
    try:
        # On a failure `undo` runs first, and then `restore_marks`, since git can mark only a file that is in place.
        with ExitStack() as restore_marks, ExitStack() as undo:
            _write_revisions(workspace, draft, undo)
            _move_on_disk(workspace, draft.moves, undo)
            if repository and moves_tracked_files:
                _stage_moves(repository, draft.moves, undo, restore_marks)
                _refresh_and_stage(repository, [draft.moves.new_name(name) for name in to_stage])
            # All went well, so both stacks are emptied without being run.
            undo.pop_all()
            restore_marks.pop_all()
    except (UsageError, OSError) as error:
        raise UsageError(f"nothing was closed: {error}") from error
    for folder in draft.emptied:
        with suppress(OSError):  # An empty folder that stays does no harm.
            os.rmdir(workspace.path(folder))
    if repository is None:
        return []
    return [draft.moves.new_name(name) for name in draft.revisions if name not in to_stage]


def _safe_to_stage(workspace: Workspace, repository: Repository, draft: ClosingDraft) -> set[str]:
    """Return the revised files that git tracks, and in which the user has nothing unstaged."""
    edited = set(repository.git.fields("diff", "-z", "--name-only", "--no-renames"))
    return {name for name in draft.revisions if is_tracked(workspace, name) and name not in edited}


def _write_revisions(workspace: Workspace, draft: ClosingDraft, undo: ExitStack) -> None:
    for name, (before, after) in draft.revisions.items():
        workspace.write(name, after.to_bytes(), was=before.to_bytes())
        undo.callback(workspace.write, name, before.to_bytes(), was=after.to_bytes())


def _move_on_disk(workspace: Workspace, moves: ArchiveMoves, undo: ExitStack) -> None:
    for old, new in moves.items():
        _make_folder(workspace, posixpath.dirname(new), undo)
        _rename(workspace, old, new)
        undo.callback(_rename, workspace, new, old)


def _make_folder(workspace: Workspace, name: str, undo: ExitStack) -> None:
    path = workspace.path(name)
    if not os.path.isdir(path):
        _make_folder(workspace, posixpath.dirname(name), undo)
        os.mkdir(path)
        undo.callback(os.rmdir, path)


def _rename(workspace: Workspace, old: str, new: str) -> None:
    if os.path.lexists(workspace.path(new)):
        raise UsageError(f"{workspace.shown(new)} is already there. Rename one of the two.")
    os.rename(workspace.path(old), workspace.path(new))


def _stage_moves(repository: Repository, moves: ArchiveMoves, undo: ExitStack, restore_marks: ExitStack) -> None:
    """Rename the files in the index, all at once: `git mv` would rewrite the whole index for each destination.

    A file that has only a mark is just taken out, since writing its entry again would stage an empty file.
    """
    marked = set(repository.intended)
    entries = _entries_that_move(repository, moves)
    _update_index(repository, _rows_to_move(entries, moves, marked), "--index-info")
    undo.callback(_update_index, repository, _rows_to_move_back(entries, moves, marked), "--index-info")
    lost_marks = [entry.name for entry in entries if nfc(entry.name) in marked]
    restore_marks.callback(_mark_as_to_be_added, repository, lost_marks)


def _entries_that_move(repository: Repository, moves: ArchiveMoves) -> list[_IndexEntry]:
    entries = []
    for row in repository.git.fields("ls-files", "-z", "--stage"):
        details, _, name = row.partition("\t")
        if moves.affects(name):
            entries.append(_IndexEntry(details, name))
    return entries


def _rows_to_move(entries: Sequence[_IndexEntry], moves: ArchiveMoves, marked: set[str]) -> list[str]:
    rows = []
    for entry in entries:
        rows.append(entry.row_to_remove(entry.name))
        if nfc(entry.name) not in marked:
            rows.append(entry.row_to_add(moves.new_name(entry.name)))
    return rows


def _rows_to_move_back(entries: Sequence[_IndexEntry], moves: ArchiveMoves, marked: set[str]) -> list[str]:
    rows = []
    for entry in entries:
        if nfc(entry.name) not in marked:
            rows.append(entry.row_to_remove(moves.new_name(entry.name)))
            rows.append(entry.row_to_add(entry.name))
    return rows


def _mark_as_to_be_added(repository: Repository, names: Sequence[str]) -> None:
    for name in names:
        repository.git.run("add", "--intent-to-add", "--", f":(literal){name}")


def _refresh_and_stage(repository: Repository, names: Sequence[str]) -> None:
    """Refresh the whole index, and stage the named files. Without a refresh, git takes each moved file for edited."""
    # `-q` and `--unmerged` let the refresh go on past edited and conflicted files, and must come before it.
    refresh = ("-q", "--unmerged", "--refresh")
    _update_index(repository, names, *refresh, "--stdin")


def _update_index(repository: Repository, rows: Sequence[str], *options: str) -> None:
    repository.git.run("update-index", "-z", *options, stdin=os.fsencode("".join(f"{row}\0" for row in rows)))
