"""Makes the edits that gates and reviewers propose for a plan, and keeps every other byte.

Each edit that is made gets a tag, which is a note with only an author. A proposal that is not carried out becomes a
note with a text. Where an edit deletes whole blocks, the place that they leave is called a gap.

Only the plan's own file is edited. Its companions are the other documents that the reviewers read. The gates and the
reviewers read an HTML plan as Markdown, but the edits are made in the HTML.
"""

import html
import posixpath
from bisect import bisect_right, insort
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from plan_gates.core.findings import Edit, Finding
from plan_gates.core.plain_text import legible
from plan_gates.core.source import Source
from plan_gates.documents.layout import Layout, growth
from plan_gates.documents.passages import Passage, file_name, occurrences
from plan_gates.review.answers import Graded, ProposedEdit
from plan_gates.review.notes import Note
from plan_gates.review.placing import Places, last_character
from plan_gates.review.result import PersonaRemark, Review

_MAX_OCCURRENCES = 1000  # of one quote; this bounds the work for a quote such as "the"


class EditOutcome(NamedTuple):
    """What became of an edit that a reviewer proposed."""

    remark: PersonaRemark
    edit: ProposedEdit  # If the edit was made, this is exactly the text that went and the text that came.
    target: Passage | None
    why_not_made: str | None


class _NotMade(Exception):
    """An edit cannot be made. The message gives the reason, to follow "Edit not made, as"."""


class Editor:
    """Takes proposals, the most urgent first. One that it cannot carry out becomes a note."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._subject = review.subject
        self._unedited = review.subject.editable  # Every offset in this class counts in this text.
        self._edits: list[Edit] = []  # in the order of the text
        self._layout: Layout | None = None  # The latest parse is kept, since the next edit starts from it.
        self._authors: dict[Edit, str] = {}
        self._notes: list[tuple[int, Note]] = []  # each with the offset that it is about
        self.outcomes: dict[str, EditOutcome] = {}

    def edited_plan(self) -> Source:
        return self._unedited.edited(self._edits)

    def placed_notes(self) -> Iterator[tuple[int, Note]]:
        """Yield each tag and note, with the offset in the edited plan of the character that it is about."""
        places = Places(self._unedited, self._edits, self._subject.is_html)
        for edit, place in zip(self._edits, places.of_edits, strict=True):
            yield place.offset, Note(self._authors[edit], is_in_gap=place.is_in_gap)
        for offset, note in self._notes:
            place = places.of_offset(offset)
            yield place.offset, note._replace(is_in_gap=place.is_in_gap)

    def take_finding(self, author: str, finding: Finding) -> None:
        """Make a gate's fix, or else leave its finding as a note."""
        note = Note(author, f"{finding.message} {finding.fix or ''}", finding)
        # The gates read a converted plan as Markdown, so their offsets do not fit the file itself.
        if self._subject.is_converted or finding.file != self._unedited.name:
            self._add_note(None, note._replace(other_file=posixpath.basename(finding.file)))
        elif finding.edits and all(map(self._is_free, finding.edits)):
            self._make(author, finding.edits)
        else:
            line_start, _ = self._unedited.line_span(finding.line)
            self._add_note(line_start + finding.column - 1, note)

    def take_remark(self, remark: PersonaRemark) -> None:
        """Make a reviewer's edit, or else leave the advice as a note."""
        persona, graded = remark
        note = Note(persona.name, graded.advice or "", remark)
        about = graded.evidence
        if graded.edit:
            outcome = self._try_edit(remark, graded.edit)
            self.outcomes[graded.point.id] = outcome
            if outcome.why_not_made is None:
                return
            note = note._replace(why_not_made=outcome.why_not_made, edit=graded.edit)
            about = outcome.target or about
        if note.text or note.edit:
            self._add_note(self._offset_of(about), note)

    def _try_edit(self, remark: PersonaRemark, proposed: ProposedEdit) -> EditOutcome:
        """Make the proposed edit if that is safe, and return what became of it."""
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
        made = ProposedEdit(quote=self._unedited.text[edit.start : edit.end], replacement=edit.text)
        return EditOutcome(remark, made, target, why_not_made=None)

    def _checked_edit(self, graded: Graded, target: Passage, proposed: ProposedEdit) -> Edit:
        """Return the edit that carries out the proposal, or raise _NotMade."""
        if not self._is_editable(target):
            raise _NotMade(f"it is for {file_name(target.source)}, which a review does not change")
        if graded.priority == "P2":
            raise _NotMade("a P2 is left to the author")
        quote = _with_plain_line_ends(self._escaped(proposed.quote))
        replacement = _with_plain_line_ends(self._escaped(proposed.replacement))
        edit = _with_outer_spaces(target, quote, legible(replacement))
        if not self._is_free(edit):
            raise _NotMade("it overlaps an edit that came first")
        # The words around a path decide whether it is a leak, so the whole plan is compared.
        before = self.edited_plan()
        if self._review.masks.adds_leak(before.text, self._unedited.edited([*self._edits, edit]).text):
            raise _NotMade("it would add a machine-local reference")
        if self._subject.is_html:
            return edit
        if self._may_break_indents(edit, target, quote, replacement):
            raise _NotMade("its quote is not indented as the code in the plan is")
        return self._set_apart(edit, before)

    def _is_editable(self, passage: Passage) -> bool:
        """Return whether the passage lies in the text that is edited, and not in a companion or a converted copy."""
        return passage.source is self._unedited

    def _may_break_indents(self, edit: Edit, target: Passage, quote: str, replacement: str) -> bool:
        """Return whether the edit involves several lines of code, whose white space the reviewer quoted wrongly.

        A quote is found by its words alone. If its indents are wrong, those of the replacement cannot be trusted.
        """
        replaced = self._unedited.text[edit.start : edit.end]
        if replaced.strip("\n") == quote.strip("\n"):
            return False
        if "\n" not in target.text and "\n" not in replacement.strip():
            return False
        layout = self._unedited.parsed(Layout)
        return any(layout.is_code(offset) for offset in range(target.start, target.end))

    def _set_apart(self, edit: Edit, before: Source) -> Edit:
        """Return the edit in a form that leaves the Markdown around it as it was, or raise _NotMade.

        A replacement that ends in a list or a quote may swallow the next line, so up to two line ends are added to it.
        `before` is the plan with the edits that were made so far.
        """
        if self._layout is None or self._layout.text != before.text:
            self._layout = Layout(before)
        shift = sum(growth(other) for other in self._edits if other < edit)  # how far those edits moved this one
        for line_ends in ("", "\n", "\n\n"):
            moved = Edit(edit.start + shift, edit.end + shift, edit.text + line_ends)
            after = Layout(before.edited([moved]))
            if self._layout.is_kept_in(after, [moved]):
                self._layout = after
                return edit._replace(text=moved.text)
        raise _NotMade("it would change how the Markdown around it is read")

    def _targets(self, graded: Graded, quote: str) -> list[Passage]:
        """Return the passages that the quote could mean: in the cited lines, else in the plan, else in a companion."""
        in_plan = list(islice(occurrences([self._unedited], self._escaped(quote)), _MAX_OCCURRENCES))
        in_companions = list(islice(occurrences(self._subject.companions, quote), _MAX_OCCURRENCES))
        if graded.evidence:
            cited = [passage for passage in in_plan + in_companions if graded.evidence.overlaps(passage)]
            if cited:
                return cited
        # No companion is edited, so one passage is enough to tell which file was meant.
        return in_plan or in_companions[:1]

    def _offset_of(self, passage: Passage | None) -> int | None:
        """Return the offset in the plan that a note on the passage is about, or None if it lies in another file."""
        if passage and self._subject.is_markdown_of_html(passage.source):
            # The reviewer read the Markdown form, so the same words are looked for in the HTML.
            passage = next(occurrences([self._unedited], self._escaped(passage.text)), None)
        if passage is None or not self._is_editable(passage):
            return None
        # The last character is taken, since a cited line may begin with a marker that belongs to no block.
        return last_character(passage.start, passage.text)

    def _escaped(self, text: str) -> str:
        """Return a reviewer's text as the plan's file would have it: in an HTML plan, `<` is `&lt;`."""
        return html.escape(text, quote=False) if self._subject.is_html else text

    def _is_free(self, edit: Edit) -> bool:
        """Return whether the edit overlaps none that was made."""
        position = bisect_right(self._edits, edit)
        neighbours = self._edits[max(position - 1, 0) : position + 1]
        return not any(other.start < edit.end and edit.start < other.end for other in neighbours)

    def _make(self, author: str, edits: Sequence[Edit]) -> None:
        for edit in edits:
            insort(self._edits, edit)
            self._authors[edit] = author

    def _add_note(self, about: int | None, note: Note) -> None:
        """Keep a note about that offset. With none, it goes at the end of the plan."""
        self._notes.append((len(self._unedited.text) if about is None else about, note))


def _with_plain_line_ends(text: str) -> str:
    """Return the text with the line ends that the plan's text has, by letting a Source normalise them."""
    return Source("", text).text


def _with_outer_spaces(target: Passage, quote: str, replacement: str) -> Edit:
    """Return the edit that replaces the target, without doubling the white space around it.

    The target was found by the quote's words alone. If the quote starts with white space that the plan has too, the
    edit replaces that too. Otherwise that space is dropped from the replacement. The same goes for the end.
    So if a reviewer replaces ` old` with ` new` and the plan has `(old)`, the result is `(new)`.
    """
    text, start, end = target.source.text, target.start, target.end
    leading = quote.removesuffix(quote.lstrip())
    trailing = quote.removeprefix(quote.rstrip())
    if text.endswith(leading, 0, start):
        start -= len(leading)
    else:
        replacement = replacement.removeprefix(leading)
    if text.startswith(trailing, end):
        end += len(trailing)
    else:
        replacement = replacement.removesuffix(trailing)
    return Edit(start, end, replacement)
