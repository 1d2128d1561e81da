"""Finds the code that a plan quotes as a file's present text, in order to replace it.

A quote is the removed lines of a diff, or the first of two fences that a phrase such as "Replace with:" joins. A lone
fence is never a quote, since it is nearly always the new code.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown
from plan_gates.plan.claim import PathClaim, Syntax, claims_between
from plan_gates.plan.extract.shape import shapes_of
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import WORDS

_SHORTEST = 8  # a shorter line is in every file
_LONGEST_GAP = 79  # characters between two fences; a joining phrase is short
# These bound the work on a huge plan.
_MAX_NAMED = 200  # the mentions of paths that are looked at, counting back
_LEAD_REACH = 100  # the characters that are read of the paragraph before a fence
_CAPTION_REACH = 200  # of a line that may be a caption
_HEADING_REACH = 40  # of a heading that may be a task's

_COMMENT_MARK = r"(?://|#|--|/\*|<!--)"
_OLD_OR_NEW = r"(?:before|after|old|new|current|currently|existing|original)(?: code)? *(?:[:(—]|$)"
_LINE_NUMBER = r"(?:around |at |~)?lines? ~?\d"
_FILE_NAME = r"(?:in |file: )?[\w./-]+\.\w+(?::[\d-]+)? *(?:$|\(|\*/|-->)"
# Matches a comment for the plan's reader: "// Before:", "# around line 40" or "// src/cart.ts".
_CAPTION = rf"(?i){_COMMENT_MARK} *(?:{_OLD_OR_NEW}|{_LINE_NUMBER}|{_FILE_NAME})"
# Matches the end of "something like this:", whose author does not claim to quote exactly. "looks like:" is exact.
_ROUGHLY = r"\b(?:(?<!looks )(?<!look )like|similar to|or similar|roughly|approximately)(?: this)?\W*$"
# Matches the two lines `--- a/cart.py` and `+++ b/cart.py`, and captures `cart.py`.
_DIFF_HEADER = r"(?m)^--- +(?:a/)?(\S+).*\n\+\+\+ .*$"
# Matches the start of "Task 3" and "T012".
_TASK_HEADING = r"(?i)\W*(?:task\b|t\d|タスク)"


class Quote(NamedTuple):
    """The lines that a plan says a file has now, and those that take their place."""

    block: Block
    start: int  # of the opening fence
    old: list[str]  # the lines that can be looked for, trimmed
    new: list[str]  # those of the replacement
    header: str = ""  # the file that a diff names


class _Fence(NamedTuple):
    """A fenced block, and its range with both markers."""

    block: Block
    start: int
    end: int


def squeezed(text: str) -> str:
    """Return the text without white space, since a plan indents and wraps code as it likes."""
    return "".join(text.split())


def quotes_in(document: Markdown) -> Iterator[Quote]:
    """Yield the quotes of each diff, and of each fence that the next one replaces."""
    fences = [_Fence(block, *block.fence) for block in document.blocks if block.fence]
    for index, fence in enumerate(fences):
        if fence.block.language in ("diff", "patch"):
            yield from _in_diff(document, fence)
            continue
        if fence is fences[-1]:
            continue
        if index > 0 and _is_nested_by_mistake(document, fences[index - 1], fence):
            continue
        following = fences[index + 1]
        if _is_replaced_by(document, fence, following):
            old = _content(document, fence).split("\n")
            new = _content(document, following).split("\n")
            yield Quote(fence.block, fence.start, _searchable(old), _searchable(new))


def _is_nested_by_mistake(document: Markdown, previous: _Fence, fence: _Fence) -> bool:
    """Whether a bare fence opens just as the previous one closes. What such a fence holds is really prose.

    This comes of a fence written inside another: the inner one's end closes the outer, whose own end opens a new one.
    """
    if fence.block.language:
        return False
    return not document.source.text[previous.end : fence.start].strip()


def _is_replaced_by(document: Markdown, first: _Fence, second: _Fence) -> bool:
    """Whether the words around two fences make the first the old code, and the second the new."""
    if second.start - first.end > _LONGEST_GAP:
        return False
    between = document.source.text[first.end : second.start]
    phrase = " ".join(re.findall(r"\w+", between.lower().replace("_", " ")))
    if phrase not in WORDS["between_old_and_new"]:
        return False
    if not first.block.lead:
        return True
    lead = document.text_of(first.block.lead)[-_LEAD_REACH:].lower()
    if re.search(_ROUGHLY, lead):
        return False
    # In "Add this … after: …" and "Add this … to: …", the first fence is the new code.
    if phrase in ("after", "to"):
        return not _last_verb_inserts(lead)
    return True


def _last_verb_inserts(lead: str) -> bool:
    """Whether the paragraph's last verb is one like "add", as against one like "replace"."""
    for word in reversed(re.findall(r"\w+", lead)):
        if word in WORDS["before_old_block"]:
            return False
        if word in WORDS["before_new_block"]:
            return True
    return False


def _content(document: Markdown, fence: _Fence) -> str:
    """Return the text between a fence's markers, less the indent or the `>` of any list or quote around the fence."""
    _, column = document.source.position(fence.start)
    margin = column - 1
    _opening_marker, *lines = document.source.text[fence.start : fence.end].rstrip().split("\n")
    has_closing_marker = lines and not lines[-1].strip("`~> \t")
    if has_closing_marker:
        lines.pop()
    return "\n".join(line[:margin].lstrip("> \t") + line[margin:] for line in lines)


def _in_diff(document: Markdown, fence: _Fence) -> Iterator[Quote]:
    """Yield a quote for the lines before the diff's first header, and one for each file that a header names."""
    pieces = re.split(_DIFF_HEADER, _content(document, fence))  # body, path, body, path, body…
    paths = ["", *pieces[1::2]]
    bodies = pieces[::2]
    for path, body in zip(paths, bodies, strict=True):
        removed = _lines_marked("-", body)
        added = _lines_marked("+", body)
        yield Quote(fence.block, fence.start, _searchable(removed), _searchable(added), path)


def _lines_marked(sign: str, diff: str) -> list[str]:
    """Return the diff's lines that start with the sign, less that sign."""
    stray_header = f"{sign}{sign}{sign} "
    return [line[1:] for line in diff.split("\n") if line.startswith(sign) and not line.startswith(stray_header)]


def _searchable(lines: list[str]) -> list[str]:
    """Return the lines that can be looked for in a file, trimmed: not the short ones, abridged ones or captions."""
    kept = []
    for line in map(str.strip, lines):
        if len(squeezed(line)) < _SHORTEST:
            continue
        if "..." in line or "…" in line:
            continue
        if not re.match(_CAPTION, line[:_CAPTION_REACH]):
            kept.append(line)
    return kept


def places_named_above(plan: Plan, quote: Quote) -> Iterator[list[PathClaim]]:
    """Yield groups of the paths that may be the quote's file, the likeliest group first.

    A diff's header is the only group. Without one, the paths of the quote's section come first, then those of its task.
    """
    if quote.header:
        outer = (quote.start, quote.start)  # empty, since no code span or link surrounds a header's path
        yield [PathClaim(shape, quote.start, Syntax.CODE, quote.block, outer) for shape in shapes_of(quote.header)]
        return
    section = quote.block.heading
    if section is None:
        yield _named_in_prose(plan, 0, quote.start)
        return
    yield _named_in_prose(plan, section.start, quote.start)
    if task := _task_heading(plan.document, section):
        yield _named_in_prose(plan, task.start, quote.start)


def _named_in_prose(plan: Plan, start: int, end: int) -> list[PathClaim]:
    named = claims_between(plan.claims, start, end)[-_MAX_NAMED:]
    return [claim for claim in named if claim.block.kind != "code" and not claim.block.fence]


def _task_heading(document: Markdown, section: Block) -> Block | None:
    """Return the heading of the task that holds the section.

    That is the nearest heading like "Task 3", from the section's own upwards. Where no heading says so, the section
    is taken for a step and its parent for the task, unless that parent is the plan's title.
    """
    heading: Block | None = section
    while heading:
        if re.match(_TASK_HEADING, document.text_of(heading)[:_HEADING_REACH]):
            return heading
        heading = heading.heading  # that of the enclosing section
    parent = section.heading
    if parent and parent.level > 1:
        return parent
    return None
