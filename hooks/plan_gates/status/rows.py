"""Builds one plan's row of the status report."""

import re
from datetime import UTC, datetime

from plan_gates.core.errors import Unreadable
from plan_gates.facts.presence import Presence
from plan_gates.plan.task import Task, TaskState
from plan_gates.project.files import PlannedFile, Role
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.state import PlanState, Stage, state_of
from plan_gates.status.advice import next_step
from plan_gates.status.fields import FileStatus, PlanStatus, TaskStatus
from plan_gates.status.past import PlanPast

_LONGEST_TEXT = 300  # characters of a task or a heading
_BOLD = r"(?<!\S)\*\*(\w.*?)(?<=\S)\*\*"  # matches `**Step 1**`, and captures `Step 1`


def plan_row(documents: list[ProjectPlan], past: PlanPast | None) -> PlanStatus:
    """Return the row of a feature, given its documents with the main plan first."""
    plan, shown = documents[0], documents[0].workspace.shown
    state = state_of(plan, past)
    tasks = task_rows(plan, plan.tasks)
    return PlanStatus(
        file=shown(plan.name),
        state=state.stage.value,
        reasons=state.reasons,
        next_step=next_step(plan, state.stage, tasks),
        unreadable=False,
        documents=[shown(each.name) for each in documents],
        added=_date(past.added_at if past else None),
        changed=_date(past.changed_at if past else None),
        tasks_done=state.tasks.count(TaskState.DONE),
        tasks_total=len(state.tasks),
        tasks=tasks,
        evidence=_kind_of_evidence(state),
        files_gone=len(state.gone),
        files=[_file_row(plan, each, state, past) for each in state.files],
    )


def _kind_of_evidence(state: PlanState) -> str | None:
    """Return what a file must be to show that the plan was carried out: "made" or "changed"; None if none counts."""
    if not state.evidence:
        return None
    return "made" if state.is_judged_by_new_files else "changed"


def unreadable_row(file: str, error: Unreadable) -> PlanStatus:
    return PlanStatus(
        file=file,
        state=Stage.UNKNOWN.value,
        reasons=[error.cause],
        next_step=error.fix,
        unreadable=True,
        documents=[file],
        added=None,
        changed=None,
        tasks_done=0,
        tasks_total=0,
        tasks=[],
        evidence=None,
        files_gone=0,
        files=[],
    )


def task_rows(plan: ProjectPlan, tasks: list[Task]) -> list[TaskStatus]:
    file, text = plan.workspace.shown(plan.name), plan.source.text
    return [
        TaskStatus(
            file=file,
            line=plan.source.position(task.text_start)[0],
            heading=_one_line(text, heading.start, heading.end) if (heading := task.block.heading) else None,
            text=_one_line(text, *task.span),
            done=task.state is TaskState.DONE,
        )
        for task in tasks
    ]


def _one_line(text: str, start: int, end: int) -> str:
    """Return that range as one short line. Bold marks go, since some conventions put them around every task."""
    cut = min(end, start + _LONGEST_TEXT)
    line = " ".join(text[start:cut].split())
    line = re.sub(_BOLD, r"\1", line)
    return f"{line}…" if cut < end else line


def _file_row(plan: ProjectPlan, file: PlannedFile, state: PlanState, past: PlanPast | None) -> FileStatus:
    outcome = _outcome(plan, file, past)
    return FileStatus(path=file.path, role=file.role.value, outcome=outcome, evidence=state.evidence.get(file.path))


def _outcome(plan: ProjectPlan, file: PlannedFile, past: PlanPast | None) -> str:
    """Return the report's word for what has become of the file since the plan.

    A file that is there is "made", "changed" or "unchanged" or, without history, just "present".
    A missing one is "untracked", "absent", "gone" or "made_then_gone".
    """
    if not plan.facts.snapshot.has_file(file.path):
        return _outcome_of_missing(plan, file, past)
    if past is None:
        return "present"
    was_there = past.was_there_before(file.path)
    if was_there is None:  # History cannot tell, so the plan is believed.
        was_there = file.role is not Role.CREATE
    if not was_there:
        return "made"
    return "changed" if past.has_changed_since(file.path) else "unchanged"


def _outcome_of_missing(plan: ProjectPlan, file: PlannedFile, past: PlanPast | None) -> str:
    if plan.facts.files.presence(file.path) is Presence.UNTRACKED:
        return "untracked"
    if past is None or not past.has_gone_since(file.path):
        return "absent"
    if file.role is Role.CREATE and not past.was_there_before(file.path):
        return "made_then_gone"
    return "gone"


def _date(time: int | None) -> str | None:
    try:
        return None if time is None else datetime.fromtimestamp(time, UTC).isoformat()
    except (OverflowError, OSError, ValueError):  # git takes any number for a date
        return None
