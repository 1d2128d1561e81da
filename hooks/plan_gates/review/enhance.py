"""Writes the improved plan: the plan with a review's edits, and with comments that explain them.

An edit gets a comment that names its author: `<!-- [from: Architect] -->`. Advice that was not carried out gets one
with a text: `<!-- [from: SRE] Add an alert. -->`.

The review's HTML pages must find the note behind each comment, and tell it from a comment that an earlier review left.
So the plan is written in three steps, and the pages follow the first two:

1. The edits are made.
2. The comments are added. Each ends in a stamp, as in `<!-- [from: SRE] Add an alert. 3fa9c2d1e07b-4 -->`.
3. The stamps are removed.
"""

import hashlib
import re
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.review.comments import COMMENT, PlanComment, comment_markup, insertions_in_html, insertions_in_markdown
from plan_gates.review.editor import Editor, EditOutcome
from plan_gates.review.notes import Note, wording_of
from plan_gates.review.result import Review

_HASH_LENGTH = 12  # hexadecimal digits in a stamp


class Improvement(NamedTuple):
    """The improved plan. Local paths are masked in its comments, but not yet in the rest of its text."""

    edits: dict[Edit, str]  # step 1: the edits in the order of the text, each with its author
    insertions: list[Edit]  # step 2: the stamped comments, at their offsets in the edited plan
    plan: Source  # after step 3, for the user
    comments: dict[str, Note]  # the note behind each comment, by the comment's stamped markup
    outcomes: dict[str, EditOutcome]  # by the point's id

    @property
    def notes(self) -> list[Note]:
        """Return the notes that give advice, without those that only name an edit's author."""
        return [note for note in self.comments.values() if note.cause]


def improve(review: Review, run_folder: str) -> Improvement:
    """Return the plan with the review's edits and comments. The notes point to the files in `run_folder`."""
    editor = Editor(review)
    for gate in review.gates:
        for finding in gate.findings:
            editor.take_finding(gate.name, finding)
    with_priority = [remark for remark in review.remarks if remark.graded.priority]
    for remark in sorted(with_priority, key=lambda each: str(each.graded.priority)):  # P0 comes first.
        editor.take_remark(remark)
    return _with_comments(review, editor, run_folder)


def _with_comments(review: Review, editor: Editor, run_folder: str) -> Improvement:
    """Write the editor's notes into the edited plan as comments."""
    edited = editor.edited_plan()
    stamps = _Stamps(edited)
    to_write = []
    notes_by_markup = {}
    for offset, note in editor.placed_notes():
        wording = wording_of(note, run_folder, review.masks)
        markup = comment_markup(note.author, f"{wording} {stamps.stamp_for(note)}".lstrip())
        to_write.append(PlanComment(offset, markup, note.is_in_gap))
        notes_by_markup[markup] = note  # Notes with equal comments look the same, so the last stands for all.

    insertions_for = insertions_in_html if review.subject.is_html else insertions_in_markdown
    insertions = insertions_for(edited, to_write)
    stamped = edited.edited(insertions)
    return Improvement(
        edits=editor.edits_with_authors(),
        insertions=insertions,
        plan=stamps.removed_from(stamped),
        comments=_notes_written_in(stamped, notes_by_markup),
        outcomes=editor.outcomes,
    )


def _notes_written_in(plan: Source, notes_by_markup: dict[str, Note]) -> dict[str, Note]:
    """Return the notes whose comments are in the plan. A comment that would harm the Markdown was left out."""
    markups = (found[0] for found in COMMENT.finditer(plan.text))
    return {markup: notes_by_markup[markup] for markup in markups if markup in notes_by_markup}


class _Likeness(NamedTuple):
    """What two notes must share to get the same stamp."""

    text: str
    gap: int | None  # the offset in the deleted blocks that the note is about; None for a note beside some text


class _Stamps:
    """Makes stamps such as `3fa9c2d1e07b-4`: a hash of the plan, which the plan cannot already hold, and a number."""

    def __init__(self, plan: Source) -> None:
        self._hash = hashlib.sha256(plan.text.encode()).hexdigest()[:_HASH_LENGTH]
        self._numbers: dict[_Likeness, int] = {}

    def stamp_for(self, note: Note) -> str:
        """Return the note's stamp. Like notes share one, so that comments.py can tell a repeat and drop it."""
        key = _Likeness(note.text, note.offset if note.is_in_gap else None)
        if key not in self._numbers:
            self._numbers[key] = len(self._numbers)
        return f"{self._hash}-{self._numbers[key]}"

    def removed_from(self, stamped: Source) -> Source:
        stamps = re.finditer(rf" {self._hash}-\d+", stamped.text)
        return stamped.edited(Edit(found.start(), found.end(), "") for found in stamps)
