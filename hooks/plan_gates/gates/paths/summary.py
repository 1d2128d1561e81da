"""The PATH VALIDATION block, and the trace that -v adds."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from plan_gates.core.findings import Finding
from plan_gates.core.text import counted
from plan_gates.facts.deprecations import Notice
from plan_gates.gates.paths.rules.absent import PATH_MISSING, PATH_UNDECLARED
from plan_gates.gates.paths.rules.deprecated import PATH_DEPRECATED, deprecation_of
from plan_gates.project.paths import NamedPath
from plan_gates.project.verdict.signs import shipped_weights
from plan_gates.project.verdict.table import Answer, Status

_COUNTED = {
    Status.NEW: "new",
    Status.DOUBTFUL: "doubtful",
    Status.EXCUSED: "excused",
    Status.NOT_CHECKABLE: "unchecked",
}


def summary_of(answers: Sequence[tuple[NamedPath, Answer]], verbose: bool) -> Callable[[Sequence[Finding]], list[str]]:
    tally = Counter(answer.status for _, answer in answers)
    notices = {
        path.claims[0].shape.written: notice for path, answer in answers if (notice := deprecation_of(path, answer))
    }
    return partial(_summary, list(_trace(answers)) if verbose else [], tally, notices)


def _summary(
    trace: list[str], tally: Counter[Status], notices: dict[str, Notice], remaining: Sequence[Finding]
) -> list[str]:
    missing = [each.token for each in remaining if each.kind in (PATH_MISSING.kind, PATH_UNDECLARED.kind)]
    reported = {each.token for each in remaining if each.kind == PATH_DEPRECATED.kind}
    deprecated = [
        f"{written} → {notice.replacement or 'no replacement is named'}"
        for written, notice in notices.items()
        if written in reported
    ]
    rows = {
        "checked": counted(tally.total() - tally[Status.NOT_A_PATH], "path reference"),
        "present": str(tally[Status.PRESENT]),
        **{label: str(tally[status]) for status, label in _COUNTED.items() if tally[status]},
        "MISSING": ", ".join(missing) or "none",
        "DEPRECATED": ", ".join(deprecated) or "none",
    }
    return [*trace, "PATH VALIDATION", *(f"  {f'{label}:':<12}{value}" for label, value in rows.items())]


def _trace(answers: Sequence[tuple[NamedPath, Answer]]) -> Iterator[str]:
    """Yield a line for each token: where it stood, how the wording was read, and what decided."""
    for path, answer in answers:
        claim, cue = answer.claim, path.plan.cue_of(answer.claim)
        line, column = path.plan.source.position(claim.start)
        how = f"in {claim.syntax.value}, {cue.action.value}" + (f' ("{cue.words}")' if cue.words else "")
        yield f"  {line}:{column} {claim.shape.written}: {how} => {answer.status.value}: {answer.why}"
        if answer.signs:
            weights = shipped_weights().signs
            yield "      signs: " + ", ".join(f"{name} {weights.get(name, 0):+.1f}" for name in answer.signs)
