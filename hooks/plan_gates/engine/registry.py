"""The gates. Each is loaded only when it runs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from importlib import import_module
from typing import NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.engine.rules import ENGINE_RULES, FACT_CONTRADICTED, UNREADABLE
from plan_gates.gates.contract import Context, Job, Rule
from plan_gates.plan.conventions.names import (
    DESIGN_PATTERN,
    LEAK_PATTERN,
    PLAN_PATTERN,
    SHIELD_PATTERN,
    SPEC_PATTERN,
    SUMMARY_PATTERN,
)
from plan_gates.repo.workspace import Workspace


class Reads(Enum):
    """Which files a gate takes from outside the usual places."""

    ANY_TEXT = "any text"
    PLANS = "plans"
    SHIELD = "Shield's files"


class Gate(NamedTuple):
    """One check: where its files lie, and which module under `gates/` holds its jobs and rules."""

    name: str  # the script, and the hook's id
    module: str
    places: tuple[str, ...]  # patterns, kept apart so that the gates share one compiled PLAN_PATTERN
    reads: Reads
    # Whether the gate finds for itself the committed plans that the commit's deletions may break.
    judges_deletions: bool = False

    def has_work(self, workspace: Workspace) -> bool:
        """Whether the gate has a reason to run. Raises UsageError.

        A gate that judges deletions has none if the commit removes no file, which spares the search for plans.
        """
        if self.judges_deletions and not workspace.is_git:
            raise UsageError("this is not a git repository, so there is no commit to judge.")
        return not self.judges_deletions or bool(workspace.change.moves)

    @property
    def pattern(self) -> str:
        return "|".join(self.places)

    def looks_at(self, name: str) -> bool:
        return any(re.search(place, name) for place in self.places)

    def jobs(self, context: Context, names: Sequence[str]) -> Iterable[Job]:
        jobs: Iterable[Job] = import_module(f"plan_gates.gates.{self.module}").jobs(context, names)
        return jobs

    def rules(self) -> tuple[Rule, ...]:
        rules: tuple[Rule, ...] = import_module(f"plan_gates.gates.{self.module}").RULES
        return rules


SAFETY = Gate("check-plan-safety", "leaks.gate", (LEAK_PATTERN,), Reads.ANY_TEXT)
PATHS = Gate("check-plan-paths", "paths.gate", (PLAN_PATTERN, DESIGN_PATTERN, SUMMARY_PATTERN), Reads.PLANS)
MOVES = Gate("check-plan-moves", "moves.gate", (PLAN_PATTERN,), Reads.PLANS, judges_deletions=True)
STRUCTURE = Gate("check-plan-structure", "structure.gate", (PLAN_PATTERN, SPEC_PATTERN), Reads.PLANS)
CLAIMS = Gate("check-plan-claims", "claims.gate", (PLAN_PATTERN,), Reads.PLANS)
SIDECAR = Gate("check-plan-json", "shield.sidecar.gate", (SHIELD_PATTERN,), Reads.SHIELD)
TRD = Gate("check-plan-trd", "shield.trd.gate", (SHIELD_PATTERN,), Reads.SHIELD)
LLD = Gate("check-plan-lld", "shield.lld.gate", (SHIELD_PATTERN,), Reads.SHIELD)

FILE_GATES = (SAFETY, PATHS, STRUCTURE, CLAIMS, SIDECAR, TRD, LLD)
GATES = (*FILE_GATES, MOVES)


def each_rule() -> Iterator[Rule]:
    """Yield every rule. A gate is imported only when the caller reads as far as its rules."""
    yield from ENGINE_RULES
    for gate in FILE_GATES:
        yield from gate.rules()
    yield FACT_CONTRADICTED


def all_rules() -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    for rule in each_rule():
        if rules.setdefault(rule.kind, rule) is not rule:
            raise ValueError(f"two rules have the kind {rule.kind}")
    return rules


def find_rule(kind: str) -> Rule | None:
    """Return the rule of that kind, in which `-` and `_` are alike."""
    wanted = kind.replace("-", "_")
    for rule in each_rule():
        if rule.kind.replace("-", "_") == wanted:
            return rule
    return None


def configurable_kinds() -> Iterator[str]:
    return (rule.kind for rule in each_rule() if rule is not UNREADABLE)
