"""Lists the places in a Markdown plan where a comment might stand. Such a place is called a slot.

A comment on the list item `- Add an alert.` has these slots, among others:

    - Add an alert. <!-- at the end of the paragraph -->
      <!-- on a new line below the paragraph, inside the item -->

A block is a paragraph, heading, table or the like. A gap is the place that deleted blocks have left.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.documents.layout import Layout
from plan_gates.documents.leaves import Leaf

_TASK_BOX = r"\[[ xX]\]\s+$"  # the end of `- [x] `
_BLOCKS_TRIED = 3  # the block that a comment is about, and the next two


class Slot(NamedTuple):
    """A place for comments, with the white space that must surround them there."""

    offset: int
    before: str  # written before each comment
    after: str = ""  # written after the last comment
    continues_line: bool = False  # whether the comments share the last line of a paragraph


_START_OF_PLAN = Slot(0, before="\n", after="\n\n")


def slots_near(layout: Layout, offset: int, is_in_gap: bool) -> Iterator[Slot]:
    """Yield the slots for a comment on the character at `offset`, or on the gap there. The nearest comes first."""
    text, blocks = layout.text, layout.leaves
    index = bisect_right(blocks, offset, key=lambda block: block.end)  # of the first block that ends after the offset
    if is_in_gap:
        if index == 0:
            yield _START_OF_PLAN
        elif not _ends_in_ignore_comment(text, blocks[index - 1]):
            yield _slot_below(text, blocks[index - 1], wants_blank_line=True)
    for block in blocks[index : index + _BLOCKS_TRIED]:
        # A line of marks alone, such as `$$` or `:::`, closes a block in some dialects, and must stay alone.
        if block.kind == "Paragraph" and re.search(r"\w", _last_line(text, block)):
            yield Slot(block.end, before=" ", continues_line=True)
        if not _ends_in_ignore_comment(text, block):
            yield _slot_below(text, block)
    yield _end_of_plan(text)
    # The last block may be a fence that was never closed, which would swallow a comment at the end. So the last resorts
    # are below the last block but one, below the first block, and at the very start.
    if len(blocks) > 1:
        yield _slot_below(text, blocks[-2])
    if blocks:
        yield _slot_below(text, blocks[0])
    yield _START_OF_PLAN


def _end_of_plan(text: str) -> Slot:
    if text.endswith("\n"):
        return Slot(len(text), before="\n", after="\n")
    return Slot(len(text), before="\n\n")


def _ends_in_ignore_comment(text: str, block: Leaf) -> bool:
    """Return whether the block's last line has an ignore comment, which must stay directly above the next line."""
    return "plan-gates:" in _last_line(text, block)


def _last_line(text: str, block: Leaf) -> str:
    return text[text.rfind("\n", 0, block.end) + 1 : block.end]


def _slot_below(text: str, block: Leaf, *, wants_blank_line: bool = False) -> Slot:
    """Return the slot on a new line below the block, inside the same list item or quote.

    A blank line is put above the slot only outside lists and quotes, since it would spread a list's items apart.
    """
    line_end = text.find("\n", block.end)
    offset = len(text) if line_end < 0 else line_end
    if margin := _margin_of(text, block):
        return Slot(offset, before=f"\n{margin}")
    needs_blank_line = block.kind in ("Table", "HtmlBlock")  # Nothing else ends these blocks for every parser.
    if wants_blank_line or needs_blank_line:
        return Slot(offset, before="\n\n")
    return Slot(offset, before="\n")


def _margin_of(text: str, block: Leaf) -> str:
    """Return what a new line must start with to stay in the block's list item or quote: `>   ` for `> - [ ] Go`."""
    markers = text[text.rfind("\n", 0, block.start) + 1 : block.start]
    without_box = re.sub(_TASK_BOX, "", markers)
    margin = re.sub(r"[^\t>]", " ", without_box)  # Bullets and numbers become spaces.
    is_indented_code = block.kind == "CodeBlock" and not text.startswith(("```", "~~~"), block.start)
    if is_indented_code:  # With the code's own indent, the comment would be one more line of it.
        indent = "\t" if margin.endswith("\t") else "    "
        return margin.removesuffix(indent)
    return margin
