"""Works out, in memory, everything that closing some plans changes."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.findings import Edit
from plan_gates.core.locations import is_markdown
from plan_gates.core.source import MAX_BYTES, Source
from plan_gates.documents.markdown import Markdown
from plan_gates.engine.discovery import files_below
from plan_gates.engine.fixing import Revision
from plan_gates.project.project import Project
from plan_gates.project.state import why_finished
from plan_gates.repo.workspace import Workspace
from plan_gates.status.close.closing import Closing
from plan_gates.status.close.links import link_edits, path_edits
from plan_gates.status.close.moves import ArchiveMoves, emptied_folders
from plan_gates.status.close.obstacles import refuse_unless_writable
from plan_gates.status.close.stems import StemFinder


class ClosingDraft(NamedTuple):
    """The new texts and the moves that close some plans. None of it is written yet."""

    revisions: dict[str, Revision]  # by the old name; each `after` has the new one
    moves: ArchiveMoves
    emptied: ArchiveMoves  # the subfolders that the moves leave empty

    @property
    def moves_with_emptied_folders(self) -> ArchiveMoves:
        """Everything that a link must follow."""
        return ArchiveMoves(self.moves | self.emptied)


def draft_of(project: Project, closings: Sequence[Closing]) -> ClosingDraft:
    """Return the closings as one change, with the links to and from the moved plans rewritten."""
    workspace = project.workspace
    moves = ArchiveMoves(move for each in closings for move in each.moves.items())
    draft = ClosingDraft({}, moves, emptied_folders(workspace, moves))
    followed = draft.moves_with_emptied_folders
    texts = {name: source for each in closings for name, source in each.closed.items()}
    being_closed = {name for each in closings for name in each.names}
    for name in _linking_files(workspace, followed):
        try:
            refuse_unless_writable(workspace, name)
            source = texts.get(name) or workspace.read(name)
            edits = list(link_edits(workspace, source.parsed(Markdown), followed))
            if name not in being_closed:
                edits += _edits_of_an_open_plan(project, name, followed)
        except (Unreadable, UsageError):
            continue  # Its links stay as they are, and are listed among the references that may break.
        if edits:
            texts[name] = source.edited(edits)
    for name, text in sorted(texts.items()):
        after = Source(moves.new_name(name), text.saved_text, text.has_bom)
        draft.revisions[name] = Revision(workspace.read(name), after)
    return draft


def _edits_of_an_open_plan(project: Project, name: str, moves: ArchiveMoves) -> list[Edit]:
    if not project.is_plan(name) or why_finished(project.plan(name)):
        return []
    return list(path_edits(project.plan(name), moves))


def _linking_files(workspace: Workspace, moves: ArchiveMoves) -> Iterator[str]:
    """Yield the Markdown files that move, or that mention something which does."""
    if not moves:
        return
    stem_finder = StemFinder(moves)
    for name in files_below(workspace, ""):
        if is_markdown(name) and not os.path.islink(workspace.path(name)):
            content = workspace.working_tree.read(name, MAX_BYTES) or b""
            if moves.affects(name) or stem_finder.stems_in(content.decode(errors="replace")):
                yield name
