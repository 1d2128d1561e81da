"""The paths in a Shield feature's trd.md and in its plan.json's tasks, which are at worst doubtful."""

from collections.abc import Iterator

from plan_gates.documents.json_document import InvalidJson
from plan_gates.gates.contract import Context, Outcome
from plan_gates.gates.paths.rules.absent import doubtful
from plan_gates.plan.shield.tasks import tasks_as_markdown
from plan_gates.project.verdict.lookup import Lookup
from plan_gates.project.verdict.table import Status


def check_design(context: Context, name: str) -> Iterator[Outcome]:
    source = context.workspace.read(name)
    try:
        plan = context.project.plan_of(source.parsed(tasks_as_markdown) if name.endswith(".json") else source)
    except InvalidJson:
        yield Outcome(
            name, skipped="its tasks were not read, as it is not JSON (check-plan-json tells why)", is_a_gap=True
        )
        return
    if reason := context.why_skipped(plan):
        yield Outcome(name, skipped=reason)
        return
    faults = (
        each for each in Lookup(plan, strict=False).answers() if each[1].is_fault and not context.is_skipped(each[0])
    )
    problems = (
        problem for path, answer in faults for problem in doubtful(path, answer._replace(status=Status.DOUBTFUL))
    )
    yield Outcome(name, [problem._replace(source=source) for problem in problems])
