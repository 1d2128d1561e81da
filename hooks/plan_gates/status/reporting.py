"""Finds the plans, one for each feature, and gathers their report."""

import posixpath
from collections.abc import Sequence
from functools import partial

from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.engine.registry import CLAIMS
from plan_gates.engine.schedule import results_of
from plan_gates.engine.selection import Scope, select_files
from plan_gates.engine.work import Piece, Progress, Work
from plan_gates.plan.conventions.names import feature_folders, is_feature_file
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
    workspace: Workspace,
    arguments: Sequence[str] | None,
    include_finished: bool,
    progress: Progress | None,
    processes: int,
) -> StatusReport:
    """Return the report on the named plans. With empty `arguments` it covers every plan, and with None no plan."""
    branch = None
    if workspace.view.from_ref:
        if not workspace.is_git:
            raise UsageError("this is not a git repository, so it has no branch to compare.")
        branch = Branch(workspace)
        processes = 1  # One `Branch` must see all of the plans.
    names = [] if arguments is None else _plan_names(workspace, arguments)
    list_pieces = partial(_pieces, names, include_finished, branch)
    work = Work(workspace, list_pieces(workspace), list_pieces)

    report = _empty_report()
    for part in results_of(work, len(names), processes, progress):
        report["plans"] += part["plans"]
        report["finished_left_out"] += part["finished_left_out"]
        report["notes"] += [note for note in part["notes"] if note not in report["notes"]]
    report["plans"].sort(key=lambda row: (_STATE_ORDER.index(row["state"]), row["file"]))
    if branch:
        branch.withdraw_allowed_changes()
        report["unnamed_files"] = branch.unnamed_files if report["plans"] else []
        report["notes"] += branch.notes
    return report


def _plan_names(workspace: Workspace, arguments: Sequence[str]) -> list[str]:
    names = select_files(workspace, [CLAIMS], arguments, Scope.NAMED_OR_ALL)[CLAIMS]  # it takes plans, and no more
    return [name for name in names if workspace.was_named(name) or name not in workspace.config.excluded_files]


def _pieces(
    names: list[str], include_finished: bool, branch: Branch | None, workspace: Workspace
) -> list[Piece[StatusReport]]:
    """Return a piece of work for each plan. Plans that may belong to one feature share a piece."""
    names_by_subject: dict[str, list[str]] = {}
    for name in names:
        subject = feature_folders(name)[0] if is_feature_file(name) else name
        names_by_subject.setdefault(subject, []).append(name)
    reporter = _Reporter(workspace, include_finished, branch)
    return [Piece(subject, partial(reporter.report_on, group)) for subject, group in names_by_subject.items()]


class _Reporter:
    """Reports on a few plans at a time. Each process has one, which keeps what it has learnt of the repository."""

    def __init__(self, workspace: Workspace, include_finished: bool, branch: Branch | None) -> None:
        self._workspace = workspace
        self._project = Project(workspace)
        self._history = History(workspace)
        self._include_finished = include_finished
        self._branch = branch

    def report_on(self, names: list[str]) -> StatusReport:
        """Return the part of the report that is about these plans, with at most one row for each feature."""
        part = _empty_report()
        covered: set[str] = set()
        for name in names:
            if name in covered:
                continue
            try:
                covered.update(self._add_feature(part, name))
            except Unreadable as error:
                self._add_unreadable(part, name, error)
        part["notes"] = self._history.take_notes()
        return part

    def _add_feature(self, part: StatusReport, name: str) -> list[str]:
        """Add the plan's feature to the part, and return the names of that feature's documents. Raises Unreadable."""
        documents = sorted(feature_of(self._project.plan(name)), key=_precedence)
        if self._branch:
            if row := self._branch.row_of(documents, self._history):
                part["plans"].append(row)
        elif self._include_finished or self._workspace.was_named(name) or not why_finished(documents[0]):
            part["plans"].append(self._history.row_of(documents))
        else:
            part["finished_left_out"] += 1
        return [document.name for document in documents]

    def _add_unreadable(self, part: StatusReport, name: str, error: Unreadable) -> None:
        """Add a row for the plan. A branch's report has one only if the branch changes the plan, or it was named."""
        if self._branch is None or self._branch.changes(name) or self._workspace.was_named(name):
            part["plans"].append(unreadable_row(self._workspace.shown(name), error))


def _empty_report() -> StatusReport:
    return StatusReport(plans=[], finished_left_out=0, notes=[])


def _precedence(document: ProjectPlan) -> tuple[bool, bool, str]:
    """The task list stands for its feature, or else the plan."""
    last = posixpath.basename(document.name)
    return last != "tasks.md", last != "plan.md", last
