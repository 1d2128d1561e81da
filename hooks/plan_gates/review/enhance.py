"""Writes the fixes into the plan. Models only propose edits; this makes them, so the rest stays byte for byte."""

import html
from bisect import bisect_right, insort
from collections.abc import Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from plan_gates.core.findings import Edit, Finding
from plan_gates.core.source import Source
from plan_gates.documents.layout import Layout, growth
from plan_gates.review.answers import Graded, ProposedEdit
from plan_gates.review.comments import COMMENT, PlanComment, comment_markup, commented_html, commented_markdown
from plan_gates.review.passages import Passage, file_name, occurrences
from plan_gates.review.plain_text import legible
from plan_gates.review.result import PersonaRemark, Review

_MAX_OCCURRENCES = 1000


class EditOutcome(NamedTuple):
    remark: PersonaRemark
    edit: ProposedEdit  # If the edit was made, this is exactly the text that went and the text that came.
    target: Passage | None
    why_not_made: str | None


class Improvement(NamedTuple):
    """This is the improved plan. Its own text is not masked yet, and its comments hold no leak."""

    plan: Source
    without_comments: Source
    notes: dict[str, Finding | PersonaRemark]  # For each comment that asks for something, this gives its cause.
    outcomes: dict[str, EditOutcome]  # by the point's id


def improve(review: Review) -> Improvement:
    editor = _Editor(review)
    for gate in review.gates:
        for finding in gate.findings:
            editor.take_finding(gate.name, finding)
    for remark in sorted(review.remarks, key=lambda each: each.graded.priority or ""):
        if remark.graded.priority:
            editor.take_remark(remark)
    return editor.result()


class _NotMade(Exception):
    """An edit cannot be made. The message gives the reason, to follow "Edit not made, as"."""


class _Editor:
    """Takes proposals, the most urgent first. One that it cannot carry out becomes a note."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._subject = review.subject
        self._base = review.subject.editable
        self._edits: list[Edit] = []
        self._layout: Layout | None = None  # The latest parse is kept, since the next edit starts from it.
        self._tags: dict[Edit, str] = {}
        self._notes: list[tuple[PlanComment, Finding | PersonaRemark]] = []
        self._outcomes: dict[str, EditOutcome] = {}

    def result(self) -> Improvement:
        edited = self._base.edited(self._edits)
        shifts = list(accumulate(map(growth, self._edits), initial=0))
        ends = [
            edit.start + shift + max(len(edit.text.rstrip()) - 1, 0)
            for edit, shift in zip(self._edits, shifts, strict=False)
        ]
        comments = [PlanComment(end, self._tags[edit]) for edit, end in zip(self._edits, ends, strict=True)]
        for (offset, markup), _ in self._notes:
            begun = bisect_right(self._edits, offset, key=lambda edit: edit.start)
            is_replaced = begun and offset < self._edits[begun - 1].end
            comments.append(PlanComment(ends[begun - 1] if is_replaced else offset + shifts[begun], markup))
        plan = (commented_html if self._subject.is_html else commented_markdown)(edited, comments)
        written = {found[0] for found in COMMENT.finditer(plan.text)}
        notes = {note.markup: cause for note, cause in self._notes if note.markup in written}
        return Improvement(plan, edited, notes, self._outcomes)

    def take_finding(self, author: str, finding: Finding) -> None:
        is_here = finding.file == self._base.name and self._subject.plan is self._subject.original
        if is_here and finding.edits and all(map(self._is_free, finding.edits)):
            self._make(author, finding.edits)
            return
        where = "" if is_here else f" in {finding.file.rpartition('/')[2]}"
        about = self._base.line_span(finding.line)[0] + finding.column - 1 if is_here else None
        self._note(author, about, f"{finding.kind}{where}: {finding.message} {finding.fix or ''}", finding)

    def take_remark(self, remark: PersonaRemark) -> None:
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
            text = f"{graded.priority} {graded.point.id}: {' '.join(words)}"
            self._note(persona.name, self._offset_of(about), text, remark)

    def _try_edit(self, remark: PersonaRemark, proposed: ProposedEdit) -> EditOutcome:
        targets = self._targets(remark.graded, proposed.quote)
        if len(targets) != 1:
            why = "its quote occurs more than once" if targets else "its quote is not in the plan"
            return EditOutcome(remark, proposed, None, why)
        [target] = targets
        try:
            edit = self._checked_edit(remark.graded, target, proposed)
        except _NotMade as reason:
            return EditOutcome(remark, proposed, target, str(reason))
        self._make(remark.persona.name, [edit])
        return EditOutcome(remark, ProposedEdit(self._base.text[edit.start : edit.end], edit.text), target, None)

    def _checked_edit(self, graded: Graded, target: Passage, proposed: ProposedEdit) -> Edit:
        """Return the edit that carries out the proposal, or raise _NotMade."""
        if target.source is not self._base:
            raise _NotMade(f"it is for {file_name(target.source)}, which a review does not change")
        if graded.priority == "P2":
            raise _NotMade("a P2 is left to the author")
        quote, replacement = (Source("", self._spelt(text)).text for text in proposed)
        edit = _with_outer_spaces(target, quote, legible(replacement))
        if not self._is_free(edit):
            raise _NotMade("it overlaps an edit that came first")
        # The words around a path decide whether it is a leak, so the whole plan is compared.
        before = self._base.edited(self._edits)
        if self._review.masks.adds_leak(before.text, self._base.edited([*self._edits, edit]).text):
            raise _NotMade("it would add a machine-local reference")
        if self._subject.is_html:
            return edit
        is_misquoted = self._base.text[edit.start : edit.end].strip("\n") != quote.strip("\n")
        if is_misquoted and "\n" in (target.text + replacement.strip()) and self._is_code(target):
            raise _NotMade("its quote is not indented as the code in the plan is")
        return self._set_apart(edit, before)

    def _is_code(self, passage: Passage) -> bool:
        return any(map(self._base.parsed(Layout).is_code, range(passage.start, passage.end)))

    def _set_apart(self, edit: Edit, before: Source) -> Edit:
        """Return the edit, with the line ends that keep the following text out of its last block, or raise _NotMade."""
        if self._layout is None or self._layout.text != before.text:
            self._layout = Layout(before)
        shift = sum(growth(other) for other in self._edits if other < edit)
        for line_ends in ("", "\n", "\n\n"):
            moved = Edit(edit.start + shift, edit.end + shift, edit.text + line_ends)
            after = Layout(before.edited([moved]))
            if self._layout.is_kept_in(after, [moved]):
                self._layout = after
                return edit._replace(text=moved.text)
        raise _NotMade("it would change how the Markdown around it is read")

    def _targets(self, graded: Graded, quote: str) -> list[Passage]:
        """Return the passages that the quote could mean. The lines that the point cites settle a doubt."""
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
            self._tags[edit] = comment_markup(author, "")

    def _note(self, author: str, about: int | None, text: str, cause: Finding | PersonaRemark) -> None:
        # A note goes into the plan, which must gain neither a leak nor a mask.
        markup = comment_markup(author, self._review.masks.elide(text))
        self._notes.append((PlanComment(len(self._base.text) if about is None else about, markup), cause))


def _with_outer_spaces(target: Passage, quote: str, replacement: str) -> Edit:
    """Return the edit of a passage that was found by its words alone, so that no indent or line end is doubled."""
    text, start, end = target.source.text, target.start, target.end
    leading, trailing = quote.removesuffix(quote.lstrip()), quote.removeprefix(quote.rstrip())
    if text.endswith(leading, 0, start):
        start -= len(leading)
    else:
        replacement = replacement.removeprefix(leading)
    if text.startswith(trailing, end):
        end += len(trailing)
    else:
        replacement = replacement.removesuffix(trailing)
    return Edit(start, end, replacement)
