"""Works out, in memory, everything that closing some plans changes."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.locations import is_markdown, is_outside, nfc, percent_decoded
from plan_gates.core.source import MAX_BYTES, Source
from plan_gates.documents.markdown import Markdown
from plan_gates.engine.discovery import files_below
from plan_gates.engine.fixing import Revision
from plan_gates.project.project import Project
from plan_gates.project.state import why_finished
from plan_gates.repo.workspace import Workspace
from plan_gates.status.close.archives import archiving
from plan_gates.status.close.links import Moves, link_edits, path_edits
from plan_gates.status.close.status_line import with_status

DONE, DROPPED = "done", "abandoned"


class Closing(NamedTuple):
    """What is to happen to one plan, or to the documents of one feature."""

    names: Sequence[str]
    word: str
    closed: dict[str, Source]  # the documents that need a new status, with it
    moves: Moves


class Draft(NamedTuple):
    revisions: dict[str, Revision]  # by the old name; each `after` has the new one
    moves: Moves
    unread: list[str]  # Markdown that may link to what moves, and cannot be rewritten


def closing_of(project: Project, names: Sequence[str], word: str, archives: bool) -> Closing:
    """Raises UsageError, with the reason why this plan cannot be closed."""
    workspace, closed = project.workspace, {}
    for name in names:
        refuse_unless_writable(workspace, name)
        if not why_finished(plan := project.plan(name)):
            if (source := with_status(plan.source, word, project.wording)) is None:
                raise UsageError(
                    f"the status of {workspace.shown(name)} has an unusual form. Set it to `{word}` by hand."
                )
            closed[name] = source
    moves = archiving(project, names, word == DROPPED) if archives else Moves()
    for new in moves.values():
        if os.path.lexists(workspace.path(new)) or workspace.snapshot.holds(nfc(new)):
            raise UsageError(f"{workspace.shown(new)} is already there. Rename one of the two.")
        _refuse_a_link(workspace, new)
    return Closing(names, word, closed, moves)


def refuse_unless_writable(workspace: Workspace, name: str) -> None:
    if is_outside(name):
        raise UsageError(f"{workspace.shown(name)} lies outside the repository. Run the command where it lies.")
    _refuse_a_link(workspace, name)
    if not os.path.isfile(workspace.path(name)):
        raise UsageError(f"{workspace.shown(name)} is not checked out. Add it with `git sparse-checkout add`.")


def _refuse_a_link(workspace: Workspace, name: str) -> None:
    while name:
        if os.path.islink(workspace.path(name)):
            raise UsageError(f"{workspace.shown(name)} is a symbolic link, and nothing is written through one.")
        name = posixpath.dirname(name)


def draft_of(project: Project, closings: Sequence[Closing]) -> Draft:
    workspace = project.workspace
    moves = Moves(move for each in closings for move in each.moves.items())
    texts = {name: source for each in closings for name, source in each.closed.items()}
    over = {name for each in closings for name in each.names}
    unread = []
    for name in _affected(workspace, moves) if moves else ():
        try:
            refuse_unless_writable(workspace, name)
            source = texts.get(name) or workspace.read(name)
            edits = list(link_edits(workspace, source.parsed(Markdown), moves))
            if name not in over and project.is_plan(name) and not why_finished(plan := project.plan(name)):
                edits += path_edits(plan, moves)
        except (Unreadable, UsageError):
            unread.append(name)
        else:
            texts |= {name: source.edited(edits)} if edits else {}
    revisions = {
        name: Revision(workspace.read(name), Source(moves.new_name(name), text.saved_text, text.has_bom))
        for name, text in sorted(texts.items())
    }
    return Draft(revisions, moves, unread)


def moved_files(workspace: Workspace, moves: Moves) -> list[str]:
    is_folder = {name: os.path.isdir(workspace.path(name)) for name in moves}
    names = (file for name in moves for file in (files_below(workspace, name) if is_folder[name] else [name]))
    return [name for name in names if os.path.isfile(workspace.path(name))]


def _affected(workspace: Workspace, moves: Moves) -> Iterator[str]:
    """Yield the Markdown files that move, or that hold the last part of a name which does."""
    needles = {nfc(posixpath.basename(name)) for name in moves}
    for name in dict.fromkeys([*moved_files(workspace, moves), *files_below(workspace, "")]):
        if is_markdown(name) and not os.path.islink(workspace.path(name)):
            content = workspace.working_tree.read(name, MAX_BYTES) or b""
            text = nfc(percent_decoded(content.decode(errors="replace"))).replace("\\", "").replace("&amp;", "&")
            if moves.new_name(name) != name or any(needle in text for needle in needles):
                yield name


def still_citing(workspace: Workspace, draft: Draft) -> list[str]:
    """Return the files that will still name an old path, by their new names."""
    if workspace.repository is None or not draft.moves:
        return draft.unread
    search = ("grep", "-z", "-l", "-I", "--fixed-strings", "-f", "-")
    found = workspace.repository.git.run(*search, stdin=os.fsencode("\n".join(draft.moves)), statuses=(0, 1))
    citing = set(draft.unread)
    for name in os.fsdecode(found).split("\0")[:-1]:
        revision = draft.revisions.get(name)
        if revision is None or any(old in revision.after.text.replace(new, "") for old, new in draft.moves.items()):
            citing.add(name)
    return sorted(map(draft.moves.new_name, citing - {BASELINE_FILE}))
