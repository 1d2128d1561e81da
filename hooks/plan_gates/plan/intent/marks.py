"""The [to-be-created] mark, and the reason that must follow it."""

import re

from plan_gates.plan.claim import PathClaim

_REACH = 400


def justification(text: str, claim: PathClaim) -> str | None:
    """What follows the path's [to-be-created] mark; None if it has no mark."""
    start, end = claim.outer
    limit = min(claim.block.row[-1].end if claim.block.row else claim.block.end, end + _REACH)
    after = text[end:limit]
    after = after.partition("\n")[0] if claim.block.kind == "code" else after
    before = text[max(start - 40, claim.block.start) : start]
    if "created" not in after.lower() and "created" not in before.lower():
        return None
    mark = r"`?\\?\[to[- ]be[- ]created\\?\]`?"
    if found := re.match(rf"(?i)[\s*_:|(#—–-]*{mark}", after):
        after = after[found.end() :]
    elif not re.fullmatch(rf"(?i)[\s*_]*{mark}[\s*_:]*", before):
        return None
    return re.sub(r"<!--.*?-->", "", re.split(rf"(?i)\S+\s*{mark}", after)[0])


def is_a_reason(text: str) -> bool:
    """Two words, or one long run of a script that does not set words apart."""
    words = re.findall(r"[^\W\d_]+", text)
    return len(words) >= 2 or any(len(word) >= 4 and not word.isascii() for word in words)
