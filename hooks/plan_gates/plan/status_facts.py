"""Finds a status among the facts at the head of a plan: in a table, or in the middle of a line."""

import re
from itertools import takewhile

from plan_gates.documents.markdown import Block, Markdown
from plan_gates.plan.wording import Wording

_MOST_BLOCKS = 100
_LONGEST_PARAGRAPH = 2000
_END_OF_LABEL = r"(?::\*\*|\*\*:)"  # `:**` or `**:`
# In `**Owner:** Sam **Status:** Draft **Date:** May`, its group is ` Draft`.
_BOLD_STATUS = rf"(?im)\*\*status{_END_OF_LABEL}( +\S.*?)(?= \*\*[^*]+{_END_OF_LABEL}|$)"
# A first section with such a heading tells of the whole plan, and not of a task.
_HEADINGS_OF_FACTS = ("metadata", "meta", "document info", "document information", "document control")


def status_among_facts(document: Markdown) -> tuple[int, int] | None:
    """Return the range of a status that stands above the first section, or in a section such as "Metadata"."""
    head = list(takewhile(lambda block: not _starts_the_body(document, block), document.blocks[:_MOST_BLOCKS]))
    for block in head:
        if block.row and _label(document, block) == "status":
            value = _value_of_cell(document, block, head)
            return (value.start, value.end) if value else None
        if block.kind == "text" and block.ticked is None:
            found = _bold_status_in(document, block)
            if found and not document.code_around(found.start()):
                return found.span(1)
    return None


def _bold_status_in(document: Markdown, block: Block) -> re.Match[str] | None:
    text, end = document.source.text, min(block.end, block.start + _LONGEST_PARAGRAPH)
    if "**status" not in text[block.start : end].lower():  # Most plans have none, and need not compile the pattern.
        return None
    return re.compile(_BOLD_STATUS).search(text, block.start, end)


def _starts_the_body(document: Markdown, block: Block) -> bool:
    is_the_title = block.level == 1 and block is document.headings[0]
    return block.kind == "heading" and not is_the_title and _label(document, block) not in _HEADINGS_OF_FACTS


def _label(document: Markdown, block: Block) -> str:
    return document.text_of(block).strip("*_: ").lower()


def _value_of_cell(document: Markdown, label: Block, head: list[Block]) -> Block | None:
    """Return the cell beside or below the label. A table of tasks, with a status for each, gives None.

    | Status | Draft |        | Owner | Status |
    | Owner  | Sam   |        | Sam   | Draft  |
    """
    below = [cell for cell in head if cell.column is label]
    match label.row:
        case [first, beside] if first is label and not _holds_a_status(document, below):
            return beside
    return below[0] if len(below) == 1 else None


def _holds_a_status(document: Markdown, cells: list[Block]) -> bool:
    """Whether a cell has a word such as "draft" or "done", which a label of another fact has not."""
    if not cells:
        return False
    phrases = Wording({}).phrases
    groups = ("open", "partial", "finished", "dropped")
    return any(phrases[group].found_in(_label(document, cell)) for cell in cells for group in groups)
