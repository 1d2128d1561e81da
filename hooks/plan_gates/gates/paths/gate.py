"""check-plan-paths: checks the paths that a plan names against the repository."""

from collections.abc import Iterator
from functools import partial

from plan_gates.core.errors import Unreadable
from plan_gates.gates.contract import Context, Outcome, Problem, each_file
from plan_gates.gates.paths.rules.absent import (
    PATH_DOUBTFUL,
    PATH_MISSING,
    PATH_UNDECLARED,
    doubtful,
    missing,
    undeclared,
)
from plan_gates.gates.paths.rules.deprecated import PATH_DEPRECATED, deprecated
from plan_gates.gates.paths.rules.not_deleted import PATH_NOT_DELETED, not_deleted
from plan_gates.gates.paths.rules.not_delivered import PATH_NOT_DELIVERED, not_delivered
from plan_gates.gates.paths.rules.not_restorable import PATH_NOT_RESTORABLE, not_restorable
from plan_gates.gates.paths.rules.stale import PATH_STALE_LOCATION, stale
from plan_gates.gates.paths.rules.unjustified import PATH_UNJUSTIFIED, unjustified
from plan_gates.gates.paths.rules.untracked import PATH_UNTRACKED, untracked
from plan_gates.gates.paths.summary import summary_of
from plan_gates.gates.removals import PATH_REMOVED, removed
from plan_gates.plan.conventions.names import is_design, is_summary
from plan_gates.project.paths import NamedPath
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.verdict.lookup import Lookup
from plan_gates.project.verdict.table import Answer

RULES = (
    PATH_MISSING,
    PATH_UNDECLARED,
    PATH_DOUBTFUL,
    PATH_UNJUSTIFIED,
    PATH_DEPRECATED,
    PATH_UNTRACKED,
    PATH_REMOVED,
    PATH_NOT_DELIVERED,
    PATH_NOT_DELETED,
    PATH_STALE_LOCATION,
    PATH_NOT_RESTORABLE,
)
_MAX_MISSING = 10_000  # in one plan; the check then stops, and says so


def _problems(path: NamedPath, answer: Answer) -> Iterator[Problem]:
    """Yield what each rule finds in one path, given the verdict table's answer for it."""
    for check in (
        missing,
        undeclared,
        doubtful,
        unjustified,
        deprecated,
        untracked,
        not_delivered,
        stale,
        not_restorable,
    ):
        yield from check(path, answer)
    yield from removed(path, answer.claim)


def check_plan(context: Context, name: str) -> Iterator[Outcome]:
    """Check one file. Designs and summaries have checks of their own, which are loaded only when needed."""
    if is_design(name):
        from plan_gates.gates.paths.designs import check_design

        yield from check_design(context, name)
        return
    if is_summary(name):
        from plan_gates.gates.paths.summaries import check_summary

        yield from check_summary(context, name)
        return
    plan = context.project.plan(name)
    lookup = Lookup(plan, strict=context.options.strict or context.workspace.config.strict)
    if reason := context.why_skipped(plan):
        # The commit that ticks the last box finishes the plan, and is still held to its ticks.
        broken = _broken_ticks(plan, lookup)
        if broken:
            yield Outcome(name, broken)
        else:
            yield Outcome(name, skipped=reason)
        return
    yield from _check_open_plan(context, name, plan, lookup)


def _broken_ticks(plan: ProjectPlan, lookup: Lookup) -> list[Problem]:
    """Return a problem for each file that a newly ticked task has not delivered, or not deleted."""
    problems: list[Problem] = []
    if plan.new_ticks:
        for path, answer in lookup.broken_ticks():
            problems += not_delivered(path, answer)
    problems += not_deleted(plan, plan.new_ticks)
    return problems


def _check_open_plan(context: Context, name: str, plan: ProjectPlan, lookup: Lookup) -> Iterator[Outcome]:
    """Check every path of the plan. Past the limit, yield what was found so far, and then raise Unreadable."""
    answers: list[tuple[NamedPath, Answer]] = []
    faults = 0
    for path, answer in lookup.answers():
        if answer.is_fault:
            faults += 1
        if faults > _MAX_MISSING:
            break
        answers.append((path, answer))

    problems: list[Problem] = []
    for path, answer in answers:
        found = list(_problems(path, answer))
        if not found:
            continue
        # A box that this commit ticks is checked even where the path would be skipped.
        if answer.is_ticked_now or not context.is_skipped(path):
            problems += found
    # This rule goes by task, and not by path. In an open plan it covers every task, and not only the newly ticked.
    problems += not_deleted(plan, plan.tasks)
    yield Outcome(name, problems, summary=summary_of(answers, context.options.verbose))
    if faults > _MAX_MISSING:
        cause = f"the check stopped after {_MAX_MISSING:,} missing paths"
        raise Unreadable(name, cause, "Fix these, and check it again.")


jobs = partial(each_file, check_plan)
