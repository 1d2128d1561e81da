"""A GSD phase."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Example, Problem, Rule
from plan_gates.gates.structure.problems import listed, problem_at
from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.conventions.gsd import PhasePlan, PlanId, id_of_file, phase_of


class _Phase(NamedTuple):
    unit: Unit
    plans: list[PhasePlan]  # in order


def _example(second: str) -> Example:
    plans = {"02": second, "01": "wave: 1\nfiles_modified: [src/cart.py]"}
    return Example(
        {f".planning/phases/01-cart/01-{plan}-PLAN.md": f"---\n{text}\n---\n" for plan, text in plans.items()}
    )


WAVE_ORDER = Rule(
    "wave_order",
    Severity.MEDIUM,
    "A GSD plan depends on a plan of the same wave, or of a later one.",
    "It would start before what it needs is done. Every cycle has such a plan.",
    failing=_example("wave: 1\ndepends_on: [01-01]"),
    passing=_example("wave: 2\ndepends_on: [01-01]"),
)


def wave_order(phase: _Phase) -> Iterator[Problem]:
    waves = {plan.id: plan.wave for plan in phase.plans if plan.wave is not None}
    for plan in phase.plans:
        late = [each for each in plan.dependencies if plan.wave is not None and waves.get(each, -1) >= plan.wave]
        if plan.id in late:
            yield problem_at(
                WAVE_ORDER, plan.dependencies[plan.id], "This plan depends on itself.", "Take it out of `depends_on`."
            )
        elif late:
            labels, last = [plan.dependencies[each] for each in late], max(waves[each] for each in late)
            names = listed([label.text for label in labels])
            message = f"This plan is in wave {plan.wave}, but depends on {names}, not done until wave {last} ends."
            yield problem_at(
                WAVE_ORDER, labels[0], message, f"Move it to wave {last + 1} or later, or drop the dependency."
            )


WAVE_SAME_FILE = Rule(
    "wave_same_file",
    Severity.WARN,
    "Two GSD plans of one wave modify one file.",
    "They cannot safely run together, so the wave is run one plan at a time.",
    failing=_example("wave: 1\nfiles_modified: [src/cart.py]"),
    passing=_example("wave: 2\nfiles_modified: [src/cart.py]"),
)


def wave_same_file(phase: _Phase) -> Iterator[Problem]:
    owners: dict[tuple[int, str], PhasePlan] = {}
    for plan in phase.plans:
        for path in plan.files:
            if plan.wave is not None and (first := owners.setdefault((plan.wave, path), plan)) is not plan:
                message = f"{first.source.name.rpartition('/')[2]} also modifies `{path}` in wave {plan.wave}."
                fix = "Move one of the two plans to a later wave, or leave the file to one of them."
                yield problem_at(WAVE_SAME_FILE, plan.at("files_modified", path), message, fix)


TASK_DEPENDENCY_UNKNOWN = Rule(
    "task_dependency_unknown",
    Severity.WARN,
    "A GSD plan depends on a plan that has neither a PLAN nor a SUMMARY in its phase.",
    "Nothing makes this plan wait for the work that was meant.",
    failing=_example("wave: 2\ndepends_on: [01-03]"),
    passing=_example("wave: 2\ndepends_on: [01-01]"),
)


def dependency_unknown(phase: _Phase) -> Iterator[Problem]:
    folder = phase.unit.path.rpartition("/")[0]
    numbers, ids = phase.unit.shared(folder, partial(_all_phases, phase.unit, folder))
    own = {plan.id for plan in phase.plans}
    for plan in phase.plans:
        for needed, label in plan.dependencies.items():
            if needed.phase in numbers and needed not in ids and needed not in own:
                message = f"This plan depends on `{label.text}`, but phase {needed.phase} has no such PLAN or SUMMARY."
                yield problem_at(
                    TASK_DEPENDENCY_UNKNOWN, label, message, "Correct the id, or add that plan to the commit."
                )


def _all_phases(unit: Unit, folder: str) -> tuple[set[str], set[PlanId | None]]:
    """Their numbers, and every plan that is there or has run."""
    phases = unit.names_in(folder)
    files = (name for phase in phases for name in unit.names_in(phase))
    return set(map(phase_of, phases)), {id_of_file(name, "PLAN|SUMMARY") for name in files}


FRONT_MATTER_INVALID = Rule(
    "front_matter_invalid",
    Severity.WARN,
    "A GSD plan's front matter is not valid YAML, or has a value of the wrong kind.",
    "A tool may misread it. If `wave`, `depends_on` or `files_modified` cannot be parsed, the plan is `unreadable`.",
    failing=_example("wave: 2\ngoal: Carts: keep them"),
    passing=_example('wave: 2\ngoal: "Carts: keep them"'),
)


def front_matter_invalid(phase: _Phase) -> Iterator[Problem]:
    for plan in phase.plans:
        for label, cause in plan.faults:
            fix = "Correct the value. Text with a colon, a quote or a backslash in it is safe in single quotes."
            yield problem_at(FRONT_MATTER_INVALID, label, f"The front matter has a fault: {cause}.", fix)


RULES = (WAVE_ORDER, WAVE_SAME_FILE, TASK_DEPENDENCY_UNKNOWN, FRONT_MATTER_INVALID)


def check_phase(unit: Unit) -> Iterator[Problem]:
    ids = {name: plan_id for name in unit.names_in(unit.path) if (plan_id := id_of_file(name))}
    in_order = sorted(ids, key=lambda name: re.sub(r"\d+", lambda number: number[0].zfill(9), name))
    plans = [plan for name in in_order if (plan := unit.read(name, partial(PhasePlan, plan_id=ids[name])))]
    for check in (wave_order, wave_same_file, dependency_unknown, front_matter_invalid):
        yield from check(_Phase(unit, plans))
