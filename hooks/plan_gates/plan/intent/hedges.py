"""Finds the words by which an author shows doubt of a path or a name, as in "probably `a.py`"."""

import re

from plan_gates.documents.markdown import Block
from plan_gates.plan.wording import Wording

# A hedge counts only within this many characters of the path or name.
_HEDGE_REACH_BEFORE = 60
_HEDGE_REACH_AFTER = 25
# How many characters are read for a hedge, before runs of white space are closed up.
_READ_BEFORE = 300
_READ_AFTER = 100
# Matches a last clause that opens with "if", as in "build it. if that fails, call".
_OPEN_IF_CLAUSE = (
    r"(?:^|[.;:(—\]] ?|^\w*\d )"  # the text's start, a clause's start, or a task's id
    r"[*_]*if\b"
    r"(?:[^.;]|\.\S)*$"  # no end of a sentence from there on
)


def hedge_on(text: str, block: Block, start: int, end: int, wording: Wording) -> str | None:
    """Return the words near `text[start:end]` that show the author to be unsure, such as "probably"."""
    before = _closed_up(text[max(block.start, start - _READ_BEFORE) : start])
    after = _closed_up(text[end : min(block.end, end + _READ_AFTER)])
    near = f"{before[-_HEDGE_REACH_BEFORE:]} … {after[:_HEDGE_REACH_AFTER]}"
    if re.search(r"\(or\b", near):
        return "(or"
    if re.search(_OPEN_IF_CLAUSE, before):
        return "if"
    return wording.phrases["unsure_of_name"].found_in(near)


def _closed_up(text: str) -> str:
    """Return the text in lower case, with one space between its words."""
    return " ".join(text.lower().split())
