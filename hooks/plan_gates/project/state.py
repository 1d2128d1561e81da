"""Tells what has become of a plan: the one answer to "is this plan over?"."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import cached_property
from typing import Protocol

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_markdown, is_outside, is_test
from plan_gates.core.text import counted
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.conventions.names import PLAN_PATTERN, finished_folder, is_feature_file, shares_tasks
from plan_gates.plan.conventions.spec_kitty import LAST_LANES
from plan_gates.plan.remaining import code_names, open_criteria, steps_that_build
from plan_gates.plan.task import TaskState
from plan_gates.project.files import PlannedFile, Role, planned_files, strongest
from plan_gates.project.plan import ProjectPlan, once_per_plan
from plan_gates.project.records import lanes_of, summary_beside

_FEATURE_PLANS = ("tasks.md", "plan.md", "design.md", "proposal.md")
_WRITTEN = (Role.CREATE, Role.WRITE, Role.EDIT)
_FEWEST_NAMES = 3
_FEWEST_ABSENT_NAMES = 2  # A lone name in a code span is often an example, or one that the work spelt otherwise.
_FEWEST_LATE_FILES = 2


class Stage(Enum):
    UNKNOWN = "unknown"
    OPEN = "open"
    UNDER_WAY = "under_way"
    BUILT = "built"
    STALE = "stale"
    FINISHED = "finished"


class Past(Protocol):
    """What history tells of the files, counted from the commit that added the plan."""

    @property
    def is_idle(self) -> bool:
        """Whether the repository has gone on for weeks since the plan was last edited."""

    def was_there_before(self, path: str) -> bool | None:
        """None if it came with the plan in the repository's first commit, so that nothing tells."""

    def changed_with_the_plan(self, path: str) -> bool: ...

    def was_added_after_last_edit(self, path: str) -> bool: ...

    def changed_soon(self, path: str) -> bool: ...

    def has_gone_since(self, path: str) -> bool: ...

    def was_reverted(self, path: str) -> bool: ...

    def arrivals(self, names: set[str], paths: Iterable[str]) -> list[bool]:
        """Whether the files now have each of the names that they lacked before."""


class PlanState:
    """The state of a plan's whole feature. Each sign is read when it is first needed, since a gate needs few."""

    def __init__(self, plan: ProjectPlan, past: Past | None, holds: Callable[[str], bool]) -> None:
        self._plan = plan
        self._past = past
        self._holds = holds

    @property
    def is_over(self) -> bool:
        return bool(why_finished(self._plan) or self._why_built)

    @cached_property
    def stage(self) -> Stage:
        if self.is_over:
            return Stage.FINISHED if why_finished(self._plan) else Stage.BUILT
        if self._past and self.lacks_its_files:
            return Stage.STALE
        if any(self.evidence.values()) or self._ticked or self._plan.is_in_progress:
            return Stage.UNDER_WAY
        return Stage.OPEN if self.files or self.tasks else Stage.UNKNOWN

    @property
    def reasons(self) -> list[str]:
        if finished := why_finished(self._plan):
            return [finished]
        reasons = [f"{self._ticked} of {counted(len(self.tasks), 'task')} ticked"] if self.tasks else []
        reasons += [self._evidence_in_words] if self.evidence else []
        if self._why_built:
            reasons += [self._why_built] if self._why_built not in reasons else []
        elif self.stage is Stage.STALE:
            reasons.append(f"{len(self.gone)} of the {len(self._needed)} files that it needs have gone")
        elif self._plan.is_in_progress:
            reasons.append("its status says that it is in progress")
        return reasons or ["nothing shows that it was begun" if self.files else "it names no file, and has no task"]

    @cached_property
    def _why_built(self) -> str | None:
        """While its author keeps a plan up, its status and its boxes are believed. Later the code tells more."""
        is_idle = bool(self._past and self._past.is_idle)
        if self._plan.is_in_progress and not is_idle:
            return None
        if not self._ticked:
            return self._shown_by_the_code
        if self._plan.status is TaskState.OPEN and not is_idle:
            return None
        if self._is_half_ticked and not self._steps_left:
            made = [is_made for path, is_made in self._made.items() if not is_test(path)]  # A step may have no box.
            return None if len(made) >= 2 and not any(made) else "no step that writes code is left"
        if self._work_outran_the_ticks:
            return "its ticks stopped, but all its files were written"
        if not is_idle or any(not self.evidence.get(path, True) for path in self._files_left):
            return None
        is_nearly_ticked = 5 * self._ticked >= 4 * len(self.tasks)
        return "it has lain nearly finished for weeks" if is_nearly_ticked else self._shown_by_the_code

    @property
    def _is_half_ticked(self) -> bool:
        """Whether half of its boxes are ticked, and two or more. Open criteria of success do not count."""
        criteria = sum(len(open_criteria(document)) for document in self._documents)
        return self._ticked >= 2 and self._ticked >= (len(self.tasks) - criteria) / 2

    @property
    def _work_outran_the_ticks(self) -> bool:
        """Whether new files went on arriving after the plan's last edit, until all its files were written."""
        past = self._past
        if past is None:
            return False
        late_files = [path for path in self._made if past.was_added_after_last_edit(path)]
        if len(late_files) < _FEWEST_LATE_FILES or not all(self._made.values()):
            return False
        edited = (each.path for each in self.files if each.role in _WRITTEN and not self._is_new(each))
        return all(map(past.changed_soon, edited))

    @cached_property
    def _arrivals(self) -> list[bool]:
        """For each name that the plan would add to its files, whether they have it now. Only history tells."""
        if self._past is None:
            return []
        names = {name for document in self._documents for name in code_names(document)}
        return self._past.arrivals(names, (each.path for each in self.files))

    @property
    def lacks_every_new_name(self) -> bool:
        """Whether the plan would add names to its files, and none of them has arrived."""
        return bool(self._arrivals) and not any(self._arrivals)

    @property
    def _shown_by_the_code(self) -> str | None:
        past, shown = self._past, list(self.evidence.values())
        if self.counts_new_files and _are_most(shown, at_least=2):
            return self._evidence_in_words
        # Other work changes the same files all the time, so nothing makes up for new files that are mostly absent.
        if past is None or 2 * sum(self._made.values()) < len(self._made):
            return None
        if self._came_with_its_work(past):
            return "it was committed along with its work"
        arrivals = self._arrivals
        if _are_most(arrivals, at_least=_FEWEST_NAMES):
            return f"{sum(arrivals)} of its {len(arrivals)} new names are in the code"
        # Other work may have changed its files. A file that was made shows more.
        if self.lacks_every_new_name and len(arrivals) >= _FEWEST_ABSENT_NAMES and not self._made:
            return None
        is_enough = _are_most(shown, at_least=1 if self._made and past.is_idle else 2)
        return self._evidence_in_words if is_enough else None

    def _came_with_its_work(self, past: Past) -> bool:
        """Where it names no file to write, all its files count. One document may be an index that lists the plan."""
        paths = list(self.evidence) or [each.path for each in self.files if self._holds(each.path)]
        changed = [past.changed_with_the_plan(path) for path in paths]
        is_code = bool(self.evidence) and not any(map(is_markdown, paths))
        return _are_most(changed, at_least=1 if is_code else 2)

    @cached_property
    def _documents(self) -> list[ProjectPlan]:
        return feature_of(self._plan)

    @cached_property
    def tasks(self) -> Sequence[TaskState]:
        return progress_of_feature(self._plan)

    @property
    def _ticked(self) -> int:
        return self.tasks.count(TaskState.DONE)

    @property
    def _steps_left(self) -> bool:
        """A to-do in front matter, or a story in plan.json, is always such a step."""
        boxes = sum(task.state is TaskState.OPEN for document in self._documents for task in document.tasks)
        return self.tasks.count(TaskState.OPEN) > boxes or any(any(steps_that_build(each)) for each in self._documents)

    @property
    def _files_left(self) -> set[str]:
        """The files that those steps name."""
        steps = ((document, step) for document in self._documents for step in steps_that_build(document))
        return {plan.resolver.resolve(claim).path for plan, step in steps for claim in plan.claims_of(step)}

    @cached_property
    def files(self) -> list[PlannedFile]:
        return _files_of(self._documents)

    @cached_property
    def _made(self) -> dict[str, bool]:
        """Whether each new file was made. Once there is code, an absent test has mostly been written elsewhere."""
        made = {each.path: self._was_made(each.path) for each in self.files if self._is_new(each)}
        has_code = any(is_made and not is_test(path) for path, is_made in made.items())
        return {path: is_made for path, is_made in made.items() if is_made or not (has_code and is_test(path))}

    def _is_new(self, file: PlannedFile) -> bool:
        """Where history does not tell, the plan's word counts."""
        if file.role not in (Role.CREATE, Role.WRITE):
            return False
        was_there = self._past.was_there_before(file.path) if self._past else None
        return file.role is Role.CREATE if was_there is None else not was_there

    def _was_made(self, path: str) -> bool:
        """A file that later work has moved or replaced was made all the same."""
        past = self._past
        return self._holds(path) or bool(past and past.has_gone_since(path) and not past.was_reverted(path))

    @cached_property
    def evidence(self) -> dict[str, bool]:
        """The files that show whether it was carried out, and whether each does. Only history tells of an edit."""
        if self._past is None or len(self._made) >= 2:
            return self._made
        return {path: self._past.changed_soon(path) for path, role in self.files if role in _WRITTEN} | self._made

    @property
    def counts_new_files(self) -> bool:
        """Whether the evidence is all files to be made, which is stronger than files that have changed."""
        return len(self.evidence) == len(self._made)

    @property
    def _evidence_in_words(self) -> str:
        share = f"{sum(self.evidence.values())} of {counted(len(self.evidence), 'file')}"
        return f"{share} made" if self.counts_new_files else f"{share} changed soon after it was added"

    @property
    def _needed(self) -> list[str]:
        return [each.path for each in self.files if each.role in (Role.EDIT, Role.READ)]

    @cached_property
    def gone(self) -> list[str]:
        past = self._past
        return [path for path in self._needed if past and not self._holds(path) and past.has_gone_since(path)]

    @property
    def lacks_its_files(self) -> bool:
        """With history, it is stale. Without, the files may as well be invented, so that excuses no absent one."""
        lacking = self.gone if self._past else [path for path in self._needed if not self._holds(path)]
        return len(lacking) >= 2 and 5 * len(lacking) >= len(self._needed)


def _are_most(signs: Sequence[bool], at_least: int) -> bool:
    return sum(signs) >= at_least and 3 * sum(signs) >= 2 * len(signs)


def state_of(plan: ProjectPlan, past: Past | None = None, holds: Callable[[str], bool] | None = None) -> PlanState:
    """The gates give no `past`, so that every clone gives one verdict. `holds` tells whether a file is there."""
    return PlanState(plan, past, holds or plan.facts.snapshot.has_file)


@once_per_plan
def current_state(plan: ProjectPlan) -> PlanState:
    return state_of(plan)


def is_left_from_past_work(plan: ProjectPlan, claims: Sequence[PathClaim]) -> bool:
    """Whether the plan named the path before this commit, in a version that is over. The code has moved on since."""
    return any(current_state(version).is_over for version in versions_that_named(plan, claims))


def versions_that_named(plan: ProjectPlan, claims: Sequence[PathClaim]) -> list[ProjectPlan]:
    """Return the committed versions of the plan that named the path, but not another plan that had its file before."""
    return [version for version in plan.versions_naming(claims) if not _has_taken_the_place_of(version, plan)]


def _has_taken_the_place_of(version: ProjectPlan, plan: ProjectPlan) -> bool:
    """Whether the plan is new work, written over a plan that was over. Many projects reuse one PLAN.md."""
    is_open_again = current_state(version).is_over and not current_state(plan).is_over
    return is_open_again and plan.is_mostly_rewritten_from(version)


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
        stories_done = plan.workspace.source(name, content).parsed(Sidecar).stories_done
    except (InvalidJson, Unreadable):  # check-plan-json reports it; the plan stays open
        return [TaskState.OPEN]
    return [TaskState.DONE if is_done else TaskState.OPEN for is_done in stories_done]
