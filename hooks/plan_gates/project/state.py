"""Tells what has become of a plan: the one answer to "is this plan over?"."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import NamedTuple, Protocol

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_outside
from plan_gates.core.text import counted
from plan_gates.plan.conventions.names import PLAN_PATTERN, finished_folder, is_feature_file, shares_tasks
from plan_gates.plan.conventions.spec_kitty import LAST_LANES
from plan_gates.plan.task import TaskState
from plan_gates.project.files import PlannedFile, Role, planned_files, strongest
from plan_gates.project.plan import ProjectPlan, once_per_plan
from plan_gates.project.records import lanes_of, summary_beside

_FEATURE_PLANS = ("tasks.md", "plan.md", "design.md", "proposal.md")


class Stage(Enum):
    UNKNOWN = "unknown"
    OPEN = "open"
    UNDER_WAY = "under_way"
    BUILT = "built"
    STALE = "stale"
    FINISHED = "finished"


class Past(Protocol):
    """What history tells of the files, counted from the commit that added the plan."""

    def was_there_before(self, path: str) -> bool | None:
        """None if it came with the plan in the repository's first commit, so that nothing tells."""

    def has_changed_since(self, path: str) -> bool: ...

    def has_gone_since(self, path: str) -> bool: ...


class PlanState(NamedTuple):
    stage: Stage
    reasons: tuple[str, ...]
    tasks: Sequence[TaskState] = ()
    files: Sequence[PlannedFile] = ()
    evidence: Mapping[str, bool] = {}  # the files that show whether it was carried out, and whether each does
    gone: Sequence[str] = ()
    only_edits: bool = False  # the evidence is then files that have changed, which is weaker than files that were made


def state_of(plan: ProjectPlan, past: Past | None = None, holds: Callable[[str], bool] | None = None) -> PlanState:
    """Return the state of the plan's whole feature. Most plans are never closed, so the repository must tell.

    The gates give no `past`, so that every clone gives one verdict. `holds` tells whether a file is there.
    """
    holds = holds or plan.facts.snapshot.has_file
    documents = feature_of(plan)
    tasks, files = progress_of_feature(plan), _files_of(documents)
    new = [each.path for each in files if _is_new(each, past)]
    # A file that came and went again was made all the same.
    made = {path: holds(path) or bool(past and past.has_gone_since(path)) for path in new}
    evidence = made or _edits(files, past)
    needed = [each.path for each in files if each.role in (Role.EDIT, Role.READ)]
    gone = [path for path in needed if past and not holds(path) and past.has_gone_since(path)]
    shown, ticked = sum(evidence.values()), tasks.count(TaskState.DONE)
    reasons = [f"{ticked} of {counted(len(tasks), 'task')} ticked"] if tasks else []
    reasons += [_in_words(evidence, only_edits=not made)] if evidence else []
    if finished := why_finished(plan):
        stage, reasons = Stage.FINISHED, [finished]
    elif shown >= 2 and 3 * shown >= 2 * len(evidence) and not ticked and not plan.is_in_progress:
        stage = Stage.BUILT
    elif len(gone) >= 2 and 5 * len(gone) >= len(needed):
        stage = Stage.STALE
        reasons.append(f"{len(gone)} of the {len(needed)} files that it needs have gone")
    elif shown or ticked or plan.is_in_progress:
        stage = Stage.UNDER_WAY
        reasons += ["its status says that it is in progress"] * plan.is_in_progress
    else:
        stage = Stage.OPEN if files or tasks else Stage.UNKNOWN
    nothing = "nothing shows that it was begun" if files else "it names no file, and has no task"
    return PlanState(stage, tuple(reasons or [nothing]), tasks, files, evidence, gone, only_edits=not made)


@once_per_plan
def current_state(plan: ProjectPlan) -> PlanState:
    return state_of(plan)


def is_built_and_untouched(plan: ProjectPlan) -> bool:
    # A plan with a tick is never built, and that costs far less to tell.
    return TaskState.DONE not in plan.progress and plan.is_untouched and current_state(plan).stage is Stage.BUILT


@once_per_plan
def is_outdated_and_untouched(plan: ProjectPlan) -> bool:
    return plan.is_untouched and is_left_behind(plan, plan.facts.snapshot.has_file)


def is_left_behind(plan: ProjectPlan, holds: Callable[[str], bool]) -> bool:
    """Whether the code has gone on without the plan, so that its open steps no longer tell what is left to do.

    This is as near to "built" and "stale" as one gets without history: files were made and no box was ticked, or
    it is an older plan, and several of the files that it needs are absent.
    """
    state = state_of(plan, holds=holds)
    is_built_unticked = sum(state.evidence.values()) >= 2 and TaskState.DONE not in state.tasks
    needed = [holds(each.path) for each in state.files if each.role in (Role.EDIT, Role.READ)]
    absent = needed.count(False)
    is_overtaken = absent >= 3 and 5 * absent >= len(needed) and _is_of_an_earlier_day(plan)
    return (is_built_unticked or is_overtaken) and not plan.is_in_progress


def _is_of_an_earlier_day(plan: ProjectPlan) -> bool:
    """A new plan with invented files looks overtaken too, and pre-commit.ci must refuse it. Its name's date tells."""
    workspace, dated = plan.workspace, re.search(r"(?<!\d)(20\d\d)-?([01]\d)-?([0-3]\d)", plan.name)
    if dated is None or workspace.repository is None:
        return False
    return "-".join(dated.groups()) < workspace.repository.day_of(workspace.view.to_ref or "HEAD")


def feature_of(plan: ProjectPlan) -> list[ProjectPlan]:
    """Return the plans that are one piece of work with this one, itself first."""
    if posixpath.basename(plan.name) not in _FEATURE_PLANS:
        return [plan]
    names = (name for name in plan.sibling_names if posixpath.basename(name) in _FEATURE_PLANS)
    return [plan, *filter(None, (plan.other(name) for name in names))]


def _files_of(documents: list[ProjectPlan]) -> list[PlannedFile]:
    """A feature's own documents, and the planning tool's, are no part of its work."""
    name = documents[0].name
    own = f"{posixpath.dirname(name)}/" if is_feature_file(name) and "/" in name else name
    roles: dict[str, list[Role]] = {}
    for path, role in (each for document in documents for each in planned_files(document)):
        if not path.startswith((own, ".planning/")) and not re.search(PLAN_PATTERN, path):
            roles.setdefault(path, []).append(role)
    return [PlannedFile(path, strongest(each)) for path, each in roles.items()]


def _is_new(file: PlannedFile, past: Past | None) -> bool:
    """Whether the plan makes the file. Where history does not tell, the plan's word counts."""
    if file.role not in (Role.CREATE, Role.WRITE):
        return False
    was_there = past.was_there_before(file.path) if past else None
    return file.role is Role.CREATE if was_there is None else not was_there


def _edits(files: list[PlannedFile], past: Past | None) -> dict[str, bool]:
    """Return whether each file to edit has changed, which only history tells."""
    edited = [path for path, role in files if role in (Role.CREATE, Role.WRITE, Role.EDIT)]
    return {path: past.has_changed_since(path) for path in edited} if past else {}


def _in_words(evidence: Mapping[str, bool], only_edits: bool) -> str:
    share = f"{sum(evidence.values())} of {counted(len(evidence), 'file')}"
    if not only_edits:
        return f"{share} made"
    return f"{share} changed since it was added" + (", perhaps by other work" if any(evidence.values()) else "")


@once_per_plan
def why_finished(plan: ProjectPlan) -> str | None:
    """What in its own words, or its place, says that the plan is finished; None if nothing does."""
    name = "" if is_outside(plan.name) else plan.name
    if name and any(lanes := lanes_of(plan)):  # the tool keeps its record up, and nobody the text
        return "Spec Kitty's record says so" if LAST_LANES.issuperset(lanes) else None
    if plan.status is TaskState.OPEN:
        return None
    if folder := finished_folder(name):
        return f"it is under {folder}/"
    if plan.status is TaskState.DONE:
        return "its status says so"
    if name and (summary := summary_beside(plan)):
        return f"{summary} is beside it"
    states = progress_of_feature(plan)
    return "all its tasks are done" if states and TaskState.OPEN not in states else None


def progress_of_feature(plan: ProjectPlan) -> list[TaskState]:
    """The state of each piece of work, with those of the tasks.md or plan.json that the plan goes by."""
    if is_outside(plan.name) or not shares_tasks(plan.name):
        return plan.progress
    tasks, sidecar = (posixpath.join(posixpath.dirname(plan.name), name) for name in ("tasks.md", "plan.json"))
    task_list = plan.other(tasks)
    return [*plan.progress, *(task_list.progress if task_list else ()), *_stories(plan, sidecar)]


def _stories(plan: ProjectPlan, name: str) -> list[TaskState]:
    if not (content := plan.content_beside(name)):
        return []
    from plan_gates.documents.json_document import InvalidJson
    from plan_gates.plan.shield.sidecar import Sidecar

    try:
        stories = plan.workspace.source(name, content).parsed(Sidecar).stories
    except (InvalidJson, Unreadable):  # check-plan-json reports it; the plan stays open
        return [TaskState.OPEN]
    return [TaskState.DONE if story.get("status") == "done" else TaskState.OPEN for _, story in stories]
