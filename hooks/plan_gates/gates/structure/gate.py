"""check-plan-structure"""

from collections.abc import Iterator, Sequence
from functools import partial
from importlib import import_module
from types import ModuleType

from plan_gates.gates.contract import Context, Job, Outcome, Rule
from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.conventions.names import UnitKind, is_archived, unit_of

# The module of rules/ that has each `check_unit`. A project mostly has one convention, and need not load the others.
_MODULES = {
    UnitKind.PLAIN: "duplicates",
    UnitKind.CHANGE: "deltas",
    UnitKind.MAIN_SPEC: "specs",
    UnitKind.SPEC_KIT: "spec_kit",
    UnitKind.KIRO: "kiro",
    UnitKind.GSD: "gsd",
}


def _rules_for(kind: UnitKind) -> ModuleType:
    return import_module(f"plan_gates.gates.structure.rules.{_MODULES[kind]}")


def __getattr__(name: str) -> tuple[Rule, ...]:
    """Gather RULES only when it is asked for, since that loads them all."""
    if name != "RULES":
        raise AttributeError(name)
    return tuple(rule for kind in _MODULES for rule in _rules_for(kind).RULES)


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
    problems = [] if skipped else list(_rules_for(kind).check_unit(unit))
    for name in given:
        yield Outcome(name, problems if name == given[0] else (), skipped, unit.unreadable)
