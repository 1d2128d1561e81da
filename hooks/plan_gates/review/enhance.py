"""Writes the fixes into the plan. Models only propose; this applies, so that the rest stays byte for byte."""

import html
from bisect import bisect_right, insort
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from plan_gates.core.findings import Edit, Finding
from plan_gates.documents.source import Source
from plan_gates.review.answers import Graded, ProposedEdit
from plan_gates.review.comments import CommentPlaces
from plan_gates.review.passages import Passage, file_name, occurrences, on_lines
from plan_gates.review.plain_text import legible
from plan_gates.review.result import Remark, Review, next_step

_GATE_NAMES = {"leaks": "check-plan-safety", "paths": "check-plan-paths"}
_MAX_OCCURRENCES = 1000


class EditOutcome(NamedTuple):
    remark: Remark
    edit: ProposedEdit
    target: Passage | None
    why_not_made: str | None


class Improvement(NamedTuple):
    """No text in it is masked yet, but for the comments."""

    plan: Source
    without_comments: Source
    notes: int  # the comments that ask the author for something, rather than tag a change
    outcomes: dict[str, EditOutcome]  # by the point's id


def improve(review: Review) -> Improvement:
    editor = _Editor(review)
    for gate in review.gates:
        for finding in gate.findings:
            editor.take_finding(_GATE_NAMES.get(gate.gate, f"Gate {gate.gate}"), finding)
    for remark in sorted(review.remarks, key=lambda each: each.graded.priority or ""):
        if remark.graded.priority:
            editor.take_remark(remark)
    return editor.result()


class _Editor:
    """Takes proposals, the most urgent first. One that it cannot carry out becomes a note."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._subject = review.subject
        self._base = review.subject.editable
        self._comments = CommentPlaces(self._base, review.subject.is_html)
        self._edits: list[Edit] = []
        self._notes = 0
        self._outcomes: dict[str, EditOutcome] = {}

    def result(self) -> Improvement:
        plan = self._base.edited([*self._edits, *self._comments.insertions(self._edits)])
        return Improvement(plan, self._base.edited(self._edits), self._notes, self._outcomes)

    def take_finding(self, author: str, finding: Finding) -> None:
        is_here = finding.file == self._base.name and self._subject.plan is self._subject.original
        if is_here and finding.edits and all(map(self._is_free, finding.edits)):
            self._make(author, finding.edits)
            return
        where = "" if is_here else f" in {finding.file.rpartition('/')[2]}"
        about = self._base.line_span(finding.line)[0] + finding.column - 1 if is_here else None
        self._note(author, about, f"{finding.kind}{where}: {finding.message} {next_step(finding)}")

    def take_remark(self, remark: Remark) -> None:
        persona, graded = remark
        words, about = [graded.advice] if graded.advice else [], graded.evidence
        if graded.edit:
            outcome = self._outcomes[graded.point.id] = self._try_edit(remark, graded.edit)
            if outcome.why_not_made is None:
                return
            quote, replacement = graded.edit
            words.append(f"Edit not made, as {outcome.why_not_made}: “{quote}” → “{replacement}”")
            about = outcome.target or about
        if words:
            self._note(persona.name, self._offset_of(about), f"{graded.priority} {graded.point.id}: {' '.join(words)}")

    def _try_edit(self, remark: Remark, proposed: ProposedEdit) -> EditOutcome:
        targets = self._targets(remark.graded, proposed.quote)
        if len(targets) != 1:
            why = "its quote occurs more than once" if targets else "its quote is not in the plan"
            return EditOutcome(remark, proposed, None, why)
        [target] = targets
        edit = Edit(target.start, target.end, legible(Source("", self._spelt(proposed.replacement)).text))
        why_not = self._objection(remark.graded, target, edit)
        if why_not is None:
            self._make(remark.persona.name, [edit])
        return EditOutcome(remark, proposed, target, why_not)

    def _objection(self, graded: Graded, target: Passage, edit: Edit) -> str | None:
        if target.source is not self._base:
            return f"it is for {file_name(target.source)}, which a review does not change"
        if graded.priority == "P2":
            return "a P2 is left to the author"
        if not self._is_free(edit):
            return "it overlaps an edit that came first"
        # Whole lines, since the words around a path decide whether it is a leak.
        lines, text = on_lines(self._base, target.first_line, target.last_line), self._base.text
        edited = text[lines.start : edit.start] + edit.text + text[edit.end : lines.end]
        if self._review.masks.adds_leak(lines.text, edited):
            return "it would add a machine-local reference"
        return None

    def _targets(self, graded: Graded, quote: str) -> list[Passage]:
        """The places that the quote could mean. The lines that the point cites settle a doubt."""
        in_plan = list(islice(occurrences([self._base], self._spelt(quote)), _MAX_OCCURRENCES))
        elsewhere = list(islice(occurrences(self._subject.companions, quote), _MAX_OCCURRENCES))
        cited = [each for each in (*in_plan, *elsewhere) if graded.evidence and graded.evidence.overlaps(each)]
        return cited or in_plan or elsewhere[:1]

    def _offset_of(self, passage: Passage | None) -> int | None:
        if passage and passage.source is self._subject.plan and self._subject.is_html:
            passage = next(occurrences([self._base], self._spelt(passage.text)), None)
        if passage is None or passage.source is not self._base:
            return None
        # Its last character, since a cited line may begin with a marker that belongs to no block.
        return passage.start + max(len(passage.text.rstrip()) - 1, 0)

    def _spelt(self, text: str) -> str:
        return html.escape(text, quote=False) if self._subject.is_html else text

    def _is_free(self, edit: Edit) -> bool:
        position = bisect_right(self._edits, edit)
        neighbours = self._edits[max(position - 1, 0) : position + 1]
        return not any(other.start < edit.end and edit.start < other.end for other in neighbours)

    def _make(self, author: str, edits: Sequence[Edit]) -> None:
        for edit in edits:
            insort(self._edits, edit)
            self._comments.add(edit.start, edit.end, f"[from: {author}]")

    def _note(self, author: str, about: int | None, text: str) -> None:
        # Masked for good, or applying the review would copy a leak into its own note.
        self._comments.add(about, about, f"[from: {author}] {self._review.masks.hide(text)}")
        self._notes += 1
