"""check-plan-structure"""

from collections.abc import Iterator, Sequence
from functools import partial

from plan_gates.gates.contract import Context, Job, Outcome
from plan_gates.gates.structure.rules import deltas, duplicates, gsd, kiro, spec_kit, specs
from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.conventions.names import UnitKind, is_archived, unit_of

RULES = (*duplicates.RULES, *deltas.RULES, *specs.RULES, *spec_kit.RULES, *kiro.RULES, *gsd.RULES)
_CHECKS = {
    UnitKind.PLAIN: duplicates.check_plain_plan,
    UnitKind.CHANGE: deltas.check_change,
    UnitKind.MAIN_SPEC: specs.check_main_spec,
    UnitKind.SPEC_KIT: spec_kit.check_feature,
    UnitKind.KIRO: kiro.check_feature,
    UnitKind.GSD: gsd.check_phase,
}


def jobs(context: Context, names: Sequence[str]) -> Iterator[Job]:
    units: dict[tuple[UnitKind, str], list[str]] = {}
    for name in names:
        units.setdefault(unit_of(name), []).append(name)
    named = frozenset(names)
    for (kind, path), given in units.items():
        yield Job(path, partial(_check, context, kind, path, given, named))


def _check(context: Context, kind: UnitKind, path: str, given: list[str], named: frozenset[str]) -> Iterator[Outcome]:
    unit = Unit(context.workspace, path, given, named)
    skipped = "archived, so its structure no longer matters" if is_archived(given[0]) else None
    problems = [] if skipped else list(_CHECKS[kind](unit))
    for name in given:
        yield Outcome(name, problems if name == given[0] else (), skipped, unit.unreadable)
