"""Finds the plans, one for each feature, and gathers their report."""

import posixpath
from collections.abc import Iterator, Sequence

from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.engine.jobs import Progress
from plan_gates.engine.registry import CLAIMS
from plan_gates.engine.selection import Scope, select_files
from plan_gates.project.feature import feature_of
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.project import Project
from plan_gates.project.state import why_finished
from plan_gates.repo.workspace import Workspace
from plan_gates.status.branch import Branch
from plan_gates.status.fields import StatusReport
from plan_gates.status.history import History
from plan_gates.status.rows import unreadable_row

_STATE_ORDER = ("under_way", "built", "stale", "open", "unknown", "finished")


def status_report(
    workspace: Workspace, arguments: Sequence[str] | None, include_finished: bool, progress: Progress | None
) -> StatusReport:
    """With empty `arguments` it covers every plan, and with None it covers none."""
    if workspace.view.from_ref and not workspace.is_git:
        raise UsageError("this is not a git repository, so it has no branch to compare.")
    project, history = Project(workspace), History(workspace)
    branch = Branch(workspace) if workspace.view.from_ref else None
    report = StatusReport(plans=[], finished_left_out=0, notes=history.notes)
    covered: set[str] = set()
    for name in _each(workspace, [] if arguments is None else _plan_names(workspace, arguments), progress):
        if name in covered:
            continue
        try:
            documents = sorted(feature_of(project.plan(name)), key=_precedence)
            if branch:
                if row := branch.row_of(documents, history):
                    report["plans"].append(row)
            elif include_finished or workspace.was_named(name) or not why_finished(documents[0]):
                report["plans"].append(history.row_of(documents))
            else:
                report["finished_left_out"] += 1
            covered.update(each.name for each in documents)
        except Unreadable as error:
            if branch is None or branch.changes(name) or workspace.was_named(name):
                report["plans"].append(unreadable_row(workspace.shown(name), error))
    report["plans"].sort(key=lambda row: (_STATE_ORDER.index(row["state"]), row["file"]))
    if branch:
        branch.withdraw_allowed_changes()
        report["unnamed_files"] = branch.unnamed_files if report["plans"] else []
        report["notes"] += branch.notes
    return report


def _plan_names(workspace: Workspace, arguments: Sequence[str]) -> list[str]:
    names = select_files(workspace, [CLAIMS], arguments, Scope.NAMED_OR_ALL)[CLAIMS]  # it takes plans, and no more
    return [name for name in names if workspace.was_named(name) or name not in workspace.config.excluded_files]


def _each(workspace: Workspace, names: list[str], progress: Progress | None) -> Iterator[str]:
    for done, name in enumerate(names, 1):
        yield name
        workspace.forget_old_files()
        if progress:
            progress(done, len(names))


def _precedence(document: ProjectPlan) -> tuple[bool, bool, str]:
    """The task list stands for its feature, or else the plan."""
    last = posixpath.basename(document.name)
    return last != "tasks.md", last != "plan.md", last
