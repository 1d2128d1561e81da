"""check-plan-paths"""

from collections.abc import Iterator, Sequence
from functools import partial

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Finding
from plan_gates.gates.contract import Context, Outcome, each_file
from plan_gates.gates.paths.lookup import CheckedPath, Lookup
from plan_gates.gates.paths.rules.absent import doubtful, missing, undeclared
from plan_gates.gates.paths.rules.deprecated import deprecated
from plan_gates.gates.paths.rules.not_delivered import not_delivered
from plan_gates.gates.paths.rules.not_restorable import not_restorable
from plan_gates.gates.paths.rules.stale import stale
from plan_gates.gates.paths.rules.uncommitted import removed, untracked
from plan_gates.gates.paths.rules.unjustified import unjustified
from plan_gates.gates.paths.summary import trace, validation_block
from plan_gates.plan.conventions.shield import is_design

_CHECKS = (
    missing,
    undeclared,
    doubtful,
    unjustified,
    deprecated,
    untracked,
    removed,
    not_delivered,
    stale,
    not_restorable,
)
RULES = tuple(check.rule for check in _CHECKS)
_MAX_MISSING = 10_000


def check_plan(context: Context, name: str) -> Iterator[Outcome]:
    if is_design(name):
        from plan_gates.gates.paths.designs import check_design

        yield from check_design(context, name)
        return
    plan, facts = context.plan(name), context.facts
    lookup = Lookup(plan, facts, strict=context.options.strict or facts.config.strict)
    if reason := context.why_skipped(plan):
        # The commit that ticks the last box finishes the plan, and is still held to its ticks.
        ticked = lookup.broken_ticks() if plan.tasks and facts.is_changed(plan) else ()
        broken = [finding for path in ticked for finding in not_delivered.findings(path, facts)]
        yield Outcome(name, broken) if broken else Outcome(name, skipped=reason)
        return
    paths: list[CheckedPath] = []
    faults = 0
    for path in lookup.paths():
        if (faults := faults + path.answer.is_fault) > _MAX_MISSING:
            break
        paths.append(path)

    def summary(remaining: Sequence[Finding]) -> list[str]:
        return [*(trace(paths) if context.options.verbose else ()), *validation_block(paths, remaining, facts)]

    findings = [check.finding(path, each) for path in paths for check in _CHECKS for each in check.find(path, facts)]
    yield Outcome(name, findings, summary=summary)
    if faults > _MAX_MISSING:
        raise Unreadable(
            name, f"the check stopped after {_MAX_MISSING:,} missing paths", "Fix these, and check it again."
        )


jobs = partial(each_file, check_plan)
