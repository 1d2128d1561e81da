"""Writes a review's comments into the plan, in places where they change nothing else.

A slot is a place where a comment might stand, such as the end of a paragraph or a new line below it. A trial puts
comments into their slots and parses the result. A slot is harmless if the rest of the plan then parses as before.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from html.parser import HTMLParser
from math import ceil
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.core.plain_text import legible
from plan_gates.core.source import Source
from plan_gates.documents.layout import Layout
from plan_gates.review.slots import Slot, slots_near

# Matches `<!-- [from: Architect] Say who is told. -->`, and captures the author and the text.
COMMENT = re.compile(r"<!-- \[from: ([^\]\n]{1,60})\] ((?:(?!<!--|-->).)*)-->")
# In a comment, these could end it, silence a gate, close a tag or split a table's cell.
_MARKUP = ("<!--", "-->", "--!>", "</", "|", "\n")
# Releases up to 0.4 wrote such markup into their notes, in these disguises.
_OLD_ESCAPES = {"<! --": "<!--", "< /": "</", "¦": "|", "-- >": "-->", "--! >": "--!>"}
_MAX_BATCHES = 32  # Each batch of slots costs a trial, which parses the whole plan.
_CLOSED_TO_COMMENTS = ("pre", "code", "table", "script", "style", "textarea", "title")


class PlanComment(NamedTuple):
    offset: int  # the character that the comment is about
    markup: str
    is_in_gap: bool = False  # It is about whole blocks that were deleted, and so belongs in the gap that they left.


_FilledSlots = dict[Slot, list[str]]  # each slot, with the markup of its comments


def fits_in_a_comment(text: str) -> bool:
    """Return whether the text can stand in a comment just as it is."""
    return legible(text) == text and not any(markup in text for markup in _MARKUP)


def comment_markup(author: str, text: str) -> str:
    """Return the comment. The text must fit in one."""
    return f"<!-- [from: {author}] {text} -->"


def unescaped(text: str) -> str:
    """Return the text of a note that an earlier release left, with the markup that it disguised."""
    for escaped, plain in _OLD_ESCAPES.items():
        text = text.replace(escaped, plain)
    return text


def insertions_in_markdown(source: Source, comments: Sequence[PlanComment]) -> list[Edit]:
    """Return edits that put each comment in the nearest slot that does no harm. A comment with none is left out.

    A trial parses the whole plan, so in each round all the comments that still wait try their next slot together.
    """
    layout = source.parsed(Layout)
    untried_slots = {comment: slots_near(layout, comment.offset, comment.is_in_gap) for comment in comments}
    trials = _Trials(source)
    waiting = list(untried_slots)
    while waiting:
        choices = {}
        for comment in waiting:
            slot = next(untried_slots[comment], None)
            if slot is None:  # Every slot did harm, so this comment is left out.
                continue
            choices[comment] = slot
        waiting = trials.place_and_return_rejected(choices)
    return _insertions(trials.filled)


class _Trials:
    """Puts comments into the slots that prove harmless, and keeps them in `filled`."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.filled: _FilledSlots = {}

    def place_and_return_rejected(self, choices: dict[PlanComment, Slot]) -> list[PlanComment]:
        """Put each comment into its chosen slot if that is harmless, and return the other comments."""
        wanted: _FilledSlots = {}
        for comment, slot in choices.items():
            if slot not in wanted:
                wanted[slot] = list(self.filled.get(slot, ()))  # A slot keeps the comments of earlier rounds.
            wanted[slot].append(comment.markup)
        accepted = self._fill_harmless(wanted)
        return [comment for comment, slot in choices.items() if slot not in accepted]

    def _fill_harmless(self, wanted: _FilledSlots) -> set[Slot]:
        """Fill the wanted slots that are harmless, and return them.

        Nearly always, one trial shows that all are. Otherwise each is tried alone. If there are more slots than
        _MAX_BATCHES, they are tried in batches instead, and one harmful slot makes its whole batch fail.
        """
        if not wanted or self._fill_if_harmless(wanted):
            return set(wanted)
        accepted: set[Slot] = set()
        slots = list(wanted.items())
        batch_size = ceil(len(slots) / _MAX_BATCHES)
        for first in range(0, len(slots), batch_size):
            batch = dict(slots[first : first + batch_size])
            if self._fill_if_harmless(batch):
                accepted.update(batch)
        return accepted

    def _fill_if_harmless(self, slots: _FilledSlots) -> bool:
        """Fill all these slots or none, and return whether they were filled."""
        with_slots = self.filled | slots
        if not _is_harmless(self._source, with_slots):
            return False
        self.filled = with_slots
        return True


def _is_harmless(source: Source, slots: _FilledSlots) -> bool:
    """Return whether each comment would parse as a comment, and everything else as before."""
    edits = _insertions(slots)
    after = Layout(source.edited(edits))
    shift = 0  # the length of the insertions so far
    for edit in edits:
        for opening in re.finditer("<!--", edit.text):
            start = edit.start + shift + opening.start()
            if start not in after.html_starts or after.is_code(start):
                return False
        shift += len(edit.text)
    return source.parsed(Layout).is_kept_in(after, edits)


def _order_in_text(slot: Slot) -> tuple[int, bool]:
    """Return a key that sorts slots by offset. At one offset, a slot that starts a new line comes last."""
    starts_new_line = not slot.continues_line
    return slot.offset, starts_new_line


def _insertions(slots: _FilledSlots) -> list[Edit]:
    """Return one edit for each offset, in order."""
    texts: dict[int, str] = {}
    for slot in sorted(slots, key=_order_in_text):
        without_repeats = dict.fromkeys(slots[slot])
        added = "".join(slot.before + markup for markup in without_repeats) + slot.after
        texts[slot.offset] = texts.get(slot.offset, "") + added
    return [Edit(offset, offset, text) for offset, text in texts.items()]


def insertions_in_html(source: Source, comments: Sequence[PlanComment]) -> list[Edit]:
    """Return edits that put each comment before the next tag that lies outside code and tables."""
    finder = _TagFinder(source)
    finder.feed(source.text)
    offsets = [*finder.offsets, len(source.text)]
    slots: _FilledSlots = {}
    for comment in comments:
        next_tag = offsets[bisect_left(offsets, comment.offset)]
        slots.setdefault(Slot(next_tag, before=""), []).append(comment.markup)
    return _insertions(slots)


class _TagFinder(HTMLParser):
    """Collects the offsets of the tags before which a comment may stand."""

    def __init__(self, source: Source) -> None:
        super().__init__()
        self.offsets: list[int] = []
        self._source = source
        self._depth = 0  # how many elements that are closed to comments enclose the parser's position

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._note_offset()
        if tag in _CLOSED_TO_COMMENTS:
            self._depth += 1

    def handle_endtag(self, tag: str) -> None:
        self._note_offset()
        if tag in _CLOSED_TO_COMMENTS and self._depth > 0:
            self._depth -= 1

    def _note_offset(self) -> None:
        if self._depth == 0:
            line, column = self.getpos()
            line_start, _ = self._source.line_span(line)
            self.offsets.append(line_start + column)
