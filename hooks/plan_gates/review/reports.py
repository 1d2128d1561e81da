"""summary.md and the personas' own files."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Finding
from plan_gates.core.text import printable
from plan_gates.review.answers import Answer, Graded
from plan_gates.review.gate_results import GateResult
from plan_gates.review.panel import Opinion
from plan_gates.review.result import PRIORITIES, Review
from plan_gates.review.subject import Subject

_PM = "product-manager"


def as_text(text: str) -> str:
    """One line that Markdown shows as it is. Code spans stay, since nothing in them is markup."""
    pieces = re.split(r"((?<!`)`[^`|]+`(?!`))", printable(" ".join(text.split())))
    special = r"[\\`*\[\]<>|&~]|(?<!\w)_|_(?!\w)"
    return "".join(piece if number % 2 else re.sub(special, r"\\\g<0>", piece) for number, piece in enumerate(pieces))


def place_of(finding: Finding, subject: Subject) -> str:
    is_converted = subject.is_html and finding.file == subject.plan.name
    return f"{'source-plan.md' if is_converted else finding.file.rpartition('/')[2]}:{finding.line}"


def source_prd(subject: Subject) -> str | None:
    feature = subject.feature
    if feature is None or not feature.workspace.exists(name := f"{feature.folder}/prd.meta.json".lstrip("/")):
        return None
    try:
        meta = json.loads(feature.workspace.read_committed(name).text)
        return (
            f"Source PRD: prd.md (type: {meta.get('type', 'unknown')}, rubric: {meta.get('rubric_version', 'unknown')})"
        )
    except (Unreadable, ValueError, AttributeError, RecursionError):
        return "Source PRD: prd.md (prd.meta.json could not be read)"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _gate_cell(gate: GateResult, subject: Subject) -> str:
    said = (
        f"`{each.kind}` {as_text(f'({each.severity.label}, {place_of(each, subject)}) {each.message}')}"
        for each in gate.findings
    )
    return "<br>".join(said) or (f"not run: {gate.not_run}" if gate.not_run else "PASS")


def standing(opinion: Opinion) -> tuple[str, str]:
    """The persona's grade and key finding, or what stands in their place."""
    if opinion.answer:
        return opinion.answer.grade, opinion.answer.key_finding
    if opinion.failure:
        return "failed", f"No grade: {opinion.failure}."
    return "not graded", f"Would review it ({opinion.why_chosen})."


def summary(review: Review) -> str:
    return "\n\n".join(_summary_parts(review)) + "\n"


def _summary_parts(review: Review) -> Iterator[str]:
    subject, score = review.subject, review.score
    reviewers = ", ".join(f"{each.persona.name} ({each.why_chosen})" for each in review.opinions) or "none"
    yield f"# Plan Review: {as_text(subject.title)}"
    yield f"**Date:** {review.run.partition('_')[0]}"
    name = subject.original.name
    yield f"**Plan:** {as_text(name.rpartition('/')[2] if name.startswith('../') else name)}"
    yield f"**Reviewers:** {reviewers}"
    yield f"**Composite Score:** {f'{score.grade} — {score.verdict}' if score else f'none — {review.why_ungraded}'}"
    if score and review.graded_by:
        yield f"**Graded by:** {as_text(review.graded_by)}"
    if prd := source_prd(subject):
        yield as_text(prd)
    yield "## Deterministic Gates"
    yield _table(
        ("Gate", "Check", "Result"), ((each.gate, each.check, _gate_cell(each, subject)) for each in review.gates)
    )
    yield "## Score Summary"
    yield _table(
        ("Persona", "Grade", "Key Finding"),
        ((each.persona.name, *map(as_text, standing(each))) for each in review.opinions),
    )
    yield "## Detailed Evaluation"
    yield from [_evaluation(each, each.answer, "###") for each in review.opinions if each.answer] or [
        review.why_ungraded
    ]
    yield "## Consolidated Recommendations"
    for priority, meaning in PRIORITIES.items():
        items = enumerate(review.at(priority), 1)
        yield f"### {priority} — {meaning}"
        yield (
            "\n".join(f"{n}. [{each.id}] {each.title}: {as_text(each.advice)} ({each.source})" for n, each in items)
            or "None."
        )
    yield "## Detailed Agent Findings"
    asked = (each.persona for each in review.opinions if each.was_asked)
    yield "\n".join(f"- [{persona.name}](detailed/{persona.slug}.md)" for persona in asked) or "None."


def _notes(graded: Graded) -> str:
    return as_text(" ".join(filter(None, (graded.gap, graded.quote and f"Evidence: “{graded.quote}”"))))


def _evaluation(opinion: Opinion, answer: Answer, marks: str) -> str:
    grades = ((each.point.id, each.point.title, each.grade, _notes(each)) for each in answer.points)
    weak = sorted(
        (str(each.priority), each.point.id, as_text(each.suggestion or ""))
        for each in answer.points
        if each.grade in "CDF"
    )
    parts = [
        f"{marks} {opinion.persona.name} Review (Grade: {answer.grade})",
        _table(("#", "Evaluation Point", "Grade", "Notes"), grades),
        f"**Key Finding:** {as_text(answer.key_finding)}",
        _table(("Priority", "Point", "Recommendation"), weak) if weak else "No point is graded C or below.",
    ]
    return "\n\n".join(parts)


def detailed(opinion: Opinion) -> str:
    persona, answer = opinion.persona, opinion.answer
    parts = [f"# {persona.name} — Detailed Findings", "> Back to [summary](../summary.md)"]
    parts.append(_evaluation(opinion, answer, "##") if answer else as_text(standing(opinion)[1]))
    for name, rows in answer.tables.items() if answer else ():
        cells = ([as_text(row[key]) for key in ("id", "grade", "note")] for row in rows)
        parts += [f"## {name.capitalize()}", _table(("Id", "Grade", "Notes"), cells)] if rows else []
    if answer and persona.slug == _PM:
        parts += ["## Checks", f"```json\n{json.dumps(list(map(_pm_check, answer.points)), indent=2)}\n```"]
    return "\n\n".join(parts) + "\n"


def _pm_check(graded: Graded) -> dict[str, str | None]:
    point, is_complete = graded.point, graded.grade == "A"
    return {
        "id": point.id,
        "name": point.title,
        "persona": _PM,
        "grade": graded.grade,
        "severity": point.severity,
        "evidence_quote": graded.quote,
        "gap": None if is_complete else graded.gap,
        "suggestion": None if is_complete else graded.suggestion,
    }
