"""Carries a draft out, whole or not at all."""

import os
import posixpath
from contextlib import ExitStack

from plan_gates.core.errors import UsageError
from plan_gates.core.locations import nfc
from plan_gates.repo.workspace import Workspace
from plan_gates.status.close.drafting import Draft


def carry_out(workspace: Workspace, draft: Draft) -> list[str]:
    """Return the files that are left to stage. Raises UsageError, after undoing what it had done.

    The gates look paths up in the index, so a move is staged, and with it each edit to a file that had no other.
    """
    repository = workspace.repository
    staged: list[str] = []
    if repository and any(_is_tracked(workspace, old) for old in draft.moves):
        dirty = set(repository.git.fields("diff", "-z", "--name-only", "--no-renames"))
        staged = [name for name in draft.revisions if _is_tracked(workspace, name) and name not in dirty]
    try:
        with ExitStack() as undo:
            for name, (before, after) in draft.revisions.items():
                workspace.write(name, after.to_bytes(), was=before.to_bytes())
                undo.callback(workspace.write, name, before.to_bytes(), was=after.to_bytes())
            for old, new in draft.moves.items():
                is_tracked = _is_tracked(workspace, old)
                _make_folder(workspace, posixpath.dirname(new), undo)
                _move(workspace, old, new, is_tracked)
                undo.callback(_move, workspace, new, old, is_tracked)
            if repository and staged:
                names = "".join(f"{draft.moves.new_name(name)}\0" for name in staged)
                repository.git.run("update-index", "-z", "--stdin", stdin=os.fsencode(names))
            undo.pop_all()
    except (UsageError, OSError) as error:
        raise UsageError(f"nothing was closed: {error}") from error
    return [draft.moves.new_name(name) for name in draft.revisions if repository and name not in staged]


def _is_tracked(workspace: Workspace, name: str) -> bool:
    return workspace.is_git and workspace.snapshot.holds(nfc(name))


def _make_folder(workspace: Workspace, name: str, undo: ExitStack) -> None:
    if not os.path.isdir(path := workspace.path(name)):
        _make_folder(workspace, posixpath.dirname(name), undo)
        os.mkdir(path)
        undo.callback(os.rmdir, path)


def _move(workspace: Workspace, old: str, new: str, is_tracked: bool) -> None:
    if os.path.lexists(workspace.path(new)):
        raise UsageError(f"{workspace.shown(new)} is already there. Rename one of the two.")
    if workspace.repository and is_tracked:
        workspace.repository.git.run("mv", "--", old, new)
    else:
        os.rename(workspace.path(old), workspace.path(new))
