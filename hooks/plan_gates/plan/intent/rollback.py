"""Tells whether a plan's rollback counts on git to bring a path back."""

import re

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import NEW, Action
from plan_gates.plan.plan import Plan

_GIT_RESTORES = r"\bgit (?:checkout|restore|revert|reset|stash)\b|\b(?:from|with|via|using) git\b"
_REACH = 300


def is_restored_by_git(plan: Plan, claim: PathClaim) -> bool:
    text, block = plan.source.text, claim.block

    def opening(label: Block | None, length: int = 100) -> str:
        return text[label.start : min(label.end, label.start + length)] if label else ""

    titles, heading = [opening(block.lead), opening(block.parent), opening(block, 12)], block.heading
    while heading is not None:
        titles.append(opening(heading))
        heading = heading.heading
    if not plan.wording.phrases["rollback"].found_in(" ".join(titles).lower()):
        return False
    before = text[max(block.start, claim.start - _REACH) : claim.start]
    after = text[claim.start : min(block.end, claim.start + _REACH)]
    step = before.rpartition("\n")[2] if block.kind == "code" else f"{opening(block.lead)} {before}{after}"
    by_hand = plan.cue_of(claim).action in (*NEW, Action.REMOVE) or re.search(r"(?i)backup|\.bak\b", step)
    return bool(re.search(_GIT_RESTORES, step)) and not by_hand
