"""Writes a review's comments into the plan, in places where they change nothing else.

A slot is a place where a comment might stand, such as the end of a paragraph or a new line below it. A trial puts
comments into their slots and parses the result. A slot is harmless if the rest of the plan then parses as before.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from math import ceil
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.core.plain_text import legible
from plan_gates.core.source import Source
from plan_gates.documents.layout import Layout, Leaf

# Matches `<!-- [from: Architect] Say who is told. -->`, and captures the author and the text.
COMMENT = re.compile(r"<!-- \[from: ([^\]\n]{1,60})\] ((?:(?!<!--|-->).)*)-->")
# In a comment, these could end it, silence a gate, close a tag or split a table's cell.
_MARKUP = ("<!--", "-->", "--!>", "</", "|", "\n")
# Releases up to 0.4 wrote such markup into their notes, in these disguises.
_OLD_ESCAPES = {"<! --": "<!--", "< /": "</", "¦": "|", "-- >": "-->", "--! >": "--!>"}
_TASK_BOX = r"\[[ xX]\]\s+$"  # the end of `- [x] `
_MAX_TRIALS = 32  # Each trial parses the whole plan.
_BLOCKS_TRIED = 3  # the block that a comment is about, and the next two
_CLOSED_TO_COMMENTS = ("pre", "code", "table", "script", "style", "textarea", "title")


class PlanComment(NamedTuple):
    offset: int  # the character that the comment is about
    markup: str
    is_in_gap: bool = False  # It is about whole blocks that were deleted, and so belongs in the gap that they left.


class _Slot(NamedTuple):
    """A place for comments, with the text that goes before each of them and after the last."""

    offset: int
    before: str
    after: str = ""


_FilledSlots = dict[_Slot, list[str]]  # each slot, with the markup of its comments
_START_OF_PLAN = _Slot(0, before="\n", after="\n\n")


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


def commented_markdown(source: Source, comments: Sequence[PlanComment]) -> Source:
    """Return the plan with each comment in the nearest slot that does no harm. A comment with none is left out.

    A trial parses the whole plan, so in each round all the comments that still wait try their next slot together.
    """
    layout = source.parsed(Layout)
    waiting = {comment: _slots_near(layout, comment) for comment in comments}  # each with its untried slots
    filled: _FilledSlots = {}
    while waiting:
        choices = _next_choices(waiting)
        harmless = _harmless_slots(source, filled, _wanted_slots(choices, filled))
        filled.update(harmless)
        waiting = {comment: waiting[comment] for comment, slot in choices.items() if slot not in harmless}
    return source.edited(_insertions(filled))


def _next_choices(waiting: dict[PlanComment, Iterator[_Slot]]) -> dict[PlanComment, _Slot]:
    """Take each comment's next slot. A comment that has tried all its slots is dropped."""
    choices = {}
    for comment, untried_slots in waiting.items():
        if slot := next(untried_slots, None):
            choices[comment] = slot
    return choices


def _wanted_slots(choices: dict[PlanComment, _Slot], filled: _FilledSlots) -> _FilledSlots:
    """Return each chosen slot with what it would hold: the comments that it has already, and then the new ones."""
    wanted: _FilledSlots = {}
    for comment, slot in choices.items():
        if slot not in wanted:
            wanted[slot] = list(filled.get(slot, ()))
        wanted[slot].append(comment.markup)
    return wanted


def _slots_near(layout: Layout, comment: PlanComment) -> Iterator[_Slot]:
    """Yield the slots that are worth a trial, the nearest first."""
    text, blocks = layout.text, layout.leaves
    index = bisect_right(blocks, comment.offset, key=lambda block: block.end)  # of the block that it is about
    if comment.is_in_gap:
        block_above = blocks[index - 1] if index else None
        yield from _slots_in_gap(text, block_above)
    for block in blocks[index : index + _BLOCKS_TRIED]:
        # A line of marks alone, such as `$$` or `:::`, closes a block in some dialects, and must stay alone.
        if block.kind == "Paragraph" and re.search(r"\w", _last_line(text, block)):
            yield _Slot(block.end, before=" ")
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


def _slots_in_gap(text: str, block_above: Leaf | None) -> Iterator[_Slot]:
    """Yield the slot where deleted blocks stood. Outside a list or a quote, a blank line sets it apart."""
    if block_above is None:
        yield _START_OF_PLAN
    elif not _ends_in_ignore_comment(text, block_above):
        slot = _slot_below(text, block_above)
        is_at_top_level = slot.before == "\n"
        if is_at_top_level:
            slot = slot._replace(before="\n\n")
        yield slot


def _end_of_plan(text: str) -> _Slot:
    if text.endswith("\n"):
        return _Slot(len(text), before="\n", after="\n")
    return _Slot(len(text), before="\n\n")


def _ends_in_ignore_comment(text: str, block: Leaf) -> bool:
    """Return whether the block's last line has an ignore comment, which must stay directly above the next line."""
    return "plan-gates:" in _last_line(text, block)


def _last_line(text: str, block: Leaf) -> str:
    return text[text.rfind("\n", 0, block.end) + 1 : block.end]


def _slot_below(text: str, block: Leaf) -> _Slot:
    """Return the slot on a new line below the block, inside the same list item or quote."""
    line_end = text.find("\n", block.end)
    offset = len(text) if line_end < 0 else line_end
    margin = _margin_of(text, block)
    # Only a blank line ends these blocks for every parser. Inside a list, one would spread the items apart.
    if block.kind in ("Table", "HtmlBlock") and not margin:
        return _Slot(offset, before="\n\n")
    return _Slot(offset, before=f"\n{margin}")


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


def _harmless_slots(source: Source, filled: _FilledSlots, wanted: _FilledSlots) -> _FilledSlots:
    """Return the wanted slots that can be filled as well. Nearly always that is all of them, which one trial shows."""
    if not wanted or _is_harmless(source, filled | wanted):
        return wanted
    harmless: _FilledSlots = {}
    slots = list(wanted.items())
    batch_size = ceil(len(slots) / _MAX_TRIALS)
    for first in range(0, len(slots), batch_size):
        batch = dict(slots[first : first + batch_size])
        if _is_harmless(source, filled | harmless | batch):
            harmless.update(batch)
    return harmless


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


def _insertions(slots: _FilledSlots) -> list[Edit]:
    """Return one edit for each offset, in order. What stays on the line comes before what starts a new one."""
    texts: dict[int, str] = {}
    for slot in sorted(slots, key=lambda slot: (slot.offset, slot.before != " ")):
        added = "".join(slot.before + markup for markup in dict.fromkeys(slots[slot])) + slot.after
        texts[slot.offset] = texts.get(slot.offset, "") + added
    return [Edit(offset, offset, text) for offset, text in texts.items()]


def commented_html(source: Source, comments: Sequence[PlanComment]) -> Source:
    """Return the HTML plan with each comment before the next tag that lies outside code and tables."""
    finder = _TagFinder(source)
    finder.feed(source.text)
    offsets = [*finder.offsets, len(source.text)]
    slots: _FilledSlots = {}
    for comment in comments:
        next_tag = offsets[bisect_left(offsets, comment.offset)]
        slots.setdefault(_Slot(next_tag, before=""), []).append(comment.markup)
    return source.edited(_insertions(slots))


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
