"""Makes the edits that gates and reviewers propose for a plan, and keeps a note on each proposal.

A gate is an automatic check, whose finding may come with a fix. A reviewer is a model, whose remark may come with an
edit. Say that the architect proposes to replace "forever" with "three times":

- If that is safe, the edit is made and gets a tag, which is a note that only names the architect.
- If not, the plan stays as it is and gets a note with the architect's advice and the reason.

Only the plan is edited, and never another document that the reviewers read. Gates and reviewers read an HTML plan as
Markdown, but it is the HTML that is edited. Offsets here count in the unedited text, unless a docstring says otherwise.
"""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.core.findings import Edit, Finding
from plan_gates.core.source import Source
from plan_gates.documents.passages import Passage, occurrences
from plan_gates.review.answers import ProposedEdit
from plan_gates.review.draft import Draft
from plan_gates.review.notes import Note
from plan_gates.review.placing import Places, last_character
from plan_gates.review.proposals import NotMade, escaped, find_target, safe_edit
from plan_gates.review.result import PersonaRemark, Review


class EditOutcome(NamedTuple):
    """What became of an edit that a reviewer proposed."""

    remark: PersonaRemark
    edit: ProposedEdit  # If the edit was made, this is exactly the text that went and the text that came.
    target: Passage | None  # where the quoted text was found
    why_not_made: str | None


class Editor:
    """Takes findings and remarks, the most urgent first, since the first of two overlapping edits wins."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._subject = review.subject  # the plan and the documents that go with it
        self._unedited = review.subject.editable
        self._end_of_plan = len(self._unedited.text)
        self._draft = Draft(self._unedited)
        self._notes: list[tuple[int, Note]] = []  # each with the offset that it is about
        self.outcomes: dict[str, EditOutcome] = {}  # by the id of the point that the reviewer graded

    def take_finding(self, author: str, finding: Finding) -> None:
        """Make a gate's fix, or else leave its finding as a note."""
        note = Note(author, f"{finding.message} {finding.fix or ''}", finding)
        if not self._has_usable_position(finding):
            # The note goes at the end, and names the file since its place does not show what it is about.
            self._notes.append((self._end_of_plan, note._replace(other_file=posixpath.basename(finding.file))))
        elif finding.edits and all(map(self._draft.has_room_for, finding.edits)):
            for edit in finding.edits:
                self._draft.add(edit, author)
        else:
            line_start, _ = self._unedited.line_span(finding.line)
            self._notes.append((line_start + finding.column - 1, note))

    def _has_usable_position(self, finding: Finding) -> bool:
        """Return whether the finding's line and offsets count in the text that is edited."""
        if self._subject.is_converted:  # The plan is HTML or JSON, and the gate read another form of it.
            return False
        return finding.file == self._unedited.name

    def take_remark(self, remark: PersonaRemark) -> None:
        """Make a reviewer's edit, or else leave the advice as a note."""
        persona, graded = remark
        note = Note(persona.name, graded.advice or "", remark)
        if not graded.edit:
            if note.text:
                self._notes.append((self._offset_for_note(graded.evidence), note))
            return
        outcome = self._try_edit(remark, graded.edit)
        self.outcomes[graded.point.id] = outcome
        if outcome.why_not_made is not None:
            note = note._replace(why_not_made=outcome.why_not_made, edit=graded.edit)
            self._notes.append((self._offset_for_note(outcome.target or graded.evidence), note))

    def _try_edit(self, remark: PersonaRemark, proposed: ProposedEdit) -> EditOutcome:
        """Make the proposed edit if that is safe, and return what became of it."""
        target = None
        try:
            target = find_target(self._subject, proposed.quote, cited=remark.graded.evidence)
            edit = safe_edit(self._review, self._draft, remark.graded, target, proposed)
        except NotMade as reason:
            return EditOutcome(remark, proposed, target, why_not_made=str(reason))
        self._draft.add(edit, remark.persona.name)
        made = ProposedEdit(quote=self._unedited.text[edit.start : edit.end], replacement=edit.text)
        return EditOutcome(remark, made, target, why_not_made=None)

    def _offset_for_note(self, passage: Passage | None) -> int:
        """Return the offset that a note on the passage is about, or the plan's end if the plan lacks the passage."""
        if passage and self._subject.is_markdown_of_html(passage.source):
            # The reviewer read the Markdown form, so the same words are looked for in the HTML.
            passage = next(occurrences([self._unedited], escaped(self._subject, passage.text)), None)
        if passage is None or passage.source is not self._unedited:
            return self._end_of_plan
        # The last character is taken, since a cited line may begin with a marker, such as `>`, that is in no block.
        return last_character(passage.start, passage.text)

    def edited_plan(self) -> Source:
        return self._draft.edited()

    def edits_with_authors(self) -> dict[Edit, str]:
        """Return the edits that were made, in the order of the text."""
        return {edit: self._draft.authors[edit] for edit in self._draft.edits}

    def placed_notes(self) -> Iterator[tuple[int, Note]]:
        """Yield each tag and note, with the offset in the edited plan of the character that it is about.

        Where whole blocks were deleted, there is no such character. The note is then said to be in a gap.
        """
        places = Places(self._unedited, self._draft.edits, self._subject.is_html)
        for edit, place in zip(self._draft.edits, places.of_edits, strict=True):
            yield place.offset, Note(self._draft.authors[edit], is_in_gap=place.is_in_gap, offset=edit.start)
        for offset, note in self._notes:
            place = places.of_offset(offset)
            yield place.offset, note._replace(is_in_gap=place.is_in_gap, offset=offset)
