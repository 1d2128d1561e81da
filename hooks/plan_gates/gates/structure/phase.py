"""A GSD phase's plans, and which of them each one waits for."""

import re
from functools import partial

from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.conventions.gsd import PhasePlan
from plan_gates.plan.conventions.gsd_names import (
    Numbers,
    PlanId,
    dependency_id,
    ids_of,
    is_phase_plan,
    phase_of,
    stem_of,
)
from plan_gates.plan.conventions.names import is_summary
from plan_gates.plan.outline import Label


class Phase:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        names = sorted(filter(is_phase_plan, _files_of(unit, unit.path)), key=_in_order)
        reader = partial(PhasePlan, phase=phase_of(unit.path, names))
        written = [plan for name in names if (plan := unit.read(name, reader))]
        self.plans = [plan for plan in written if not plan.is_superseded]  # those that GSD runs
        self._by_stem = {stem_of(plan.name).lower(): plan for plan in written}
        self._by_id: dict[PlanId | None, list[PhasePlan]] = {}
        for plan in written:
            self._by_id.setdefault(plan.id, []).append(plan)

    def meant_by(self, plan: PhasePlan, dependency: Label) -> PhasePlan | None:
        """Return the plan of this phase that a dependency names, unless it could be either of two."""
        if named := self._by_stem.get(stem_of(dependency.text).lower()):
            return named
        needed = dependency_id(dependency.text, plan.phase)
        namesakes = self._by_id.get(needed, []) if needed else []
        candidates = [each for each in namesakes if not each.is_superseded] or namesakes
        return candidates[0] if len(candidates) == 1 else None

    def needs(self, plan: PhasePlan) -> dict[PhasePlan, Label]:
        """Return each plan that this one waits for, with its entry in `depends_on`. Superseded plans are left out."""
        meant = ((self.meant_by(plan, label), label) for label in plan.dependencies)
        return {other: label for other, label in meant if other and not other.is_superseded}

    def lacks(self, needed: PlanId) -> bool:
        """Whether the id's phase is there, and has neither that plan nor its summary."""
        folder = self._unit.path.rpartition("/")[0]
        phases, ids = self._unit.shared(folder, partial(_all_phases, self._unit, folder))
        return needed.phase in phases and needed not in ids and needed not in self._by_id


def _files_of(unit: Unit, folder: str) -> list[str]:
    names = unit.names_in(folder)
    return [*names, *unit.names_in(f"{folder}/plans")] if f"{folder}/plans" in names else names


def _in_order(name: str) -> str:
    """Return a sort key with padded numbers, so that plan 2 comes before plan 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name)


def _all_phases(unit: Unit, folder: str) -> tuple[set[Numbers], set[PlanId | None]]:
    """Return the numbers of the phases in the folder, and the id of every plan that is there or has run."""
    files = {each: _files_of(unit, each) for each in unit.names_in(folder)}
    work = (name for names in files.values() for name in names if is_phase_plan(name) or is_summary(name))
    return {phase_of(each, names) for each, names in files.items()}, ids_of(work)
