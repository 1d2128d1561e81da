"""Tells what has become of a plan: the one answer to "is this plan over?".

A plan is *finished* if its own words or its place say so, and *built* if its work shows so, by the table in built.py.
In either case it is *over*.
"""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import cached_property

from plan_gates.core.locations import is_outside
from plan_gates.core.text import counted
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.conventions.names import finished_folder
from plan_gates.plan.conventions.spec_kitty import LAST_LANES
from plan_gates.plan.task import TaskState
from plan_gates.project.built import why_built
from plan_gates.project.feature import progress_of_feature
from plan_gates.project.plan import ProjectPlan, once_per_plan
from plan_gates.project.records import lanes_of, summary_beside
from plan_gates.project.work import Past, Work

# A plan is stale once this many of the files that it needs have gone, and this share of them.
_FEWEST_LACKING_FILES = 2
_LACKING_SHARE = 1 / 5


class Stage(Enum):
    UNKNOWN = "unknown"
    OPEN = "open"
    UNDER_WAY = "under_way"
    BUILT = "built"
    STALE = "stale"
    FINISHED = "finished"


class PlanState(Work):
    """Adds the conclusions to the measures of a plan's work: its stage, and the reasons for that stage."""

    @property
    def is_over(self) -> bool:
        return bool(why_finished(self.plan) or self._why_built)

    @cached_property
    def stage(self) -> Stage:
        if why_finished(self.plan):
            return Stage.FINISHED
        if self._why_built:
            return Stage.BUILT
        if self.past and self.lacks_its_files:  # Without history, the absent files may never have existed.
            return Stage.STALE
        if any(self.evidence.values()) or self.ticks or self.plan.is_in_progress:
            return Stage.UNDER_WAY
        if self.files or self.tasks:
            return Stage.OPEN
        return Stage.UNKNOWN

    @property
    def reasons(self) -> list[str]:
        """The reasons for the stage, as `plan-gates status` shows them. There is always at least one."""
        if finished := why_finished(self.plan):
            return [finished]
        reasons = []
        if self.tasks:
            reasons.append(f"{self.ticks} of {counted(len(self.tasks), 'task')} ticked")
        if self.evidence:
            reasons.append(self.evidence_in_words())
        conclusion = self._conclusion()
        if conclusion and conclusion not in reasons:
            reasons.append(conclusion)
        if reasons:
            return reasons
        if self.files:
            return ["nothing shows that it was begun"]
        return ["it names no file, and has no task"]

    def _conclusion(self) -> str | None:
        """Return why the plan is built, stale or in progress, or None if it is none of these."""
        if self._why_built:
            return self._why_built
        if self.stage is Stage.STALE:
            return f"{len(self.gone)} of the {len(self.needed)} files that it needs have gone"
        if self.plan.is_in_progress:
            return "its status says that it is in progress"
        return None

    @cached_property
    def _why_built(self) -> str | None:
        return why_built(self)

    @property
    def lacks_its_files(self) -> bool:
        """Whether many of the files that the plan edits or reads are absent.

        With history, only those count that have gone since the plan was added.
        """
        lacking = self.gone if self.past else [path for path in self.needed if not self.holds(path)]
        if len(lacking) < _FEWEST_LACKING_FILES:
            return False
        return len(lacking) / len(self.needed) >= _LACKING_SHARE


def state_of(plan: ProjectPlan, past: Past | None = None, holds: Callable[[str], bool] | None = None) -> PlanState:
    """Return the plan's state. `holds` tells whether a file is there, and by default asks the snapshot.

    The gates give no `past`, so that a shallow clone gives the same verdict as a full one.
    """
    return PlanState(plan, past, holds or plan.facts.snapshot.has_file)


@once_per_plan
def current_state(plan: ProjectPlan) -> PlanState:
    """Return the plan's state as the gates see it: by the snapshot, without history."""
    return state_of(plan)


@once_per_plan
def why_finished(plan: ProjectPlan) -> str | None:
    """Return what says that the plan is finished: its words, its place or its tool's record. None if nothing does."""
    is_inside = not is_outside(plan.name)
    if is_inside:
        lanes = lanes_of(plan)
        if any(lanes):  # Spec Kitty updates its record but not the plan's text, so the record alone decides.
            return "Spec Kitty's record says so" if LAST_LANES.issuperset(lanes) else None
    if plan.status is TaskState.OPEN:  # A status such as "Draft" outweighs the plan's folder and its ticks.
        return None
    if is_inside and (folder := finished_folder(plan.name)):
        return f"it is under {folder}/"
    if plan.status is TaskState.DONE:
        return "its status says so"
    if is_inside and (summary := summary_beside(plan)):
        return f"{summary} is beside it"
    states = progress_of_feature(plan)
    if states and TaskState.OPEN not in states:
        return "all its tasks are done"
    return None


def is_left_from_past_work(plan: ProjectPlan, claims: Sequence[PathClaim]) -> bool:
    """Whether a committed version of the plan named the path of these claims, and that version is over."""
    return any(current_state(version).is_over for version in versions_that_named(plan, claims))


def versions_that_named(plan: ProjectPlan, claims: Sequence[PathClaim]) -> list[ProjectPlan]:
    """Return the committed versions of the plan that named the path of these claims.

    An older plan that was merely kept under the same file name is left out.
    """
    return [version for version in plan.versions_naming(claims) if not _is_written_over(plan, version)]


def _is_written_over(plan: ProjectPlan, version: ProjectPlan) -> bool:
    """Whether the plan is new work that replaces a version which was over. Many projects reuse one PLAN.md."""
    is_open_again = current_state(version).is_over and not current_state(plan).is_over
    return is_open_again and plan.is_mostly_rewritten_from(version)
