"""Tells whether the author was unsure of a name, so that nobody should be held to it."""

import re

from plan_gates.documents.markdown import Block
from plan_gates.plan.wording import WORDS, Phrases, Wording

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


def remarks_on_a_task(lower_case_text: str, phrases: Phrases) -> bool:
    """Whether one of the phrases is a remark: a clause of its own, or the start of one that gives a reason."""
    for clause in re.split(r"[()\[\]:;,.—–]| - ", lower_case_text):
        if found := phrases.found_in(clause):
            before, _, after = clause.partition(found)
            opens = all(word in WORDS["remark_leads"] or not word.isalpha() for word in before.split())
            follows = next(iter(after.split()), "")
            closes = not follows.isalpha() or follows in WORDS["remark_links"]
            if (opens and closes) or found in WORDS["always_remarks"]:
                return True
    return False
