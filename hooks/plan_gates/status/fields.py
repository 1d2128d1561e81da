"""The report, as its JSON has it. See docs/status.md."""

from typing import NotRequired, TypedDict


class TaskStatus(TypedDict):
    file: str
    line: int
    heading: str | None
    text: str
    done: bool


class FileStatus(TypedDict):
    path: str
    role: str
    outcome: str
    evidence: bool | None  # whether it shows that the plan was carried out; None if it does not count


class ForbiddenChange(TypedDict):
    """A changed file, and the line that says not to change it."""

    path: str
    file: str
    line: int
    text: str


class BranchWork(TypedDict):
    """What a branch does of one plan."""

    forbidden: list[ForbiddenChange]
    relation: str
    ticked: list[TaskStatus]
    changed: list[str]
    not_changed: list[str]
    ticked_but_untouched: list[str]


class PlanStatus(TypedDict):
    file: str
    state: str
    reasons: list[str]
    next_step: str | None
    unreadable: bool
    documents: list[str]
    added: str | None
    changed: str | None
    tasks_done: int
    tasks_total: int
    tasks: list[TaskStatus]
    evidence: str | None  # what a file must be to count: "made" or "changed"
    files_gone: int  # of those that it needs
    files: list[FileStatus]
    branch: NotRequired[BranchWork]


class StatusReport(TypedDict):
    plans: list[PlanStatus]
    finished_left_out: int
    notes: list[str]
    unnamed_files: NotRequired[list[str]]
