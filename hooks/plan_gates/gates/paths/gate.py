"""check-plan-paths"""

from collections.abc import Callable, Iterator, Sequence

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Finding, unreadable_finding
from plan_gates.documents.workspace import Workspace
from plan_gates.gates.contract import Options, Outcome
from plan_gates.gates.paths.absence import Verdict
from plan_gates.gates.paths.finished import SKIPPED, why_finished
from plan_gates.gates.paths.judge import Judge, Probes, references
from plan_gates.gates.paths.plan import Plan
from plan_gates.gates.paths.summary import trace, validation_block

# Among this many, some path nearly always needs a search by its tail.
_MANY_PLANS = 10
_MAX_MISSING = 10_000


def check(workspace: Workspace, names: Sequence[str], options: Options) -> Iterator[Outcome]:
    return on_open_plans(workspace, names, options, lambda plan, probes: _check_plan(plan, probes, options))


def on_open_plans(
    workspace: Workspace, names: Sequence[str], options: Options, check_plan: Callable[[Plan, Probes], Outcome]
) -> Iterator[Outcome]:
    workspace.repository.expects_listing = len(names) >= _MANY_PLANS
    probes = Probes(workspace)
    for name in names:
        try:
            plan = Plan(workspace.read(name), probes.wording)
            reason = None if options.include_finished else why_finished(plan, probes.repository, probes.siblings)
            if reason is None:
                yield check_plan(plan, probes)
            else:
                yield Outcome(name, skipped=f"finished: {reason}" if options.verbose else SKIPPED)
        except Unreadable as error:
            yield Outcome(name, [unreadable_finding(error)])


def _check_plan(plan: Plan, probes: Probes, options: Options) -> Outcome:
    judge = Judge(plan, probes, strict=options.strict or probes.config.strict)
    judgements, findings, missing = [], [], 0
    for reference in references(plan, judge.resolver, probes):
        judgement = judge.judge(reference)
        missing += judgement.ruling.verdict in (Verdict.MISSING, Verdict.UNDECLARED)
        if missing > _MAX_MISSING:
            cause = f"the check stopped after {_MAX_MISSING:,} missing paths"
            findings.append(unreadable_finding(Unreadable(plan.source.name, cause, "Mend these, and check it again.")))
            break
        judgements.append(judgement)
        findings += judgement.findings

    def summary(standing: Sequence[Finding]) -> list[str]:
        return [*(trace(plan, judgements) if options.verbose else ()), *validation_block(judgements, standing)]

    return Outcome(plan.source.name, findings, summary=summary)
