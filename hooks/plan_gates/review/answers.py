"""Reads a persona's answer, and holds it to the schema and to the documents."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from plan_gates.core.source import Source
from plan_gates.review.passages import Passage, file_name, lines_of, occurrences, on_lines, without_line_numbers
from plan_gates.review.personas import Persona, Point
from plan_gates.review.prompt import accepted_schema
from plan_gates.review.scoring import NOT_APPLICABLE, mean_grade, priority
from plan_gates.reviewers.contract import BadAnswer
from plan_gates.reviewers.replies import json_in

_MAX_QUOTE = 400
_NAMED_PROBLEMS = 3


class ProposedEdit(NamedTuple):
    quote: str
    replacement: str


class Graded(NamedTuple):
    point: Point
    grade: str
    evidence: Passage | None
    gap: str | None  # for N/A, the reason
    suggestion: str | None
    edit: ProposedEdit | None

    @property
    def quote(self) -> str:
        """Return the start of the evidence, since a reviewer may cite a whole document."""
        return self.evidence.text.strip()[:_MAX_QUOTE] if self.evidence else ""

    @property
    def is_quote_cut(self) -> bool:
        return self.evidence is not None and self.quote != self.evidence.text.strip()

    @property
    def advice(self) -> str | None:
        return self.suggestion or self.gap

    @property
    def priority(self) -> str | None:
        return priority(self.point.severity, self.grade)


class PersonaAnswer(NamedTuple):
    key_finding: str
    points: list[Graded]
    other_faults: list[Graded]  # each is a Critical F, and no part of the mean
    tables: dict[str, list[dict[str, str]]]  # rows of id, grade and note

    @property
    def grade(self) -> str:
        return mean_grade(graded.grade for graded in self.points)

    @property
    def findings(self) -> list[Graded]:
        return [*self.other_faults, *self.points]


def read_answer(reply: str, persona: Persona, documents: Sequence[Source]) -> PersonaAnswer:
    """Return the grades in a model's reply. Raise BadAnswer if it breaks the schema or cites what is not there."""
    value = json_in(reply, accepted_schema(persona))
    given = [(point, value["points"][point.id]) for point in persona.points]
    prefix = persona.points[0].id.rstrip("0123456789")
    for number, fault in enumerate(value.get("other_faults", ()), 1):
        title = fault["title"].strip() or "Another serious fault"
        given.append((Point(f"{prefix}-X{number}", "Critical", title, ""), fault | {"grade": "F"}))
    graded, faults = [], []
    for point, remarks in given:
        try:
            graded.append(_graded(point, remarks, documents))
        except BadAnswer as fault:
            faults.append(str(fault))
    if faults:
        more = f"; and {len(faults) - _NAMED_PROBLEMS} more" if len(faults) > _NAMED_PROBLEMS else ""
        raise BadAnswer("; ".join(faults[:_NAMED_PROBLEMS]) + more)
    listed = len(persona.points)
    return PersonaAnswer(
        value["key_finding"], graded[:listed], graded[listed:], {key: value[key] for key in persona.tables}
    )


def _graded(point: Point, given: dict[str, Any], documents: Sequence[Source]) -> Graded:
    gap, suggestion = ((given.get(key) or "").strip() or None for key in ("gap", "suggestion"))
    grade = given["grade"]
    if grade == NOT_APPLICABLE:
        gap, suggestion = gap or suggestion, None
        if gap is None:
            raise BadAnswer(f"{point.id} is N/A, so its gap must give the reason")
    elif grade in ("C", "D", "F") and not (suggestion or gap):
        raise BadAnswer(f"{point.id} must have a suggestion, being graded C or below")
    evidence = _evidence(point, given, documents)
    return Graded(point, grade, evidence, gap, suggestion, _edit(given.get("edit"), documents))


def _evidence(point: Point, given: dict[str, Any], documents: Sequence[Source]) -> Passage | None:
    if cited := given.get("evidence"):
        by_name = {file_name(source): source for source in documents}
        source = by_name.get(cited["file"].rpartition("/")[2])
        if source is None:
            raise BadAnswer(f"the evidence of {point.id} must be in {' or '.join(by_name)}")
        first, last = sorted(int(cited[key]) for key in ("first_line", "last_line"))
        if first < 1 or last > len(lines_of(source)):
            raise BadAnswer(f"the evidence of {point.id} must be in lines 1 to {len(lines_of(source))} of its file")
        return on_lines(source, first, last)
    quote = given.get("evidence_quote") or ""
    bare = without_line_numbers(quote)
    passage = next(occurrences(documents, quote), None) or next(occurrences(documents, bare), None)
    if passage is None and bare.strip():
        raise BadAnswer(f"the evidence_quote of {point.id} is not in the plan")
    return passage


def _edit(given: dict[str, str] | None, documents: Sequence[Source]) -> ProposedEdit | None:
    if given is None or given["quote"] == given["replacement"]:
        return None
    edit = ProposedEdit(given["quote"], given["replacement"])
    has_numbers = without_line_numbers(edit.quote) != edit.quote and not any(occurrences(documents, edit.quote))
    return ProposedEdit(*map(without_line_numbers, edit)) if has_numbers else edit
