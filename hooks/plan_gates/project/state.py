"""Tells what has become of a plan: the one answer to "is this plan over?"."""

import posixpath
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_outside
from plan_gates.core.source import MAX_BYTES
from plan_gates.plan.conventions.names import finished_folder, shares_tasks, summary_of
from plan_gates.plan.task import TaskState
from plan_gates.plan.wording import SHAPES
from plan_gates.project.files import Role

if TYPE_CHECKING:
    from plan_gates.project.plan import ProjectPlan

_MAX_FILES = 30
_TELLING_LENGTH = 25  # a shorter line of code may be anywhere
_ENOUGH_LINES = 4


class Stage(Enum):
    OPEN = "open"
    BUILT = "built"
    STALE = "stale"
    FINISHED = "finished"


class PlanState(NamedTuple):
    stage: Stage
    reasons: tuple[str, ...] = ()

    @property
    def is_over(self) -> bool:
        return self.stage in (Stage.BUILT, Stage.STALE, Stage.FINISHED)


def state_of(plan: "ProjectPlan") -> PlanState:
    """Most plans are never ticked or closed, so the repository must tell that one was carried out, or left behind."""
    if plan.why_finished:
        return PlanState(Stage.FINISHED, (plan.why_finished,))
    new = [each for each in plan.files if each.role is Role.CREATED]
    if new and 2 * sum(each.is_there for each in new) >= len(new):
        return PlanState(Stage.BUILT, ("half of the files that it creates are there",))
    needed = [each for each in plan.files if each.role is Role.NEEDED]
    gone = [each for each in needed if not each.is_there and not plan.facts.snapshot.ending_in(each.path)]
    if len(gone) >= 2 and 5 * len(gone) >= len(needed):
        return PlanState(Stage.STALE, (f"{len(gone)} of the files that it needs are gone",))
    return PlanState(Stage.BUILT, ("its code is in its files",)) if _has_its_code(plan) else PlanState(Stage.OPEN)


def why_finished(plan: "ProjectPlan") -> str | None:
    """What in its own words, or its place, says that the plan is finished; None if nothing does."""
    name = "" if is_outside(plan.name) else plan.name
    if plan.status is TaskState.OPEN:
        return None
    if folder := finished_folder(name):
        return f"it is under {folder}/"
    if plan.status is TaskState.DONE:
        return "its status says so"
    if (summary := summary_of(name)) and plan.snapshot.has_file(summary):
        return f"{posixpath.basename(summary)} is beside it"
    states = progress_of_feature(plan)
    return "all its tasks are done" if states and TaskState.OPEN not in states else None


def progress_of_feature(plan: "ProjectPlan") -> list[TaskState]:
    """The state of each piece of work, with those of the tasks.md or plan.json that the plan goes by."""
    if is_outside(plan.name) or not shares_tasks(plan.name):
        return plan.progress
    tasks, sidecar = (posixpath.join(posixpath.dirname(plan.name), name) for name in ("tasks.md", "plan.json"))
    task_list = plan.project.plan_with(tasks, plan.content_beside(tasks))
    return [*plan.progress, *(task_list.progress if task_list else ()), *_stories(plan, sidecar)]


def _stories(plan: "ProjectPlan", name: str) -> list[TaskState]:
    if not (content := plan.content_beside(name)):
        return []
    from plan_gates.documents.json_document import InvalidJson
    from plan_gates.plan.shield.sidecar import Sidecar

    try:
        stories = plan.project.workspace.source(name, content).parsed(Sidecar).stories
    except (InvalidJson, Unreadable):  # check-plan-json reports it; the plan stays open
        return [TaskState.OPEN]
    return [TaskState.DONE if story.get("status") == "done" else TaskState.OPEN for _, story in stories]


def _has_its_code(plan: "ProjectPlan") -> bool:
    """A fresh plan quotes some old code too, so a good share of its lines must be there."""
    listings = (block for block in plan.document.blocks if block.language and block.language not in SHAPES["shells"])
    lines = (line.strip().encode() for block in listings for line in plan.document.text_of(block).split("\n"))
    planned = {line for line in lines if len(line) >= _TELLING_LENGTH}
    found: set[bytes] = set()
    for path in [each.path for each in plan.files if each.is_there][:_MAX_FILES] if planned else ():
        content = plan.facts.snapshot.read(path, MAX_BYTES) or plan.facts.change.earlier_content(path) or b""
        found |= planned.intersection(map(bytes.strip, content.splitlines()))
    return len(found) >= _ENOUGH_LINES and 3 * len(found) >= len(planned)
