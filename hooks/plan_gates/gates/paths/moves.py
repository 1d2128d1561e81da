"""check-plan-moves: finds where a plan still relies on a path that the commit takes away."""

import posixpath
from collections.abc import Iterator
from functools import partial

from plan_gates.core.findings import Finding, Severity
from plan_gates.facts.facts import Facts
from plan_gates.facts.places import NamedPath, Resolver
from plan_gates.facts.presence import Presence
from plan_gates.gates.contract import Context, Outcome, each_file
from plan_gates.gates.paths.absence import Answer, Status
from plan_gates.gates.paths.lookup import CheckedPath, removed_by_tail
from plan_gates.gates.paths.rules.uncommitted import removed
from plan_gates.plan.plan import Plan
from plan_gates.plan.task import is_ticked

RULES = (removed.rule,)


def check_plan(context: Context, name: str) -> Iterator[Outcome]:
    workspace = context.workspace
    if workspace.is_off_disk(name) and workspace.snapshot.read(name, 1) is None:
        yield Outcome(name, skipped="this partial clone has not fetched it")
        return
    plan = context.plan(name)
    reason = context.why_skipped(plan)
    yield Outcome(name, skipped=reason) if reason else Outcome(name, list(_broken(plan, context.facts)))


jobs = partial(each_file, check_plan)


def _broken(plan: Plan, facts: Facts) -> Iterator[Finding]:
    resolver = facts.resolver_for(plan)
    claims = (claim for claim in plan.claims if posixpath.basename(claim.shape.path) in facts.moved_names)
    for named in resolver.named_paths(claims, facts.config.ignored_paths):
        is_over = all(is_ticked(claim.block) for claim in named.claims)
        if not is_over and (moved := _moved(named, resolver, facts)):
            path = CheckedPath(plan, resolver, *moved, Answer(Status.REMOVED, "this commit takes it away"))
            yield from (finding._replace(severity=Severity.MEDIUM) for finding in removed.findings(path, facts))


def _moved(named: NamedPath, resolver: Resolver, facts: Facts) -> NamedPath | None:
    presence = named.places[0].presence
    if presence is Presence.ABSENT:
        return None if resolver.by_tail(named.claims[0]) else removed_by_tail(named, facts)
    return named if presence is Presence.REMOVED else None
