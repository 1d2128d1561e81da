"""Finds what differs between two texts, down to the word."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal, NamedTuple

from plan_gates.core.source import Source
from plan_gates.documents.passages import lines_of
from plan_gates.review.pages.direction import Direction, line_directions

_WORD = r"`[^`\n]+`|\w+|\s+|."  # a code span is one word, so that it can be laid out as one
MAX_WORDS = 4000  # comparing is quadratic; a longer stretch is marked whole
_CONTEXT_LINES = 2


class Piece(NamedTuple):
    text: str
    is_changed: bool


class Compared(NamedTuple):
    before: list[list[Piece]]
    after: list[list[Piece]]


class DiffRow(NamedTuple):
    kind: Literal["same", "removed", "added"]
    number: int | None  # in the plan as it was graded
    pieces: list[Piece]
    direction: Direction


def hunks(before: Source, after: Source) -> list[list[DiffRow]]:
    if before.text == after.text:
        return []
    old, new = lines_of(before), lines_of(after)
    old_directions, new_directions = line_directions(before), line_directions(after)

    def rows(step: str, old_start: int, old_end: int, new_start: int, new_end: int) -> Iterator[DiffRow]:
        if step == "equal":
            for n in range(old_start, old_end):
                yield DiffRow("same", n + 1, [Piece(old[n], False)], old_directions[n])
            return
        pieces = compare(old[old_start:old_end], new[new_start:new_end])
        yield from (
            DiffRow("removed", n + 1, line, old_directions[n]) for n, line in enumerate(pieces.before, old_start)
        )
        yield from (DiffRow("added", None, line, new_directions[n]) for n, line in enumerate(pieces.after, new_start))

    groups = SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES)
    return [[row for opcode in group for row in rows(*opcode)] for group in groups]


def compare(before: Sequence[str], after: Sequence[str]) -> Compared:
    """Return each line before and after, cut into changed and unchanged pieces."""
    old, new = ([re.findall(_WORD, text) for text in texts] for texts in (before, after))
    # Spaces would match anywhere, and tie unrelated sentences together.
    old_words, new_words = ([word for words in side for word in words if not word.isspace()] for side in (old, new))
    is_too_long = max(len(old_words), len(new_words)) > MAX_WORDS
    blocks = [] if is_too_long else SequenceMatcher(None, old_words, new_words).get_matching_blocks()
    return Compared(
        _in_pieces(old, {block.a + n for block in blocks for n in range(block.size)}),
        _in_pieces(new, {block.b + n for block in blocks for n in range(block.size)}),
    )


def _in_pieces(texts: list[list[str]], kept: set[int]) -> list[list[Piece]]:
    """Return each text's words joined into pieces. `kept` numbers the unchanged words, not counting spaces."""
    result, number = [], 0
    for words in texts:
        marked = []
        for position, word in enumerate(words):
            if word.isspace():
                marked.append(Piece(word, 0 < position < len(words) - 1 and not {number - 1, number} & kept))
            else:
                marked.append(Piece(word, number not in kept))
                number += 1
        runs = groupby(marked, key=lambda piece: piece.is_changed)
        result.append([Piece("".join(piece.text for piece in run), is_changed) for is_changed, run in runs])
    return result
