"""Works out what closing does to one plan."""

from collections.abc import Sequence
from typing import NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.core.source import Source
from plan_gates.project.project import Project
from plan_gates.project.state import why_finished
from plan_gates.status.close.moves import ArchiveMoves
from plan_gates.status.close.obstacles import refuse_unless_writable
from plan_gates.status.close.status_line import with_status


class Closing(NamedTuple):
    """What is to happen to one plan, or to the documents of one feature."""

    names: Sequence[str]
    word: str  # the new status
    closed: dict[str, Source]  # the documents that need a new status, with it
    moves: ArchiveMoves

    @property
    def name(self) -> str:
        """The document that stands for the feature."""
        return self.names[0]

    @property
    def changes_anything(self) -> bool:
        return bool(self.closed or self.moves)

    def with_moves(self, moves: ArchiveMoves) -> "Closing":
        return self._replace(moves=moves)


def closing_in_place(project: Project, names: Sequence[str], word: str) -> Closing:
    """Return the closing that sets the status, and moves nothing. Raises UsageError, with the reason why none does."""
    closed = {}
    for name in names:
        refuse_unless_writable(project.workspace, name)
        plan = project.plan(name)
        if why_finished(plan):
            continue
        source = with_status(plan.source, word, project.wording)
        if source is None:
            shown = project.workspace.shown(name)
            raise UsageError(f"the status of {shown} has an unusual form. Set it to `{word}` by hand.")
        closed[name] = source
    return Closing(names, word, closed, ArchiveMoves())
