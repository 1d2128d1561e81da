"""Tells whether a text runs from left to right or, as Hebrew and Arabic do, from right to left."""

import re
import unicodedata
from typing import Literal

from plan_gates.core.source import Source
from plan_gates.documents.passages import lines_of
from plan_gates.review.subject import blocks_of

Direction = Literal["ltr", "rtl"]

_ENOUGH_RTL_WORDS = 0.4


def direction(text: str) -> Direction:
    """Return the text's direction. `dir="auto"` would go by the first word, which is often an English term."""
    if text.isascii():
        return "ltr"
    words = re.findall(r"[^\W\d_]+", re.sub(r"`[^`]*`|\]\([^)]*\)|\[[xX]\]", " ", text))
    is_rtl = [unicodedata.bidirectional(word[0]) in ("R", "AL") for word in words]
    return "rtl" if is_rtl and (is_rtl[0] or sum(is_rtl) >= _ENOUGH_RTL_WORDS * len(is_rtl)) else "ltr"


def line_directions(source: Source) -> list[Direction]:
    """Return the direction of each line. Code runs from left to right, whatever its strings say."""
    directions = [direction(line) for line in lines_of(source)]
    if source.name.endswith(".json"):
        return ["ltr"] * len(directions)
    for block in blocks_of(source) if "rtl" in directions else ():
        if block.kind == "code":
            for line in range(source.position(block.start)[0], source.position(block.end - 1)[0] + 1):
                directions[line - 1] = "ltr"
    return directions
