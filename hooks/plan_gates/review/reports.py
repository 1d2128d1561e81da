"""Writes the review as Markdown: summary.md, and each persona's own file."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Finding
from plan_gates.core.plain_text import legible, one_line
from plan_gates.core.source import Source
from plan_gates.documents.passages import Passage, file_name
from plan_gates.review.answers import Graded, PersonaAnswer
from plan_gates.review.editor import EditOutcome
from plan_gates.review.enhance import Improvement
from plan_gates.review.gate_results import GateResult
from plan_gates.review.masking import mask_legend
from plan_gates.review.panel import Opinion
from plan_gates.review.personas import Persona
from plan_gates.review.result import PRIORITIES, Recommendation, Review
from plan_gates.review.subject import Subject

_PM = "product-manager"
_CODE_SPAN = r"((?<!`)`[^`|]+`(?!`))"  # `a_b`, but not one with a `|`, which would split a table's cell
_SPECIAL_CHARACTER = r"[\\`*\[\]<>|&~]|(?<!\w)_|_(?!\w)"  # The underscores of `_a_` are markup; that of `a_b` is not.
_SHORTEST_FENCE = 3


def snapshots(subject: Subject) -> dict[Source, str]:
    """Return each graded document's name in the run's folder. Companions end in `.txt`, so no gate reads them."""
    return {subject.plan: "source-plan.md"} | {each: f"companions/{file_name(each)}.txt" for each in subject.companions}


def source_prd(subject: Subject) -> str | None:
    """Return the header's line on the feature's PRD, or None if there is no prd.meta.json."""
    feature = subject.feature
    if feature is None:
        return None
    name = f"{feature.folder}/prd.meta.json".lstrip("/")
    if not feature.workspace.exists(name):
        return None
    try:
        meta = json.loads(feature.workspace.read_contained(name).text)
        kind, rubric = meta.get("type", "unknown"), meta.get("rubric_version", "unknown")
        return f"Source PRD: prd.md (type: {kind}, rubric: {rubric})"
    except (Unreadable, ValueError, AttributeError, RecursionError):
        return "Source PRD: prd.md (prd.meta.json could not be read)"


class Reports:
    """Writes one review's reports. A method that yields gives Markdown blocks, which `_document` joins."""

    def __init__(self, review: Review, improvement: Improvement) -> None:
        self._review = review
        self._outcomes = improvement.outcomes
        self._snapshots = snapshots(review.subject)

    def summary(self, date: str) -> str:
        header, sections = list(self._header(date)), list(self._sections())
        # The copies of the plan have no room for a legend, so this one explains their masks too.
        copies = [self._review.masks.hide_in(source).text for source in self._snapshots]
        return _document([*header, mask_legend("\n".join([*header, *sections, *copies])), *sections])

    def detailed(self, opinion: Opinion) -> str:
        persona, answer = opinion.persona, opinion.answer
        header = [f"# {persona.name} — Detailed Findings", "> Back to [summary](../summary.md)"]
        if answer:
            sections = [self._evaluation(persona, answer, "##"), *self._details(persona, answer)]
        else:
            sections = [self._text(opinion.key_finding), f"Not judged: {persona.listed_points}."]
        return _document([*header, mask_legend("\n".join(sections)), *sections])

    def _header(self, date: str) -> Iterator[str]:
        review = self._review
        subject, score = review.subject, review.score
        reviewers = ", ".join(f"{each.persona.name} ({each.why_chosen})" for each in review.opinions) or "none"
        yield f"# Plan Review: {self._text(subject.title)}"
        yield f"**Date:** {date}"
        yield f"**Plan:** {self._text(subject.shown_path)}"
        yield f"**Reviewers:** {reviewers}"
        if score:
            yield f"**Composite Score:** {score.grade} — {score.verdict}"
        else:
            yield f"**Composite Score:** none — {review.why_ungraded}"
        if score and review.graded_by:
            yield f"**Graded by:** {self._text(review.graded_by)}"
        if prd := source_prd(subject):
            yield self._text(prd)

    def _sections(self) -> Iterator[str]:
        review = self._review
        yield "## Deterministic Gates"
        rows = [(gate.name.removeprefix("Gate "), gate.check, self._gate(gate)) for gate in review.gates]
        yield _table(("Gate", "Check", "Result"), rows)

        yield "## Score Summary"
        yield from self._score_summary()

        yield "## Detailed Evaluation"
        evaluations = [self._evaluation(each.persona, each.answer, "###") for each in review.opinions if each.answer]
        yield from evaluations or [review.why_ungraded]

        yield "## Consolidated Recommendations"
        yield from self._recommendations()

        yield "## Detailed Agent Findings"
        asked = (each.persona for each in review.opinions if each.was_asked)
        yield "\n".join(f"- [{persona.name}](detailed/{persona.slug}.md)" for persona in asked) or "None."

    def _score_summary(self) -> Iterator[str]:
        review = self._review
        rows = [(each.persona.name, each.grade, self._text(each.key_finding)) for each in review.opinions]
        yield _table(("Persona", "Grade", "Key Finding"), rows)
        for persona in review.unjudged:
            yield f"**Not judged ({persona.name}):** {persona.listed_points}."
        if review.not_applicable:
            ids = ", ".join(each.graded.point.id for each in review.not_applicable)
            yield f"**Not applicable, and left out of the score:** {ids}."

    def _recommendations(self) -> Iterator[str]:
        review = self._review
        if review.caveat:
            yield review.caveat
        for priority, meaning in PRIORITIES.items():
            yield f"### {priority} — {meaning}"
            if items := review.at(priority):
                yield "\n".join(f"{number}. {self._recommendation(item)}" for number, item in enumerate(items, 1))
            elif review.score:
                yield "None."
            else:
                yield "None from the gates."

    def _gate(self, gate: GateResult) -> str:
        if gate.findings:
            return "<br>".join(map(self._finding, gate.findings))
        if gate.not_run:
            return f"not run: {gate.not_run}"
        return "PASS"

    def _finding(self, finding: Finding) -> str:
        passage = self._review.passage_of(finding)
        place = self._link(passage) if passage else self._text(self._review.place_of(finding))
        return f"`{finding.kind}` ({finding.severity}, {place}) {self._text(finding.message)}"

    def _recommendation(self, item: Recommendation) -> str:
        target = f"detailed/{item.persona.slug}.md" if item.persona else "#deterministic-gates"
        if item.graded:
            target += f"#{item.id.lower()}"
        links = [f"[{item.author}]({target})"]
        if item.graded and item.graded.evidence:
            links.append(self._link(item.graded.evidence))
        return f"[{item.id}] {self._text(item.title)}: {self._text(item.advice)} ({', '.join(links)})"

    def _evaluation(self, persona: Persona, answer: PersonaAnswer, marks: str) -> str:
        """Return a persona's tables of grades and advice, under a heading that starts with `marks`, such as `##`."""
        grades = (
            (each.point.id, self._text(each.point.title), each.grade, self._notes(each))
            for each in (*answer.points, *answer.other_faults)
        )
        c_or_below = sorted(
            (str(each.priority), each.point.id, self._text(each.advice or ""))
            for each in answer.findings
            if each.grade in ("C", "D", "F")
        )
        advice = "No point is graded C or below."
        if c_or_below:
            advice = _table(("Priority", "Point", "Recommendation"), c_or_below)
        parts = [
            f"{marks} {persona.name} Review (Grade: {answer.grade})",
            _table(("#", "Evaluation Point", "Grade", "Notes"), grades),
            f"**Key Finding:** {self._text(answer.key_finding)}",
            advice,
        ]
        return "\n\n".join(parts)

    def _notes(self, graded: Graded) -> str:
        notes = [graded.gap] if graded.gap else []
        if graded.evidence and graded.quote:
            cut = "…" if graded.is_quote_cut else ""
            notes.append(f"Evidence: “{graded.quote}{cut}” ({self._review.place(graded.evidence)})")
        return self._text(" ".join(notes))

    def _details(self, persona: Persona, answer: PersonaAnswer) -> Iterator[str]:
        if to_address := [each for each in answer.findings if each.priority]:
            yield "## Points to Address"
            for graded in to_address:
                yield from self._point(graded)
        for name, rows in answer.tables.items():
            if rows:
                cells = [(self._text(row["id"]), self._text(row["grade"]), self._text(row["note"])) for row in rows]
                yield f"## {name.capitalize()}"
                yield _table(("Id", "Grade", "Notes"), cells)
        if persona.slug == _PM:
            checks = [self._pm_check(graded) for graded in answer.points]
            yield "## Checks"
            yield _fenced(json.dumps(checks, indent=2), "json")

    def _point(self, graded: Graded) -> Iterator[str]:
        yield f"### {graded.point.id}"  # alone, so that it is the anchor
        title = f"**{self._text(graded.point.title)}** ({graded.grade}, {graded.priority})"
        advice = self._review.masks.hide(graded.advice or "").replace("\r\n", "\n")
        is_one_plain_line = self._text(advice) == advice
        if is_one_plain_line:
            yield f"{title} {advice}"
        else:  # The plan's notes send their readers here for the code, so no character of it may be escaped.
            yield title
            yield _fenced(legible(advice), "text")
        if graded.evidence:
            yield f"Evidence: {self._link(graded.evidence, up='../')}"
        if outcome := self._outcomes.get(graded.point.id):
            yield from self._edit(outcome)

    def _edit(self, outcome: EditOutcome) -> Iterator[str]:
        if outcome.why_not_made:
            yield f"Edit not made, as {self._text(outcome.why_not_made)}:"
        else:
            yield "Edit made in the improved plan:"
        diff = self._diff_lines("-", outcome.edit.quote) + self._diff_lines("+", outcome.edit.replacement)
        yield _fenced("\n".join(diff), "diff")

    def _diff_lines(self, sign: str, text: str) -> list[str]:
        return [sign + line for line in legible(self._review.masks.hide(text)).split("\n")]

    def _pm_check(self, graded: Graded) -> dict[str, str | None]:
        """Return one of the product manager's points as a JSON record. A point graded A has no remarks."""
        point, hide = graded.point, self._review.masks.hide
        gap = suggestion = None
        if graded.grade != "A":
            gap = hide(graded.gap) if graded.gap else None
            suggestion = hide(graded.suggestion) if graded.suggestion else None
        return {
            "id": point.id,
            "name": point.title,
            "persona": _PM,
            "grade": graded.grade,
            "severity": point.severity,
            "evidence_quote": hide(graded.quote),
            "gap": gap,
            "suggestion": suggestion,
        }

    def _link(self, passage: Passage, up: str = "") -> str:
        """Return a link to the passage in its saved copy. `up` leads from the report to the run's folder."""
        place = self._text(self._review.place(passage))
        snapshot = self._snapshots.get(passage.source)
        return f"[{place}]({up}{quote(snapshot)}#L{passage.first_line})" if snapshot else place

    def _text(self, text: str) -> str:
        """Return one masked line that Markdown shows as it is. Code spans stay, since nothing in them is markup."""
        pieces = re.split(_CODE_SPAN, one_line(self._review.masks.hide(text)))
        # The pieces alternate between prose and code spans.
        pieces[::2] = [re.sub(_SPECIAL_CHARACTER, r"\\\g<0>", prose) for prose in pieces[::2]]
        return "".join(pieces)


def _document(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _fenced(text: str, language: str) -> str:
    """Return the text in a fence that is longer than any run of backticks inside it."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(_SHORTEST_FENCE, longest_run + 1)
    return f"{fence}{language}\n{text}\n{fence}"
