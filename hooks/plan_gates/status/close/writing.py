"""Carries a draft out, whole or not at all."""

import os
import posixpath
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from plan_gates.core.errors import UsageError
from plan_gates.core.locations import nfc
from plan_gates.repo.repository import Repository
from plan_gates.repo.workspace import Workspace
from plan_gates.status.close.drafting import ClosingDraft
from plan_gates.status.close.moves import ArchiveMoves
from plan_gates.status.close.obstacles import is_tracked

_REMOVING_MODE = "0"  # `git update-index --index-info` takes an entry with this mode out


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
        with ExitStack() as undo:
            undo_last = undo.enter_context(ExitStack())  # for what needs the files to be back in their places
            _write_revisions(workspace, draft, undo)
            _move_on_disk(workspace, draft.moves, undo)
            if repository and moves_tracked_files:
                unmarked = _stage_moves(repository, draft.moves, undo)
                undo_last.callback(_mark_as_to_be_added, repository, unmarked)
                _stage_edits(repository, [draft.moves.new_name(name) for name in to_stage])
            undo.pop_all()  # All went well, so nothing is undone.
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


def _stage_moves(repository: Repository, moves: ArchiveMoves, undo: ExitStack) -> list[str]:
    """Rename the files in the index, all at once: `git mv` would rewrite the whole index for each destination.

    `git add -N` marks a file as to be added later, by an index entry without content. Such a file loses its mark, since
    writing the entry again would stage an empty file. The old names of those files are returned.
    """
    forwards, backwards, unmarked = [], [], []
    only_marked = set(repository.intended)
    for entry in repository.git.fields("ls-files", "-z", "--stage"):
        details, _, old = entry.partition("\t")
        new = moves.new_name(old)
        if new == old:
            continue
        _mode, blob_id, _stage = details.split()
        removal = f"{_REMOVING_MODE} {blob_id}"
        forwards.append(f"{removal}\t{old}")
        if nfc(old) in only_marked:
            unmarked.append(old)
        else:
            forwards.append(f"{details}\t{new}")
            backwards += [f"{removal}\t{new}", entry]
    _update_index(repository, forwards, "--index-info")
    undo.callback(_update_index, repository, backwards, "--index-info")
    return unmarked


def _mark_as_to_be_added(repository: Repository, names: Sequence[str]) -> None:
    for name in names:
        repository.git.run("add", "--intent-to-add", "--", f":(literal){name}")


def _stage_edits(repository: Repository, names: Sequence[str]) -> None:
    """Stage the files, and have git look afresh at the other moved files, which it would else take for edited."""
    # `-q` and `--unmerged` let the refresh go on past edited and conflicted files, and must come before it.
    refresh = ("-q", "--unmerged", "--refresh")
    _update_index(repository, names, *refresh, "--stdin")


def _update_index(repository: Repository, rows: Sequence[str], *options: str) -> None:
    repository.git.run("update-index", "-z", *options, stdin=os.fsencode("".join(f"{row}\0" for row in rows)))
