"""The [to-be-created] mark, and the reason that must follow it."""

import re

from plan_gates.plan.claim import PathClaim

# How many characters beside a path are read for its mark and its reason.
_REACH_BEFORE = 40
_REACH_AFTER = 400
_MARK = r"`?\\?\[to[- ]be[- ]created\\?\]`?"  # matches "[to-be-created]", also in backticks or with escaped brackets


def justification(text: str, claim: PathClaim) -> str | None:
    """Return the text that follows the path and its [to-be-created] mark, or None if the path has no mark."""
    start, end = claim.outer
    last_block = claim.block.row[-1] if claim.block.row else claim.block
    after = text[end : min(last_block.end, end + _REACH_AFTER)]
    if claim.block.kind == "code":
        after = after.partition("\n")[0]
    before = text[max(start - _REACH_BEFORE, claim.block.start) : start]
    if "created" not in after.lower() and "created" not in before.lower():
        return None
    if mark_after := re.match(rf"(?i)[\s*_:|(#—–-]*{_MARK}", after):  # "x - [to-be-created]"
        after = after[mark_after.end() :]
    elif not re.fullmatch(rf"(?i)[\s*_]*{_MARK}[\s*_:]*", before):  # "**[to-be-created]:** x"
        return None
    before_next_marked_path = re.split(rf"(?i)\S+\s*{_MARK}", after)[0]
    return re.sub(r"<!--.*?-->", "", before_next_marked_path)


def is_a_reason(text: str) -> bool:
    """Whether the text has two words, or one long run of a script that does not set words apart."""
    words = re.findall(r"[^\W\d_]+", text)
    return len(words) >= 2 or any(len(word) >= 4 and not word.isascii() for word in words)
