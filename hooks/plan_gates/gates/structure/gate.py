"""check-plan-structure"""

from collections.abc import Iterator, Sequence
from functools import partial
from importlib import import_module

from plan_gates.core.findings import Finding, Rule
from plan_gates.gates.contract import Context, Job, Outcome
from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.conventions.structured import unit_of

# For each layout, the module in rules/ and the function that checks it. An ordinary plan loads only the first.
_CHECKS = {
    "plain": ("duplicates", "check_plain_plan"),
    "change": ("deltas", "check_change"),
    "main_spec": ("specs", "check_main_spec"),
    "spec_kit": ("spec_kit", "check_feature"),
    "kiro": ("kiro", "check_feature"),
    "gsd": ("gsd", "check_phase"),
}
_PACKAGE = "plan_gates.gates.structure.rules"


def __getattr__(name: str) -> tuple[Rule, ...]:
    """`RULES` needs every convention's module, so it is gathered only when something asks for it."""
    if name != "RULES":
        raise AttributeError(name)
    return tuple(each.rule for module, _ in _CHECKS.values() for each in import_module(f"{_PACKAGE}.{module}").CHECKS)


def jobs(context: Context, names: Sequence[str]) -> Iterator[Job]:
    units: dict[tuple[str, str], list[str]] = {}
    for name in names:
        units.setdefault(unit_of(name), []).append(name)
    named = frozenset(names)
    for (layout, path), given in units.items():
        yield Job(path, partial(_check, context, layout, path, given, named))


def _check(context: Context, layout: str, path: str, given: list[str], named: frozenset[str]) -> Iterator[Outcome]:
    unit = Unit(context, path, given, named)
    findings: list[Finding] = []
    if layout in _CHECKS:
        module, function = _CHECKS[layout]
        findings += getattr(import_module(f"{_PACKAGE}.{module}"), function)(unit)
    skipped = None if layout in _CHECKS else "archived, so its structure no longer matters"
    yield Outcome(given[0], [*findings, *unit.refusals.values()], skipped)
    for name in given[1:]:
        yield Outcome(name, [unit.refusals[name]] if name in unit.refusals else [], skipped)
