"""The PATH VALIDATION block, and the trace that -v adds."""

from collections import Counter
from collections.abc import Iterator, Sequence

from plan_gates.core.findings import Finding
from plan_gates.core.text import counted
from plan_gates.gates.paths import rules
from plan_gates.gates.paths.absence import Verdict
from plan_gates.gates.paths.judge import Judgement
from plan_gates.gates.paths.plan import Plan

_COUNTED = {Verdict.NEW: "new", Verdict.EXCUSED: "excused", Verdict.NOT_CHECKABLE: "unchecked"}


def validation_block(judgements: Sequence[Judgement], standing: Sequence[Finding]) -> list[str]:
    tally = Counter(judgement.ruling.verdict for judgement in judgements)
    missing = [each.token for each in standing if each.kind in (rules.PATH_MISSING.kind, rules.PATH_UNDECLARED.kind)]
    retired = [
        each.message.removeprefix("DEPRECATED: ").rpartition(" (per ")[0].replace(" → use ", " → ", 1)
        for each in standing
        if each.kind == rules.PATH_DEPRECATED.kind
    ]
    rows = {
        "checked": counted(len(judgements) - tally[Verdict.NOT_A_PATH], "path reference"),
        "present": str(tally[Verdict.PRESENT]),
        **{label: str(tally[verdict]) for verdict, label in _COUNTED.items() if tally[verdict]},
        "MISSING": ", ".join(missing) or "none",
        "DEPRECATED": ", ".join(retired) or "none",
    }
    return ["PATH VALIDATION", *(f"  {f'{label}:':<12}{value}" for label, value in rows.items())]


def trace(plan: Plan, judgements: Sequence[Judgement]) -> Iterator[str]:
    """For each token: where it stood, how the wording was read, and what decided."""
    for mention, ruling, _ in judgements:
        line, column = plan.source.position(mention.start)
        reading = plan.intents.read(mention)
        cue = f' ("{reading.cue}")' if reading.cue else ""
        how = f"in {mention.origin.value}, {reading.intent.value}{cue}"
        yield f"  {line}:{column} {mention.shape.written}: {how} => {ruling.verdict.value}: {ruling.why}"
