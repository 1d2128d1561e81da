"""Gives plans their past where the clone has one, and says why where it has not."""

from functools import cached_property

from plan_gates.core.locations import is_outside
from plan_gates.project.plan import ProjectPlan
from plan_gates.repo.trees import MissingHistory
from plan_gates.repo.workspace import Workspace
from plan_gates.status.dating import Pasts
from plan_gates.status.fields import PlanStatus
from plan_gates.status.rows import plan_row

_WITHOUT_HISTORY = "Without history, no plan is called stale, and one that only edits files is never called built."


class History:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._notes: list[str] = []

    def take_notes(self) -> list[str]:
        """Return what has been noted of missing history since the last call."""
        notes, self._notes = self._notes, []
        return notes

    def row_of(self, documents: list[ProjectPlan]) -> PlanStatus:
        if is_outside(documents[0].name):
            self._lacks("A plan that lies outside the repository has no history here.")
        elif self._tip:
            try:
                return plan_row(documents, self._pasts.of(documents))
            except MissingHistory:
                self._lacks("This partial clone lacks some of its history; one with `--filter=blob:none` has enough.")
        return plan_row(documents, None)

    @cached_property
    def _pasts(self) -> Pasts:
        assert self._workspace.repository and self._tip
        return Pasts(self._workspace, self._workspace.repository, self._tip)

    @cached_property
    def _tip(self) -> str | None:
        """The newest commit, if the history behind it can be read."""
        repository = self._workspace.repository
        if repository is None:
            self._lacks("This folder is not in a git repository, so it has no history.")
        elif not self._workspace.view.to_ref and not repository.git.has_commit():
            self._lacks("This repository has no commit yet, so it has no history.")
        elif repository.git.run("rev-parse", "--is-shallow-repository").strip() == b"true":
            self._lacks("This shallow clone lacks history; `git fetch --unshallow` brings it.")
        else:
            return repository.git.commit_id(self._workspace.view.to_ref or "HEAD")
        return None

    def _lacks(self, cause: str) -> None:
        if (note := f"{cause} {_WITHOUT_HISTORY}") not in self._notes:
            self._notes.append(note)
