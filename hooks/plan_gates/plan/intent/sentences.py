"""Gives the sentences of a plan in the form that the readers of cues take.

That form is in lower case, without asterisks, and has `THING` (`¤`) in place of each path and code span, so that the
words in those are not taken for cues. Around `b.py`, "**Copy** `a.py` to `b.py` now." gives "copy ¤ to " and " now.".
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.intent.grammar import THING

# These bounds keep the work on one path small in a plan of any size.
_REACH = 400  # characters of context on either side
_LONGEST_PROSE = 10 * _REACH
_MOST_CELLS = 20

_FILLER = "\x01"  # replaces each character of a path or a code span, so that offsets still hold
_RUN_OF_FILLERS = re.compile(f"{_FILLER}{_FILLER}*")  # means the same as `+`, but is searched for faster
_SENTENCE_END = re.compile(
    r"[.!?](?<!e\.g.)(?<!i\.e.)(?<!etc.)(?<!vs.)(?<!\d.)[*_]*\s"  # ". " or ".** ", but not in "e.g. " or "1. "
    r"|。"
    r"|\n(?=[ \t]*(?:[A-Z@]|\*\*))"  # a line break before a capital, an `@` or bold text
)


class Sentences:
    """The sentences of one plan. `claims` are its paths."""

    def __init__(self, text: str, claims: Sequence[PathClaim]) -> None:
        self._text = text
        self._by_block: dict[Block, list[PathClaim]] = {}
        for claim in claims:
            self._by_block.setdefault(claim.block, []).append(claim)
        self._masked: dict[Block, str] = {}
        self._around = lru_cache(maxsize=1024)(self._read_around)

    def start_of(self, block: Block) -> str:
        """Return the block's first few lines."""
        return _plain(self._mask(block)[:_REACH])

    def prose_of(self, block: Block) -> str:
        """Return all of the block, unless it is very long."""
        return _plain(self._mask(block)[:_LONGEST_PROSE])

    def last_of(self, block: Block) -> str:
        """Return the block's last sentence."""
        ending = self._mask(block)[-_REACH:].rstrip(" .*")
        return _plain(_SENTENCE_END.split(ending)[-1])

    def beside(self, cell: Block) -> list[str]:
        """Return the start of each other cell in the cell's row. A block outside a table has none."""
        row = cell.row or []
        return [self.start_of(other) for other in row[:_MOST_CELLS] if other is not cell]

    def around(self, claim: PathClaim) -> tuple[str, str]:
        """Return the path's sentence before the path, and after it. In a block of code, both are empty."""
        if claim.block.kind == "code":
            return "", ""
        return self._around(claim.block, *claim.outer)

    def _read_around(self, block: Block, start: int, end: int) -> tuple[str, str]:
        masked = self._mask(block)
        before = _sentence_before(masked, start - block.start)
        following = masked[end - block.start : end - block.start + _REACH]
        after = _SENTENCE_END.split(following, maxsplit=1)[0]
        return _plain(before), _plain(after)

    def _mask(self, block: Block) -> str:
        if block not in self._masked:
            self._masked[block] = self._with_fillers(block)
        return self._masked[block]

    def _with_fillers(self, block: Block) -> str:
        """Return the block's text with fillers over its code and paths, and spaces over its HTML tags."""
        ranges = {(span.start, span.end) for span in block.spans}
        ranges.update(claim.outer for claim in self._by_block.get(block, ()))
        pieces = []
        done = block.start
        for start, end in sorted(ranges):
            if end <= done:  # This range lies within an earlier range.
                continue
            start = max(start, done)
            filler = " " if self._text.startswith("<", start) else _FILLER
            pieces += [self._text[done:start], filler * (end - start)]
            done = end
        return "".join(pieces) + self._text[done : block.end]


def _sentence_before(masked: str, offset: int) -> str:
    """Return the masked text from the start of the sentence up to the offset."""
    within_reach = masked[max(offset - _REACH, 0) : offset]
    sentence = _SENTENCE_END.split(within_reach)[-1]

    is_deep_in_a_list = offset > _REACH and sentence.count(_FILLER) > _REACH // 2
    if is_deep_in_a_list:
        return _with_the_lists_introduction(sentence, masked)
    return sentence


def _with_the_lists_introduction(sentence: str, masked: str) -> str:
    """Return a part of a long list of paths, with the words before the block's first path put in front.

    In "Delete a, b, … x, y, z", the verb is out of reach of z. This turns "x, y, " into "Delete x, y, ".
    """
    introduction = masked[: masked.find(_FILLER)]
    paths = sentence[sentence.find(_FILLER) :]
    return introduction[-_REACH:] + paths


def _plain(masked: str) -> str:
    return _RUN_OF_FILLERS.sub(THING, masked).replace("\n", " ").replace("*", "").lower()
