"""Writes the fixes into the plan. Models only propose edits; this makes them, so the rest stays byte for byte."""

import hashlib
import html
import re
from bisect import bisect_right, insort
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, takewhile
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


class Note(NamedTuple):
    """This is what a comment says, without the escapes that it needs in the plan. It is not masked yet."""

    author: str
    text: str = ""
    cause: Finding | PersonaRemark | None = None  # A tag, which only says who made a change, has none.
    other_file: str | None = None  # A finding may lie outside the plan.
    why_not_made: str | None = None
    edit: ProposedEdit | None = None
    is_in_gap: bool = False


class Improvement(NamedTuple):
    """This is the improved plan. Its own text is not masked yet, and its comments hold no leak."""

    plan: Source
    without_comments: Source
    stamped: Source  # In this copy a stamp tells the run's comments from those that an earlier review left.
    comments: dict[str, Note]  # by their markup in the stamped copy
    outcomes: dict[str, EditOutcome]  # by the point's id

    @property
    def notes(self) -> list[Note]:
        return [note for note in self.comments.values() if note.cause]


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
        self._tags: dict[Edit, Note] = {}
        self._notes: list[tuple[int, Note]] = []
        self._outcomes: dict[str, EditOutcome] = {}

    def result(self) -> Improvement:
        edited = self._base.edited(self._edits)
        stamp = hashlib.sha256(edited.text.encode()).hexdigest()[:12]  # A plan cannot hold its own hash.
        comments, notes = [], {}
        for offset, note in self._placed_notes():
            wording = self._review.masks.elide(_wording(note))  # The plan must gain neither a leak nor a mask.
            markup = comment_markup(note.author, f"{wording} {stamp}{note.is_in_gap:d}")
            comments.append(PlanComment(offset, markup, note.is_in_gap))
            notes[markup] = note
        stamped = (commented_html if self._subject.is_html else commented_markdown)(edited, comments)
        plan = stamped.edited(Edit(*found.span(), "") for found in re.finditer(rf" {stamp}\d", stamped.text))
        written = {found[0]: notes[found[0]] for found in COMMENT.finditer(stamped.text) if found[0] in notes}
        return Improvement(plan, edited, stamped, written, self._outcomes)

    def _placed_notes(self) -> Iterator[tuple[int, Note]]:
        """Yield each tag and note, with the offset in the edited plan of the character that it is about."""
        shifts = list(accumulate(map(growth, self._edits), initial=0))
        places = []
        for edit, shift in zip(self._edits, shifts, strict=False):
            offset, is_in_gap = self._place_of_change(edit)
            places.append((max(offset + shift, 0), is_in_gap))
            yield places[-1][0], self._tags[edit]._replace(is_in_gap=is_in_gap)
        for offset, note in self._notes:
            begun = bisect_right(self._edits, offset, key=lambda edit: edit.start)
            is_replaced = begun and offset < self._edits[begun - 1].end
            moved, is_in_gap = places[begun - 1] if is_replaced else (offset + shifts[begun], False)
            yield moved, note._replace(is_in_gap=is_in_gap)

    def _place_of_change(self, edit: Edit) -> tuple[int, bool]:
        """Return where the edit's change ends once it is made, and whether whole blocks leave a gap there."""
        if self._subject.is_html:
            return edit.start + max(len(edit.text.rstrip()) - 1, 0), False
        start, end, text = _without_repeated_lines(self._base.text, edit)
        if text.strip():
            return start + len(text.rstrip()) - 1, False
        cut = [leaf for leaf in self._base.parsed(Layout).leaves if leaf.start < end and start < leaf.end]
        if cut and cut[0].start < start:
            return len(self._base.text[:start].rstrip("> \t\n")) - 1, False
        return start, bool(cut) and cut[-1].end <= end

    def take_finding(self, author: str, finding: Finding) -> None:
        is_here = finding.file == self._base.name and self._subject.plan is self._subject.original
        if is_here and finding.edits and all(map(self._is_free, finding.edits)):
            self._make(author, finding.edits)
            return
        other_file = None if is_here else finding.file.rpartition("/")[2]
        about = self._base.line_span(finding.line)[0] + finding.column - 1 if is_here else None
        self._note(about, Note(author, f"{finding.message} {finding.fix or ''}", finding, other_file))

    def take_remark(self, remark: PersonaRemark) -> None:
        persona, graded = remark
        note, about = Note(persona.name, graded.advice or "", remark), graded.evidence
        if graded.edit:
            outcome = self._outcomes[graded.point.id] = self._try_edit(remark, graded.edit)
            if outcome.why_not_made is None:
                return
            note = note._replace(why_not_made=outcome.why_not_made, edit=graded.edit)
            about = outcome.target or about
        if note.text or note.edit:
            self._note(self._offset_of(about), note)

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
            self._tags[edit] = Note(author)

    def _note(self, about: int | None, note: Note) -> None:
        self._notes.append((len(self._base.text) if about is None else about, note))


def _wording(note: Note) -> str:
    """Return what the note's comment says after its author."""
    if note.cause is None:
        return ""
    if isinstance(note.cause, Finding):
        where = f" in {note.other_file}" if note.other_file else ""
        return f"{note.cause.kind}{where}: {note.text}"
    graded, edit = note.cause.graded, note.edit
    unmade = f"Edit not made, as {note.why_not_made}: “{edit.quote}” → “{edit.replacement}”" if edit else ""
    return f"{graded.priority} {graded.point.id}: {note.text} {unmade}"


def _without_repeated_lines(text: str, edit: Edit) -> Edit:
    """Return the edit without the lines at its ends that it leaves as they are. Reviewers quote those as context."""
    old, new = (re.findall(r".+|\n", each) for each in (text[edit.start : edit.end], edit.text))
    head = _shared_start(old, new)
    tail = _shared_start(old[len(head) :][::-1], new[len(head) :][::-1])
    before, after = len("".join(head)), len("".join(tail))
    return Edit(edit.start + before, edit.end - after, edit.text[before : len(edit.text) - after])


def _shared_start(old: list[str], new: list[str]) -> list[str]:
    return [line for line, _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))]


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
