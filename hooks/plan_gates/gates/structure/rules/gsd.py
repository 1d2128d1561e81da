"""Checks a GSD phase: a folder of plans that are run in numbered waves, the plans of one wave at the same time.

Each plan's front matter has its `wave`, the plans that it `depends_on`, and its `files_modified`.
"""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Example, Problem, Rule
from plan_gates.gates.structure.phase import Phase
from plan_gates.gates.structure.problems import listed, problem_at
from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.conventions.gsd import PhasePlan
from plan_gates.plan.conventions.gsd_names import dependency_id


def _example(second: str) -> Example:
    """Return a phase of two plans, given the front matter of the second. The first is in wave 1."""
    plans = {"02": second, "01": "wave: 1\nfiles_modified: [src/cart.py]"}
    return Example(
        {f".planning/phases/01-cart/01-{plan}-PLAN.md": f"---\n{text}\n---\n" for plan, text in plans.items()}
    )


WAVE_ORDER = Rule(
    "wave_order",
    Severity.MEDIUM,
    "A GSD plan depends on a plan of the same wave, or of a later one, or plans depend on each other.",
    "It would start before what it needs is done.",
    failing=_example("wave: 1\ndepends_on: [01-01]"),
    passing=_example("wave: 2\ndepends_on: [01-01]"),
)


def wave_order(phase: Phase) -> Iterator[Problem]:
    """Report the plans that start too early or, if none does, a cycle. One cause thus gives one finding."""
    problems = [problem for plan in phase.plans for problem in _too_early(phase, plan)]
    yield from problems or _cycle(phase)


def _too_early(phase: Phase, plan: PhasePlan) -> Iterator[Problem]:
    """Report a plan that depends on itself, or on plans that are not done when its wave starts."""
    mentions = phase.needs(plan)  # each plan that it needs, with its entry in `depends_on`
    if plan in mentions:
        yield problem_at(WAVE_ORDER, mentions[plan], "This plan depends on itself.", "Take it out of `depends_on`.")
        return
    if plan.wave is None:
        return
    late_mentions, late_waves = [], []
    for needed, mention in mentions.items():
        if needed.wave is not None and needed.wave >= plan.wave:
            late_mentions.append(mention)
            late_waves.append(needed.wave)
    if late_mentions:
        names = listed([mention.text for mention in late_mentions])
        last = max(late_waves)
        message = f"This plan is in wave {plan.wave}, but depends on {names}, not done until wave {last} ends."
        fix = f"Move it to wave {last + 1} or later, or drop the dependency."
        yield problem_at(WAVE_ORDER, late_mentions[0], message, fix)


def _cycle(phase: Phase) -> Iterator[Problem]:
    try:
        TopologicalSorter({plan: phase.needs(plan) for plan in phase.plans}).prepare()
    except CycleError as error:
        cycle: list[PhasePlan] = error.args[1]  # each is needed by the next, and the last is the first again
        message = f"These plans wait for each other: {listed([plan.name for plan in cycle[1:]])}."
        needed, waiting = cycle[:2]
        mention = phase.needs(waiting)[needed]
        yield problem_at(WAVE_ORDER, mention, message, "Drop one of those dependencies.")


WAVE_SAME_FILE = Rule(
    "wave_same_file",
    Severity.WARN,
    "Two GSD plans of one wave modify one file.",
    "They cannot safely run together, so the wave is run one plan at a time.",
    failing=_example("wave: 1\nfiles_modified: [src/cart.py]"),
    passing=_example("wave: 2\nfiles_modified: [src/cart.py]"),
)


def wave_same_file(phase: Phase) -> Iterator[Problem]:
    owners: dict[tuple[int, str], PhasePlan] = {}
    for plan in phase.plans:
        if plan.wave is None:
            continue
        for path, label in plan.files.items():
            first = owners.setdefault((plan.wave, path), plan)
            if first is not plan:
                message = f"{first.name} also modifies `{path}` in wave {plan.wave}."
                fix = "Move one of the two plans to a later wave, or leave the file to one of them."
                yield problem_at(WAVE_SAME_FILE, label, message, fix)


TASK_DEPENDENCY_UNKNOWN = Rule(
    "task_dependency_unknown",
    Severity.WARN,
    "A GSD plan depends on a plan that its phase lacks, or a Spec Kit task on an id that tasks.md lacks.",
    "Nothing makes it wait for the work that was meant.",
    failing=_example("wave: 2\ndepends_on: [01-03]"),
    passing=_example("wave: 2\ndepends_on: [01-01]"),
)


def dependency_unknown(phase: Phase) -> Iterator[Problem]:
    """Report a dependency on a superseded plan of this phase, or on a plan that is absent, in whichever phase."""
    for plan in phase.plans:
        for label in plan.dependencies:
            plan_in_this_phase = phase.meant_by(plan, label)
            named_id = dependency_id(label.text, plan.phase)  # its phase and number, whether or not it exists
            if plan_in_this_phase and plan_in_this_phase.is_superseded:
                message = f"This plan depends on `{label.text}`, which is superseded and will not be run."
                yield problem_at(TASK_DEPENDENCY_UNKNOWN, label, message, "Name the plan that replaces it.")
            elif plan_in_this_phase is None and named_id and phase.lacks(named_id):
                phase_number = "-".join(named_id.phase)
                message = f"This plan depends on `{label.text}`, but phase {phase_number} has no such PLAN or SUMMARY."
                fix = "Correct the id, or add that plan to the commit."
                yield problem_at(TASK_DEPENDENCY_UNKNOWN, label, message, fix)


FRONT_MATTER_INVALID = Rule(
    "front_matter_invalid",
    Severity.WARN,
    "A GSD plan's front matter is not valid YAML, or has a value of the wrong kind.",
    "A tool may misread it. If `wave`, `depends_on` or `files_modified` cannot be parsed, the plan is `unreadable`.",
    failing=_example("wave: 2\ngoal: Carts: keep them"),
    passing=_example('wave: 2\ngoal: "Carts: keep them"'),
)


def front_matter_invalid(phase: Phase) -> Iterator[Problem]:
    for plan in phase.plans:
        for label, cause in plan.faults:
            fix = "Correct the value. Text with a colon, a quote or a backslash in it is safe in single quotes."
            yield problem_at(FRONT_MATTER_INVALID, label, f"The front matter has a fault: {cause}.", fix)


RULES = (WAVE_ORDER, WAVE_SAME_FILE, TASK_DEPENDENCY_UNKNOWN, FRONT_MATTER_INVALID)


def check_unit(unit: Unit) -> Iterator[Problem]:
    phase = Phase(unit)
    for check in (wave_order, wave_same_file, dependency_unknown, front_matter_invalid):
        yield from check(phase)
