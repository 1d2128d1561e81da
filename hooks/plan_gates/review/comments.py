"""Writes a review's comments into the plan, in places where they change nothing else."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from math import ceil
from typing import NamedTuple

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.documents.layout import Layout, Leaf
from plan_gates.review.plain_text import one_line

COMMENT = re.compile(r"<!-- \[from: ([^\]\n]{1,60})\] ((?:(?!<!--|-->).)*)-->")  # It captures the author and the text.
_MAX_TRIALS = 32  # Each trial parses the whole plan.
_CLOSED_TO_COMMENTS = ("pre", "code", "table", "script", "style", "textarea", "title")
# With these, no text can end its comment, silence a gate, close a tag or split a table's cell.
_ESCAPES = {"<!--": "<! --", "</": "< /", "|": "¦", "-->": "-- >", "--!>": "--! >"}


class PlanComment(NamedTuple):
    offset: int  # This is the character that the comment is about.
    markup: str
    is_in_gap: bool = False  # It is about blocks that were deleted at the offset.


class _Slot(NamedTuple):
    """This is a place for comments, with the text that goes before each of them and after the last."""

    offset: int
    before: str
    after: str = ""


def comment_markup(author: str, text: str) -> str:
    safe = one_line(f"[from: {author}] {text}")
    for plain, escaped in _ESCAPES.items():
        safe = safe.replace(plain, escaped)
    return f"<!-- {safe} -->"


def unescaped(text: str) -> str:
    """Return a comment's text as its author wrote it, but for its line ends."""
    for plain, escaped in _ESCAPES.items():
        text = text.replace(escaped, plain)
    return text


def commented_markdown(source: Source, comments: Sequence[PlanComment]) -> Source:
    """Return the plan with each comment in the nearest slot that does no harm. A comment with none is left out."""
    layout = source.parsed(Layout)
    waiting = [(comment.markup, _slots_near(layout, comment)) for comment in comments]
    filled: dict[_Slot, list[str]] = {}
    while waiting:
        offers = [(markup, slots, slot) for markup, slots in waiting if (slot := next(slots, None))]
        wanted: dict[_Slot, list[str]] = {}
        for markup, _, slot in offers:
            wanted.setdefault(slot, list(filled.get(slot, ()))).append(markup)
        harmless = _harmless_slots(source, filled, wanted)
        filled |= harmless
        waiting = [(markup, slots) for markup, slots, slot in offers if slot not in harmless]
    return source.edited(_insertions(filled))


def _slots_near(layout: Layout, comment: PlanComment) -> Iterator[_Slot]:
    """Yield the slots that are worth a trial, the nearest first."""
    text = layout.text
    number = bisect_right(layout.leaves, comment.offset, key=lambda leaf: leaf.end)
    if comment.is_in_gap and number == 0:
        yield _Slot(0, "\n", "\n\n")
    elif comment.is_in_gap and "plan-gates:" not in _last_line(text, layout.leaves[number - 1]):
        below = _slot_below(text, layout.leaves[number - 1])
        yield below._replace(before="\n\n") if below.before == "\n" else below
    for leaf in layout.leaves[number : number + 3]:
        last_line = _last_line(text, leaf)
        # A line of marks alone, such as `$$` or `:::`, closes a block in some dialects, and must stay alone.
        if leaf.kind == "Paragraph" and re.search(r"\w", last_line):
            yield _Slot(leaf.end, " ")
        if "plan-gates:" not in last_line:  # An ignore comment must stay directly above its line.
            yield _slot_below(text, leaf)
    yield _Slot(len(text), "\n", "\n") if text.endswith("\n") else _Slot(len(text), "\n\n")
    # The plan may end in a block that was never closed.
    yield from (_slot_below(text, leaf) for leaf in (*layout.leaves[-2:-1], *layout.leaves[:1]))
    yield _Slot(0, "\n", "\n\n")


def _last_line(text: str, leaf: Leaf) -> str:
    return text[text.rfind("\n", 0, leaf.end) + 1 : leaf.end]


def _slot_below(text: str, leaf: Leaf) -> _Slot:
    """Return the slot on a new line below the block, inside the same list item or quote."""
    markers = text[text.rfind("\n", 0, leaf.start) + 1 : leaf.start]
    margin = re.sub(r"[^\t>]", " ", re.sub(r"\[[ xX]\]\s+$", "", markers))
    if leaf.kind == "CodeBlock" and not text.startswith(("```", "~~~"), leaf.start):
        margin = margin.removesuffix("\t") if margin.endswith("\t") else margin.removesuffix("    ")
    # Only a blank line ends these blocks for every parser. Inside a list, one would spread the items apart.
    needs_blank_line = leaf.kind in ("Table", "HtmlBlock") and not margin
    line_end = text.find("\n", leaf.end)
    return _Slot(len(text) if line_end < 0 else line_end, "\n\n" if needs_blank_line else f"\n{margin}")


def _harmless_slots(
    source: Source, filled: dict[_Slot, list[str]], wanted: dict[_Slot, list[str]]
) -> dict[_Slot, list[str]]:
    """Return the wanted slots that can be filled as well. Nearly always that is all of them, which one trial shows."""
    if not wanted or _is_harmless(source, filled | wanted):
        return wanted
    harmless: dict[_Slot, list[str]] = {}
    slots, size = list(wanted.items()), ceil(len(wanted) / _MAX_TRIALS)
    for first in range(0, len(slots), size):
        batch = dict(slots[first : first + size])
        if _is_harmless(source, filled | harmless | batch):
            harmless |= batch
    return harmless


def _is_harmless(source: Source, slots: dict[_Slot, list[str]]) -> bool:
    """Return whether each comment would parse as a comment, and everything else as before."""
    edits = _insertions(slots)
    after = Layout(source.edited(edits))
    shift = 0
    for edit in edits:
        starts = (edit.start + shift + found.start() for found in re.finditer("<!--", edit.text))
        if any(start not in after.html_starts or after.is_code(start) for start in starts):
            return False
        shift += len(edit.text)
    return source.parsed(Layout).is_kept_in(after, edits)


def _insertions(slots: dict[_Slot, list[str]]) -> list[Edit]:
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
    slots: dict[_Slot, list[str]] = {}
    for comment in comments:
        slots.setdefault(_Slot(offsets[bisect_left(offsets, comment.offset)], ""), []).append(comment.markup)
    return source.edited(_insertions(slots))


class _TagFinder(HTMLParser):
    """Collects the offsets of the tags before which a comment may stand."""

    def __init__(self, source: Source) -> None:
        super().__init__()
        self.offsets: list[int] = []
        self._source = source
        self._depth = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._take(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._take(tag, -1)

    def _take(self, tag: str, step: int) -> None:
        if self._depth == 0:
            line, column = self.getpos()
            self.offsets.append(self._source.line_span(line)[0] + column)
        if tag in _CLOSED_TO_COMMENTS:
            self._depth = max(self._depth + step, 0)
