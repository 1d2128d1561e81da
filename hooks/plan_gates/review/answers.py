"""Reads a persona's answer, and holds it to the schema and to the documents."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from plan_gates.core.source import Source
from plan_gates.documents.passages import Passage, file_name, lines_of, occurrences, on_lines, without_line_numbers
from plan_gates.review.personas import Persona, Point
from plan_gates.review.prompt import accepted_schema
from plan_gates.review.scoring import NOT_APPLICABLE, mean_grade, priority
from plan_gates.reviewers.contract import BadAnswer
from plan_gates.reviewers.replies import json_in

_MAX_QUOTE = 400  # characters of evidence that a report shows
_NAMED_PROBLEMS = 3  # how many of an answer's problems the model is told of


class ProposedEdit(NamedTuple):
    quote: str
    replacement: str


class Graded(NamedTuple):
    """A persona's grade on one point, with its remarks."""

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
    given += _other_faults(value, persona)
    graded, problems = [], []
    for point, remarks in given:
        try:
            graded.append(_graded(point, remarks, documents))
        except BadAnswer as problem:
            problems.append(str(problem))
    if problems:
        raise BadAnswer(_summary_of(problems))
    own_count = len(persona.points)
    return PersonaAnswer(
        key_finding=value["key_finding"],
        points=graded[:own_count],
        other_faults=graded[own_count:],
        tables={key: value[key] for key in persona.tables},
    )


def _other_faults(value: dict[str, Any], persona: Persona) -> list[tuple[Point, dict[str, Any]]]:
    """Return each fault outside the persona's points as a point of its own, such as `AC-X1`, graded F."""
    prefix = persona.points[0].id.rstrip("0123456789")
    faults = []
    for number, fault in enumerate(value.get("other_faults", ()), 1):
        title = fault["title"].strip() or "Another serious fault"
        point = Point(f"{prefix}-X{number}", "Critical", title, looks_for="")
        faults.append((point, {**fault, "grade": "F"}))
    return faults


def _summary_of(problems: list[str]) -> str:
    named = problems[:_NAMED_PROBLEMS]
    if len(problems) > _NAMED_PROBLEMS:
        named.append(f"and {len(problems) - _NAMED_PROBLEMS} more")
    return "; ".join(named)


def _graded(point: Point, given: dict[str, Any], documents: Sequence[Source]) -> Graded:
    """Return what the model said on one point. Raise BadAnswer if the grade lacks the remark that it needs."""
    gap = _text_or_none(given.get("gap"))
    suggestion = _text_or_none(given.get("suggestion"))
    grade = given["grade"]
    if grade == NOT_APPLICABLE:  # The model may give its reason as the gap or as the suggestion.
        gap = gap or suggestion
        suggestion = None
        if gap is None:
            raise BadAnswer(f"{point.id} is N/A, so its gap must give the reason")
    elif grade in ("C", "D", "F") and not (suggestion or gap):
        raise BadAnswer(f"{point.id} must have a suggestion, being graded C or below")
    evidence = _evidence(point, given, documents)
    return Graded(point, grade, evidence, gap, suggestion, _edit(given.get("edit"), documents))


def _text_or_none(text: str | None) -> str | None:
    """Return the text without the space around it. A first line that is indented as code keeps its indent."""
    if text is None or not text.strip():
        return None
    starts_with_code = text.lstrip("\r\n").startswith(("    ", "\t"))
    return text.lstrip("\r\n").rstrip() if starts_with_code else text.strip()


def _evidence(point: Point, given: dict[str, Any], documents: Sequence[Source]) -> Passage | None:
    """Return the passage that the model cites, by its lines or by a quote. Raise BadAnswer if it is not there."""
    if cited := given.get("evidence"):
        return _cited_lines(point, cited, documents)
    quote = given.get("evidence_quote") or ""
    bare_quote = without_line_numbers(quote)
    for wording in (quote, bare_quote):
        if passage := next(occurrences(documents, wording), None):
            return passage
    if bare_quote.strip():
        raise BadAnswer(f"the evidence_quote of {point.id} is not in the plan")
    return None


def _cited_lines(point: Point, cited: dict[str, Any], documents: Sequence[Source]) -> Passage:
    by_name = {file_name(source): source for source in documents}
    source = by_name.get(cited["file"].rpartition("/")[2])
    if source is None:
        raise BadAnswer(f"the evidence of {point.id} must be in {' or '.join(by_name)}")
    first, last = sorted([int(cited["first_line"]), int(cited["last_line"])])
    line_count = len(lines_of(source))
    if first < 1 or last > line_count:
        raise BadAnswer(f"the evidence of {point.id} must be in lines 1 to {line_count} of its file")
    return on_lines(source, first, last)


def _edit(given: dict[str, str] | None, documents: Sequence[Source]) -> ProposedEdit | None:
    """Return the proposed edit, without any line numbers that the model copied from the prompt."""
    if given is None or given["quote"] == given["replacement"]:
        return None
    quote, replacement = given["quote"], given["replacement"]
    looks_numbered = without_line_numbers(quote) != quote
    if looks_numbered and not any(occurrences(documents, quote)):
        return ProposedEdit(without_line_numbers(quote), without_line_numbers(replacement))
    return ProposedEdit(quote, replacement)
