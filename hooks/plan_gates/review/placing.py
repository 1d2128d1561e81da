"""Works out where each tag and note belongs in the plan, once the edits have been made."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.documents.layout import Layout, growth

_SPACE_AND_QUOTE_MARKS = "> \t\n"  # what stands between two lines of text, also in a block quote


class CommentPlace(NamedTuple):
    offset: int  # the character of the edited plan that a comment is about
    is_in_gap: bool = False  # Whole blocks were deleted here, so there is no such character.


class Places:
    """Turns places in the plan as it was into places in the edited plan."""

    def __init__(self, plan: Source, edits: Sequence[Edit], is_html: bool) -> None:
        """The edits must be in order, and must not overlap."""
        self._edits = edits
        # `_shifts[n]` is how far the first n edits move the text that follows them.
        self._shifts = list(accumulate(map(growth, edits), initial=0))
        self.of_edits: list[CommentPlace] = []
        for edit, shift in zip(edits, self._shifts, strict=False):
            place = _place_before_shifting(plan, edit, is_html)
            offset = max(place.offset + shift, 0)  # A deletion may leave no character before it.
            self.of_edits.append(CommentPlace(offset, place.is_in_gap))

    def of_offset(self, offset: int) -> CommentPlace:
        """Return where that character is now. One that an edit replaced has the place of that edit."""
        edits_before = bisect_right(self._edits, offset, key=lambda edit: edit.start)
        if edits_before > 0 and offset < self._edits[edits_before - 1].end:
            return self.of_edits[edits_before - 1]
        return CommentPlace(offset + self._shifts[edits_before])


def last_character(start: int, text: str) -> int:
    """Return the offset of the last character that is no space, in a text that stands at `start`."""
    return start + max(len(text.rstrip()) - 1, 0)


def _place_before_shifting(plan: Source, edit: Edit, is_html: bool) -> CommentPlace:
    """Return where the edit ends, as if the edits before it had not moved the text."""
    if is_html:  # The steps below go by Markdown's lines and blocks.
        return CommentPlace(last_character(edit.start, edit.text))
    start, end, new_text = _without_repeated_lines(plan.text, edit)
    if new_text.strip():
        return CommentPlace(last_character(start, new_text))
    return _place_of_deletion(plan, start, end)


def _place_of_deletion(plan: Source, start: int, end: int) -> CommentPlace:
    """Return the place for a deletion from Markdown. The examples delete from the paragraph "One. Two."."""
    cut_blocks = [block for block in plan.parsed(Layout).leaves if block.start < end and start < block.end]
    if not cut_blocks:  # Only what lies between blocks went, such as a blank line.
        return CommentPlace(start)
    if cut_blocks[0].start < start:  # "Two." went, so the comment is about the end of "One."
        kept = plan.text[:start].rstrip(_SPACE_AND_QUOTE_MARKS)
        return CommentPlace(len(kept) - 1)
    if end < cut_blocks[-1].end:  # "One." went, so the comment is about the start of "Two."
        return CommentPlace(start)
    return CommentPlace(start, is_in_gap=True)  # The whole paragraph went.


def _without_repeated_lines(text: str, edit: Edit) -> Edit:
    """Return the edit without the lines at its ends that it leaves as they are. Reviewers quote those as context."""
    old = _lines_and_line_ends(text[edit.start : edit.end])
    new = _lines_and_line_ends(edit.text)
    head = _shared_start(old, new)
    old_rest, new_rest = old[len(head) :], new[len(head) :]
    tail = _shared_start(old_rest[::-1], new_rest[::-1])
    head_size, tail_size = len("".join(head)), len("".join(tail))
    return Edit(edit.start + head_size, edit.end - tail_size, edit.text[head_size : len(edit.text) - tail_size])


def _lines_and_line_ends(text: str) -> list[str]:
    return re.findall(r".+|\n", text)


def _shared_start(old: list[str], new: list[str]) -> list[str]:
    """Return the items with which both lists start."""
    shared = []
    for old_item, new_item in zip(old, new, strict=False):
        if old_item != new_item:
            break
        shared.append(old_item)
    return shared
