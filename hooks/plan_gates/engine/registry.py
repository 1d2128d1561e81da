"""The gates. Each is loaded only when it runs."""

from importlib import import_module
from itertools import chain
from typing import NamedTuple

from plan_gates.core.findings import ENGINE_RULES, UNREADABLE, Rule
from plan_gates.core.locations import LEAK_PATTERN, PLAN_PATTERN, SHIELD_PATTERN
from plan_gates.gates.contract import Check


class Gate(NamedTuple):
    name: str  # the script, and the hook's id
    module: str  # has `check`; the `rules` module beside it has `RULES`
    pattern: str

    def load(self) -> Check:
        check: Check = import_module(f"plan_gates.gates.{self.module}").check
        return check

    def rules(self) -> tuple[Rule, ...]:
        rules: tuple[Rule, ...] = import_module(f"plan_gates.gates.{self.module.partition('.')[0]}.rules").RULES
        return rules


SAFETY = Gate("check-plan-safety", "leaks.gate", LEAK_PATTERN)
PATHS = Gate("check-plan-paths", "paths.gate", PLAN_PATTERN)
MOVES = Gate("check-plan-moves", "paths.moves", PLAN_PATTERN)
SIDECAR = Gate("check-plan-json", "sidecar.gate", SHIELD_PATTERN)
TRD = Gate("check-plan-trd", "trd.gate", SHIELD_PATTERN)
LLD = Gate("check-plan-lld", "lld.gate", SHIELD_PATTERN)

# MOVES judges a commit, not the files that it is given, so a project opts in to it.
FILE_GATES = (SAFETY, PATHS, SIDECAR, TRD, LLD)
GATES = (*FILE_GATES, MOVES)


def all_rules() -> dict[str, Rule]:
    return {rule.kind: rule for gate in FILE_GATES for rule in gate.rules()} | {
        rule.kind: rule for rule in ENGINE_RULES
    }


def configurable_kinds() -> list[str]:
    return [kind for kind in all_rules() if kind != UNREADABLE.kind]


def find_rule(kind: str) -> Rule | None:
    """`-` and `_` are alike. Gates are loaded only until it is found."""
    rules = chain(ENGINE_RULES, (rule for gate in FILE_GATES for rule in gate.rules()))
    return next((rule for rule in rules if rule.kind.replace("-", "_") == kind.replace("-", "_")), None)
