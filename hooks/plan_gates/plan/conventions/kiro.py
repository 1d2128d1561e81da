"""Reads what the requirements.md and tasks.md of a Kiro feature say.

In requirements.md, the heading `### Requirement 3` has numbered criteria below it, and the line `2. WHEN…` is
criterion 3.2. In tasks.md, a task cites criteria with a line such as `_Requirements: 3.2, 4.1-4.3_`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.documents.markdown import Block
from plan_gates.plan.outline import BULLET, Label, Outline

Number = tuple[int, ...]  # 3.2 is (3, 2)

_REQUIREMENT_LEVELS = (2, 3, 4)  # of the headings that may open a requirement
_NUMBER = r"\d{1,9}(?:\.\d{1,9}){0,5}+(?!\d)"  # matches `3` and `3.2`
# Matches the start of "Requirement 3: Totals" and "**要件 3**", but not "Requirement 3a" or "Requirement 3-5".
_REQUIREMENT = rf"(?i)[*_]*+(?:requirement|要件)\s*+(?P<number>{_NUMBER})(?![a-z]|[-–][\da-z])"
_AFTER_DOTTED_NUMBER = r"(?<=\.\d)|(?<=\.\d\d)"  # matches the empty place after `3.2` or `3.12`
# Matches "2. ", "2) " and "3.2 " at the start of a line. Only a dotted number may lack the closing mark.
_CRITERION = rf"(?m)^(?P<number>{_NUMBER})(?:[.)]|{_AFTER_DOTTED_NUMBER})[ \t]"
# Matches "- _Requirements: 3.2, 4.1", up to the closing underscore.
_CITATION_LINE = (
    rf"(?im)^[ \t]*+{BULLET}?"
    r"[_*]*+(?:requirements?|要件)[_*]*+[ \t]?[:：]"  # the word and its colon, with any emphasis
    r"[_* \t]*+(?P<list>[^_\n]*)"
)
_KEYWORD = r"(?:(?:requirements?|reqs?\.?|要件)[ \t]*+)?"  # matches "Req. ", or nothing
_RANGE_MARK = r"\s*+(?:[-–—~〜～]|\.\.|to|through)\s*+"  # matches "-" and " to "
# Matches "3.2", "Req 4.1-4.3" and "4.1 to 4.3".
_CITED = (
    rf"(?i)[\s*`]*+{_KEYWORD}"
    rf"(?P<ids>(?P<first>{_NUMBER})(?:{_RANGE_MARK}{_KEYWORD}(?P<last>{_NUMBER}))?)"
)
_ASIDE = r"[(（][^()（）]*+[)）]"  # matches "(in part)"
_LIST_ITEM = r"[^,、，;]+"  # matches what stands between commas or semicolons


class NumberedRequirement(NamedTuple):
    """A requirement's heading, and the criteria below it."""

    label: Label
    number: Number
    criteria: list[tuple[Number, Label]]


class Citation(NamedTuple):
    """One id, or a range of them."""

    label: Label
    first: Number
    last: Number


class _Title(NamedTuple):
    """The heading that opens a requirement."""

    heading: Block
    label: Label  # of its number
    number: Number


def _number(written: str) -> Number:
    return tuple(map(int, written.split(".")))


def dotted(number: Number) -> str:
    return ".".join(map(str, number))


def requirements(outline: Outline) -> Iterator[NumberedRequirement]:
    """Yield each requirement. Its text ends at the next requirement, or at a heading of its own level or above."""
    current = None
    for heading in outline.document.headings:
        title = _requirement_title(outline, heading)
        if current and (title or heading.level <= current.heading.level):
            yield _requirement(outline, current, end=heading.start)
            current = None
        if title:
            current = title
    if current:
        yield _requirement(outline, current, end=len(outline.prose))


def _requirement_title(outline: Outline, heading: Block) -> _Title | None:
    if heading.level not in _REQUIREMENT_LEVELS:
        return None
    found = outline.match(_REQUIREMENT, heading)
    if found is None:
        return None
    return _Title(heading, outline.label(found, "number"), _number(found["number"]))


def _requirement(outline: Outline, title: _Title, end: int) -> NumberedRequirement:
    """Return the requirement, with the criteria between its title and `end`."""
    criteria = []
    for line in re.compile(_CRITERION).finditer(outline.prose, title.heading.end, end):
        number = _number(line["number"])
        if len(number) == 1:  # "2." under requirement 3 is 3.2
            number = title.number + number
        criteria.append((number, outline.label(line, "number")))
    return NumberedRequirement(title.label, title.number, criteria)


def citations(tasks: Outline) -> Iterator[Citation]:
    """Yield the citations of the `_Requirements:` lines. An item with other words, such as "3 retries", is skipped."""
    for line in re.finditer(_CITATION_LINE, tasks.prose):
        for item in re.finditer(_LIST_ITEM, _as_plain_list(line["list"])):
            cited = re.match(_CITED, item.group())
            if cited is None:
                continue
            other_words = item.group()[cited.end() :].strip(" \t*`.。")
            if not other_words:
                yield _citation(tasks, cited, line.start("list") + item.start())


def _as_plain_list(text: str) -> str:
    """Blank out each aside, and put a comma for each "and". Spaces fill the gaps, so that no offset moves."""
    without_asides = re.sub(_ASIDE, lambda aside: " " * len(aside.group()), text)
    return without_asides.replace(" and ", " ,   ")


def table_citations(tasks: Outline) -> Iterator[Citation]:
    """Yield the ids in the first cell of each table row, as in a coverage matrix."""
    for block in tasks.document.blocks:
        is_first_cell = block.row and block.row[0] is block
        if not is_first_cell:
            continue
        for item in re.finditer(_LIST_ITEM, tasks.document.text_of(block)):
            if cited := re.match(_CITED, item.group()):
                yield _citation(tasks, cited, block.start + item.start())


def _citation(tasks: Outline, cited: re.Match[str], item_start: int) -> Citation:
    """Make a citation of a match of `_CITED` in the list item that starts at that offset."""
    first = _number(cited["first"])
    last = _number(cited["last"] or cited["first"])
    omitted = len(first) - len(last)
    if omitted > 0:  # 2.1-4 ends at 2.4
        last = first[:omitted] + last
    label = Label(tasks.source, item_start + cited.start("ids"), cited["ids"])
    return Citation(label, first, last)
