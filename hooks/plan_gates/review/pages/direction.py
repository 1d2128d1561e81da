"""Tells whether a text runs from left to right or, as Hebrew and Arabic do, from right to left."""

import re
import unicodedata
from typing import Literal

from plan_gates.core.source import Source
from plan_gates.documents.passages import lines_of
from plan_gates.review.subject import blocks_of

Direction = Literal["ltr", "rtl"]

_ENOUGH_RTL_WORDS = 0.4  # as a share of all the words
_WORD = r"[^\W\d_]+"  # letters only
_NOT_PROSE = r"""(?x)
      `[^`]*`           # `code`
    | \]\( [^)]* \)     # the target in [a](b.md)
    | \[[xX]\]          # a ticked box
"""


def direction(text: str) -> Direction:
    """Return the text's direction. `dir="auto"` would go by the first word, which is often an English term."""
    if text.isascii():
        return "ltr"
    words = re.findall(_WORD, re.sub(_NOT_PROSE, " ", text))
    if not words:
        return "ltr"
    rtl_words = [word for word in words if _is_rtl(word)]
    if _is_rtl(words[0]) or len(rtl_words) >= _ENOUGH_RTL_WORDS * len(words):
        return "rtl"
    return "ltr"


def _is_rtl(word: str) -> bool:
    return unicodedata.bidirectional(word[0]) in ("R", "AL")  # Unicode's classes for Hebrew and for Arabic letters


def line_directions(source: Source) -> list[Direction]:
    """Return the direction of each line. Code runs from left to right, whatever its strings say."""
    directions = [direction(line) for line in lines_of(source)]
    if source.name.endswith(".json") or "rtl" not in directions:
        return ["ltr"] * len(directions)
    for block in blocks_of(source):
        if block.kind == "code":
            first_line, _ = source.position(block.start)
            last_line, _ = source.position(block.end - 1)
            for line in range(first_line, last_line + 1):
                directions[line - 1] = "ltr"
    return directions
