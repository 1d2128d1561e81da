"""The plans that a GSD plan waits for, by its `depends_on`."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from plan_gates.core.errors import Unreadable
from plan_gates.plan.claim import Syntax
from plan_gates.plan.conventions.gsd_names import (
    Numbers,
    PlanId,
    dependency_id,
    folder_of,
    id_in,
    ids_of,
    is_phase_plan,
    phase_of,
)
from plan_gates.plan.cue import Action
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.state import why_finished

if TYPE_CHECKING:
    from plan_gates.plan.conventions.gsd import PhasePlan


class _Dependency(NamedTuple):
    plan: ProjectPlan
    files: frozenset[str]  # those that it lists as written


class Dependencies:
    """Answers for one plan. A plan of another convention depends on none."""

    def __init__(self, plan: ProjectPlan) -> None:
        self._plan = plan

    @cached_property
    def is_one_absent(self) -> bool:
        """Whether `depends_on` names a plan that is not there yet. GSD commits a phase's plans one by one."""
        needed = _needed_by(self._read(self._plan))
        if not needed:
            return False
        existing = ids_of(self._names)
        return any(plan_id not in existing for plan_id in needed)

    def writer_of(self, path: str) -> str | None:
        """Return the name of a plan that is still to run before this one, and that writes the file anew."""
        for dependency in self._still_to_run:
            if path in dependency.files and not _relies_on(dependency.plan, path):
                return dependency.plan.name
        return None

    @cached_property
    def _still_to_run(self) -> list[_Dependency]:
        """The unfinished plans that this one depends on, directly or through another."""
        found = []
        seen = {self._plan.name}
        waiting = _needed_by(self._read(self._plan))
        while waiting:
            name = self._plans_by_id.get(waiting.pop())
            if name is None or name in seen:
                continue
            seen.add(name)
            plan = self._plan.other(name)
            if plan is None or why_finished(plan):
                continue
            if phase_plan := self._read(plan):
                found.append(_Dependency(plan, frozenset(phase_plan.files)))
                waiting += _needed_by(phase_plan)
        return found

    @cached_property
    def _names(self) -> list[str]:
        """The tracked files that may be GSD's plans or summaries."""
        return [name for name in self._plan.snapshot.files if "PLAN" in name or "SUMMARY" in name]

    @cached_property
    def _plans_by_id(self) -> dict[PlanId | None, str]:
        """The plans of this phase, and of the phases beside it. Another workstream uses the same numbers."""
        folder_of_all_phases = folder_of(self._plan.name).rpartition("/")[0]
        names = [name for name in self._names if is_phase_plan(name) and name.startswith(f"{folder_of_all_phases}/")]
        folders = {folder_of(name) for name in names}
        phase_by_folder = {folder: self._phase_in(folder) for folder in folders}
        return {id_in(name, phase_by_folder[folder_of(name)]): name for name in names}

    def _phase_in(self, folder: str) -> Numbers:
        """Return the number of the phase that the folder holds."""
        return phase_of(folder, (name for name in self._names if folder_of(name) == folder))

    def _read(self, plan: ProjectPlan) -> "PhasePlan | None":
        """Return the plan's dependencies and files; None if it is no GSD plan, or they cannot be read."""
        if all(field.key != "depends_on" for field in plan.document.fields):
            return None
        from plan_gates.plan.conventions.gsd import PhasePlan

        try:
            phase_plan = PhasePlan(plan.source, self._phase_in(folder_of(plan.name)))
        except Unreadable:  # the structure gate reports it
            return None
        is_named_as_a_plan = "PLAN" in phase_plan.name  # 01-02-PLAN.md, but not 01-02-SUMMARY.md
        if phase_plan.id and is_named_as_a_plan:
            return phase_plan
        return None


def _needed_by(phase_plan: "PhasePlan | None") -> list[PlanId]:
    """Return the ids in a plan's `depends_on`, less any that cannot be read."""
    if phase_plan is None:
        return []
    return list(filter(None, (dependency_id(each.text, phase_plan.phase) for each in phase_plan.dependencies)))


def _relies_on(plan: ProjectPlan, path: str) -> bool:
    """Whether the plan takes the file to be there already. GSD lists edited files together with new ones.

    A command does not count, since a task's commands verify the file after it is written.
    """
    said = plan.declarations.of(path)
    return any(each.cue.action is Action.USE and each.claim.syntax is not Syntax.COMMAND for each in said)
