"""Lists the lines that a review's edits changed, with the changed words marked."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal, NamedTuple

from plan_gates.documents.passages import lines_of
from plan_gates.review.pages.direction import Direction, line_directions
from plan_gates.review.pages.tracing import Origin, TracedText

# Matches a code span, a word or a sign. A code span counts as one word, so that it can be laid out as one.
_WORD = r"`[^`]+`|\w+|\S"
_CONTEXT_LINES = 2


class Piece(NamedTuple):
    text: str
    is_changed: bool


class DiffRow(NamedTuple):
    kind: Literal["same", "removed", "added"]
    number: int | None  # in the plan as it was graded
    pieces: list[Piece]
    direction: Direction


class _Word(NamedTuple):
    text: str
    origin: Origin


class _Line(NamedTuple):
    """Two lines are equal if they read the same and their words have the same origins."""

    text: str
    words: tuple[_Word, ...]


def hunks(before: TracedText, after: TracedText) -> list[list[DiffRow]]:
    """Return the rows of a diff. Each hunk has some changed lines, and the unchanged ones around them."""
    if before.source.text == after.source.text:
        return []
    old, new = _lines(before), _lines(after)
    old_directions, new_directions = line_directions(before.source), line_directions(after.source)
    kept_words = _all_words(old).intersection(_all_words(new))

    def rows(step: str, old_start: int, old_end: int, new_start: int, new_end: int) -> Iterator[DiffRow]:
        if step == "equal":
            for index in range(old_start, old_end):
                yield DiffRow("same", index + 1, [Piece(old[index].text, is_changed=False)], old_directions[index])
            return
        for index in range(old_start, old_end):
            yield DiffRow("removed", index + 1, _pieces(old[index], kept_words), old_directions[index])
        for index in range(new_start, new_end):
            yield DiffRow("added", None, _pieces(new[index], kept_words), new_directions[index])

    result = []
    for opcodes in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        result.append([row for opcode in opcodes for row in rows(*opcode)])
    return result


def _lines(plan: TracedText) -> list[_Line]:
    lines = []
    for number, text in enumerate(lines_of(plan.source), 1):
        line_start, _ = plan.source.line_span(number)
        words = (_Word(found[0], plan.origins[line_start + found.start()]) for found in re.finditer(_WORD, text))
        lines.append(_Line(text, tuple(words)))
    return lines


def _all_words(lines: list[_Line]) -> set[_Word]:
    return {word for line in lines for word in line.words}


def _pieces(line: _Line, kept_words: set[_Word]) -> list[Piece]:
    """Cut the line into changed and unchanged pieces. A space is changed only between two changed words."""
    *spaces_before_words, last_space = re.split(_WORD, line.text)
    parts = []
    follows_a_change = False
    for space, word in zip(spaces_before_words, line.words, strict=True):
        is_changed = word not in kept_words
        parts.append(Piece(space, is_changed and follows_a_change))
        parts.append(Piece(word.text, is_changed))
        follows_a_change = is_changed
    parts.append(Piece(last_space, is_changed=False))
    runs = groupby(parts, key=lambda part: part.is_changed)
    return [Piece("".join(part.text for part in run), is_changed) for is_changed, run in runs]
