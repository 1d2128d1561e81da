"""Tells whether the author was unsure of a name, so that nobody should be held to it."""

import re

from plan_gates.documents.markdown import Block
from plan_gates.plan.wording import Wording

_BEFORE, _AFTER = 60, 25


def hedge_on(text: str, block: Block, start: int, end: int, wording: Wording) -> str | None:
    """The hedging words near `text[start:end]`, if there are any."""
    before = " ".join(text[max(block.start, start - 300) : start].lower().split())
    after = " ".join(text[end : min(block.end, end + 100)].lower().split())
    near = f"{before[-_BEFORE:]} … {after[:_AFTER]}"
    if re.search(r"\(or\b", near):
        return "(or"
    if re.search(r"(?:^|[.;:(—\]] ?|^\w*\d )[*_]*if\b(?:[^.;]|\.\S)*$", before):
        return "if"
    return wording.phrases["hedges"].found_in(near)
