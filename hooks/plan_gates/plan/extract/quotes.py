"""Finds the code that a plan quotes as a file's present text, in order to replace it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown
from plan_gates.plan.claim import PathClaim, Syntax, claims_between
from plan_gates.plan.extract.shape import shapes_of
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import WORDS

_SHORTEST = 8  # a shorter line is in every file
_MAX_NAMED = 200
# A comment such as "// Before:", "# around line 40" or "// src/cart.ts".
_CAPTION = (
    r"(?i)(?://|#|--|/\*|<!--) *(?:(?:before|after|old|new|current|currently|existing|original)(?: code)? *(?:[:(—]|$)"
    r"|(?:around |at |~)?lines? ~?\d|(?:in |file: )?[\w./-]+\.\w+(?::[\d-]+)? *(?:$|\(|\*/|-->))"
)
# The author does not claim to quote exactly.
_ROUGHLY = r"\b(?:(?<!looks )(?<!look )like|similar to|or similar|roughly|approximately)(?: this)?\W*$"
_DIFF_HEADER = r"(?m)^--- +(?:a/)?(\S+).*\n\+\+\+ .*$"


class Quote(NamedTuple):
    block: Block
    start: int  # of the opening fence
    old: list[str]  # the lines that can be looked for, trimmed
    new: list[str]  # those of the replacement
    header: str = ""  # the file that a diff names


def squeezed(text: str) -> str:
    """Return the text without white space, since a plan indents and wraps code as it likes."""
    return "".join(text.split())


def quotes_in(document: Markdown) -> Iterator[Quote]:
    """A lone fence is never one: it is nearly always the new code."""
    text = document.source.text
    fences = [(block, *block.fence) for block in document.blocks if block.fence]
    for number, (block, start, end) in enumerate(fences):
        if block.language in ("diff", "patch"):
            yield from _in_diff(block, start, _content(document, start, end))
        elif number + 1 < len(fences):
            _, next_start, next_end = fences[number + 1]
            # Where fences are nested by mistake, one opens as another closes, and what it holds is prose.
            is_astray = number and not block.language and not text[fences[number - 1][2] : start].strip()
            if next_start - end < 80 and not is_astray and _replaces(document, block, text[end:next_start]):
                old, new = _content(document, start, end), _content(document, next_start, next_end)
                yield Quote(block, start, _telling(old.split("\n")), _telling(new.split("\n")))


def _replaces(document: Markdown, first: Block, between: str) -> bool:
    phrase = " ".join(re.findall(r"\w+", between.lower().replace("_", " ")))
    if phrase not in WORDS["joins"]:
        return False
    lead = document.text_of(first.lead)[-100:].lower() if first.lead else ""
    if re.search(_ROUGHLY, lead):
        return False
    # In "Add this … after: …", the first block is the new one.
    verbs = [word for word in re.findall(r"\w+", lead) if word in WORDS["inserts"] | WORDS["swaps"]]
    return phrase not in ("after", "to") or not verbs or verbs[-1] in WORDS["swaps"]


def _content(document: Markdown, start: int, end: int) -> str:
    """A fence's lines, less the indent or the `>` of the list or quote that it is in."""
    source = document.source
    margin = source.position(start)[1] - 1
    lines = source.text[start:end].rstrip().split("\n")[1:]
    if lines and not lines[-1].strip("`~> \t"):
        lines.pop()
    return "\n".join(line[:margin].lstrip("> \t") + line[margin:] for line in lines)


def _in_diff(block: Block, start: int, content: str) -> Iterator[Quote]:
    """Yield a quote for each file of the diff."""
    pieces = ["", *re.split(_DIFF_HEADER, content)]
    for header, body in zip(pieces[::2], pieces[1::2], strict=True):
        lines = body.split("\n")
        old, new = ([line[1:] for line in lines if line[:1] == sign and line[:4] != f"{sign * 3} "] for sign in "-+")
        yield Quote(block, start, _telling(old), _telling(new), header)


def _telling(lines: list[str]) -> list[str]:
    """Return the lines, less those that are too short to tell or that were written for the plan's reader."""
    long = (line.strip() for line in lines if len(squeezed(line)) >= _SHORTEST)
    return [line for line in long if "..." not in line and "…" not in line and not re.match(_CAPTION, line[:200])]


def places_named_above(plan: Plan, quote: Quote) -> Iterator[list[PathClaim]]:
    """The paths that may be the quote's file: a diff's own, else those of its section, else those of its task."""
    if quote.header:
        outer = (quote.start, quote.start)
        yield [PathClaim(shape, quote.start, Syntax.CODE, quote.block, outer) for shape in shapes_of(quote.header)]
        return
    section, task = quote.block.heading, _task_heading(plan.document, quote.block.heading)
    for heading in (section, task) if task else (section,):
        named = claims_between(plan.claims, heading.start if heading else 0, quote.start)[-_MAX_NAMED:]
        yield [claim for claim in named if claim.block.kind != "code" and not claim.block.fence]


def _task_heading(document: Markdown, section: Block | None) -> Block | None:
    """The heading above a step's own. A plan's title is no task, and a task takes no file from its neighbours."""
    heading = section
    while heading and not re.match(r"(?i)\W*(?:task\b|t\d|タスク)", document.text_of(heading)[:40]):
        heading = heading.heading
    parent = section and section.heading
    return heading or (parent if parent and parent.level > 1 else None)
