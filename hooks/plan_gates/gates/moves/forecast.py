"""Tells what the path gate will refuse once this commit is made, so that the two gates agree."""

import posixpath
import re
from functools import cached_property

from plan_gates.project.plan import ProjectPlan
from plan_gates.project.project import Project
from plan_gates.project.state import current_state
from plan_gates.project.verdict.lookup import Lookup
from plan_gates.repo.workspace import Workspace


class Forecast:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def newly_refused(self, plan: ProjectPlan) -> set[int]:
        """The offset of every mention of each path that blocks after the commit, and did not before it."""
        if not self._may_change_a_verdict(plan):
            return set()
        refused = _refused(self._after, plan)
        if not refused:
            return refused
        return refused - _refused(self._before, plan)

    def _may_change_a_verdict(self, plan: ProjectPlan) -> bool:
        """Whether a file goes that the plan may name, in any spelling, or that lies beside it and may speak for it."""
        folder = posixpath.dirname(plan.name)
        return folder in self._folders or any(_start(claim.shape.path) in self._starts for claim in plan.claims)

    @cached_property
    def _folders(self) -> set[str]:
        return set(map(posixpath.dirname, self._workspace.change.moves))

    @cached_property
    def _starts(self) -> set[str]:
        return set(map(_start, self._workspace.change.moved_names))

    @cached_property
    def _after(self) -> Project:
        return Project(self._workspace.as_cloned(self._workspace.view.to_ref))

    @cached_property
    def _before(self) -> Project:
        return Project(self._workspace.as_cloned(self._workspace.change.start))


def _refused(project: Project, plan: ProjectPlan) -> set[int]:
    there = project.plan_of(plan.source)
    if current_state(there).is_over:
        return set()
    answers = Lookup(there, strict=project.workspace.config.strict).answers()
    return {claim.start for path, answer in answers if answer.blocks for claim in path.claims}


def _start(path: str) -> str:
    """Return a file's name up to its first dot or dash, such as `001` for `db/001-init.sql`.

    A plan may leave out a file's extension, or all but its number.
    """
    return re.split(r"(?<=\w)[.-]", posixpath.basename(path))[0]
