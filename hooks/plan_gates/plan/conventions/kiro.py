"""What the requirements.md and tasks.md of a Kiro feature say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.plan.outline import BULLET, Label, Outline

Number = tuple[int, ...]  # 3.2 is (3, 2)

_NUMBER = r"\d{1,9}(?:\.\d{1,9}){0,5}+(?!\d)"
_REQUIREMENT = rf"(?i)[*_]*+(?:requirement|要件)\s*+({_NUMBER})(?![a-z]|[-–][\da-z])"
_CRITERION = rf"(?m)^({_NUMBER})(?:[.)]|(?<=\.\d)|(?<=\.\d\d))[ \t]"
_CITATION_LINE = rf"(?im)^[ \t]*+{BULLET}?[_*]*+(?:requirements?|要件)[_*]*+[ \t]?[:：][_* \t]*+([^_\n]*)"
_KEYWORD = r"(?:(?:requirements?|reqs?\.?|要件)[ \t]*+)?"
_CITED = rf"(?i)[\s*`]*+{_KEYWORD}(?P<all>({_NUMBER})(?:\s*+(?:[-–—~〜～]|\.\.|to|through)\s*+{_KEYWORD}({_NUMBER}))?)"
_ASIDE = r"[(（][^()（）]*+[)）]"
_PIECE = r"[^,、，;]+"


class NumberedRequirement(NamedTuple):
    label: Label
    number: Number
    criteria: list[tuple[Number, Label]]


class Citation(NamedTuple):
    """One id, or a range of them."""

    label: Label
    first: Number
    last: Number


def _number(written: str) -> Number:
    return tuple(map(int, written.split(".")))


def dotted(number: Number) -> str:
    return ".".join(map(str, number))


def requirements(outline: Outline) -> Iterator[NumberedRequirement]:
    headings = outline.document.headings
    starts = {each: found for each in headings if 2 <= each.level <= 4 and (found := outline.match(_REQUIREMENT, each))}
    ends, current = {}, None
    for heading in headings:
        if current and (heading in starts or heading.level <= current.level):
            ends[current], current = heading.start, None
        if heading in starts:
            current = heading
    for heading, found in starts.items():
        number, criteria = _number(found[1]), []
        for line in re.compile(_CRITERION).finditer(outline.prose, heading.end, ends.get(heading, len(outline.prose))):
            own = _number(line[1])
            criteria.append((own if len(own) > 1 else number + own, outline.label(line, 1)))
        yield NumberedRequirement(outline.label(found, 1), number, criteria)


def citations(tasks: Outline) -> Iterator[Citation]:
    """Yield the citations of the `_Requirements:` lines. Free text cites nothing."""
    for line in re.finditer(_CITATION_LINE, tasks.prose):
        listed = re.sub(_ASIDE, lambda aside: " " * len(aside[0]), line[1]).replace(" and ", " ,   ")
        for piece in re.finditer(_PIECE, listed):
            if (found := re.match(_CITED, piece[0])) and not piece[0][found.end() :].strip(" \t*`.。"):
                yield _citation(tasks, found, line.start(1) + piece.start())


def table_citations(tasks: Outline) -> Iterator[Citation]:
    """The ids that open the rows of a table, as in a coverage matrix."""
    for cell in tasks.document.blocks:
        if cell.row and cell.row[0] is cell:
            for piece in re.finditer(_PIECE, tasks.document.text_of(cell)):
                if found := re.match(_CITED, piece[0]):
                    yield _citation(tasks, found, cell.start + piece.start())


def _citation(tasks: Outline, found: re.Match[str], offset: int) -> Citation:
    first, last = _number(found[2]), _number(found[3] or found[2])
    if len(last) < len(first):  # 2.1-4 ends at 2.4
        last = first[: -len(last)] + last
    return Citation(Label(tasks.source, offset + found.start("all"), found["all"]), first, last)
