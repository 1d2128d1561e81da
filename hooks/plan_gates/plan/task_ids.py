"""The ids that tasks are given, in checkboxes and in headings."""

from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.documents.markdown import Block
from plan_gates.plan.outline import Label, Outline

# `2.`, `2.1` or `2.1a`, but no bare number, and no start of a range or of a longer word.
_DOTTED = (
    r"[\s*_]*+(\d++(?:\.\d++)++(?:\.?[A-Za-z](?![A-Za-z]))?+|\d++(?=\.))"
    r"(?![A-Za-z\d%]|-[A-Za-z]|[-–~/.]++\d|[ *]*+[-–—~] ?\d++\.\d)"
)
_HEADING = r"[*_]*+(?i:task)\s++([A-Z]{0,3}\d++(?:\.\d++)*+[A-Za-z]?)[*_]*+(?:\s*+[:：—]|\.(?!\w)|\s++[-–]|[-–](?!\w))"
_LAST_LATIN = "\u024f"


class TaskId(NamedTuple):
    label: Label
    key: str  # equal for two spellings of one id
    section: Block | None = None  # the heading below which it must be unique; None for the whole file


def dotted_ids(outline: Outline) -> Iterator[TaskId]:
    """Yield the ids of a tasks.md, which is numbered throughout."""
    return (each._replace(section=None) for each in _checkbox_ids(outline))


def plain_ids(outline: Outline) -> Iterator[TaskId]:
    """Yield the ids of any other plan, whose numbering may start again below each heading."""
    for heading in outline.document.headings:
        # Most plans have no such heading, and need not pay for compiling the pattern.
        found = outline.match(_HEADING, heading) if "task" in outline.document.text_of(heading).lower() else None
        if found and not _is_quoted(outline, heading):
            yield TaskId(outline.label(found, 1), f"{'#' * heading.level} {found[1]}", heading.heading)
    yield from (each for each in _checkbox_ids(outline) if "." in each.key)


def _checkbox_ids(outline: Outline) -> Iterator[TaskId]:
    above: tuple[str, Block] | None = None
    for task in outline.tasks:
        found = outline.match(_DOTTED, task.block, task.text_start) if task.id else None
        if found is None or _is_quoted(outline, task.block):
            continue
        if above and above[0] == found[1] and _is_translation(outline, above[1], task.block):
            above = None
        else:
            above = found[1], task.block
            yield TaskId(outline.label(found, 1), found[1], task.block.heading)


def _is_translation(outline: Outline, first: Block, second: Block) -> bool:
    """A list in two languages gives each task twice: on neighbouring lines, and once in another alphabet."""
    texts = map(outline.document.text_of, (first, second))
    is_latin = {not any(letter.isalpha() and letter > _LAST_LATIN for letter in text) for text in texts}
    return len(is_latin) == 2 and outline.text.count("\n", first.end, second.start) == 1


def _is_quoted(outline: Outline, block: Block) -> bool:
    text = outline.source.text
    return ">" in text[text.rfind("\n", 0, block.start) + 1 : block.start].lstrip()[:1]
