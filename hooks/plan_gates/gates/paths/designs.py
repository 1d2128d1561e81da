"""The paths in a Shield feature's trd.md and in its plan.json's tasks, which are at worst doubtful."""

from collections.abc import Iterator

from plan_gates.documents.json_document import InvalidJson
from plan_gates.gates.contract import Context, Outcome
from plan_gates.gates.paths.answer import Status
from plan_gates.gates.paths.lookup import Lookup
from plan_gates.gates.paths.rules.absent import doubtful
from plan_gates.plan.shield.tasks import tasks_as_markdown


def check_design(context: Context, name: str) -> Iterator[Outcome]:
    source = context.workspace.read(name)
    try:
        plan = context.as_plan(tasks_as_markdown(source)) if name.endswith(".json") else context.plan(name)
    except InvalidJson:
        yield Outcome(name, skipped="its tasks were not read, as it is not JSON (check-plan-json tells why)")
        return
    if reason := context.why_skipped(plan):
        yield Outcome(name, skipped=reason)
        return
    findings = []
    for path in Lookup(plan, context.facts, strict=False).paths():
        if path.answer.is_fault:
            line, column = source.position(path.reported.start)
            in_doubt = path._replace(answer=path.answer._replace(status=Status.DOUBTFUL))
            findings += [each._replace(line=line, column=column) for each in doubtful.findings(in_doubt, context.facts)]
    yield Outcome(name, findings)
