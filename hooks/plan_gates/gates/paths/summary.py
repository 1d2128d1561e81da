"""The PATH VALIDATION block, and the trace that -v adds."""

from collections import Counter
from collections.abc import Iterator, Sequence

from plan_gates.core.findings import Finding
from plan_gates.core.text import counted
from plan_gates.facts.facts import Facts
from plan_gates.gates.paths.answer import Status
from plan_gates.gates.paths.lookup import CheckedPath
from plan_gates.gates.paths.rules.absent import PATH_MISSING, PATH_UNDECLARED
from plan_gates.gates.paths.rules.deprecated import PATH_DEPRECATED, deprecation_of
from plan_gates.gates.paths.weights import shipped_weights

_COUNTED = {
    Status.NEW: "new",
    Status.DOUBTFUL: "doubtful",
    Status.EXCUSED: "excused",
    Status.NOT_CHECKABLE: "unchecked",
}


def validation_block(paths: Sequence[CheckedPath], remaining: Sequence[Finding], facts: Facts) -> list[str]:
    tally = Counter(path.answer.status for path in paths)
    missing = [each.token for each in remaining if each.kind in (PATH_MISSING.kind, PATH_UNDECLARED.kind)]
    reported = {each.token for each in remaining if each.kind == PATH_DEPRECATED.kind}
    deprecated = [
        f"{written} → {notice.replacement or 'no replacement is named'}"
        for path in paths
        if (written := path.claims[0].shape.written) in reported and (notice := deprecation_of(path, facts))
    ]
    rows = {
        "checked": counted(len(paths) - tally[Status.NOT_A_PATH], "path reference"),
        "present": str(tally[Status.PRESENT]),
        **{label: str(tally[status]) for status, label in _COUNTED.items() if tally[status]},
        "MISSING": ", ".join(missing) or "none",
        "DEPRECATED": ", ".join(deprecated) or "none",
    }
    return ["PATH VALIDATION", *(f"  {f'{label}:':<12}{value}" for label, value in rows.items())]


def trace(paths: Sequence[CheckedPath]) -> Iterator[str]:
    """For each token: where it stood, how the wording was read, and what decided."""
    for path in paths:
        claim, cue = path.reported, path.plan.cue_of(path.reported)
        line, column = path.plan.source.position(claim.start)
        how = f"in {claim.origin.value}, {cue.action.value}" + (f' ("{cue.words}")' if cue.words else "")
        yield f"  {line}:{column} {claim.shape.written}: {how} => {path.answer.status.value}: {path.answer.why}"
        if path.answer.cues:
            weights = shipped_weights().cues
            yield "      cues: " + ", ".join(f"{name} {weights.get(name, 0):+.1f}" for name in path.answer.cues)
