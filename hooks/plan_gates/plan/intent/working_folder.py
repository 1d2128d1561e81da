"""Tells whether the plan says that a command is run at the repository's root."""

import re

from plan_gates.documents.markdown import Block
from plan_gates.plan.extract.scripts import ScriptClaim
from plan_gates.plan.plan import Plan

_REACH = 200
_WHOLE = r"(?:repo|repository|monorepo|project|workspace)"
_AT_THE_ROOT = (
    rf"(?<!not )\b(?:from|at|in) (?:the )?(?:{_WHOLE}(?:'s)? root\b|root of the {_WHOLE}|root(?= ?(?:[,:)]|$)))"
)


def is_run_at_the_root(plan: Plan, claim: ScriptClaim) -> bool:
    """The words count in the command's own sentence, in the one that leads to its fence, or in a comment above it."""
    text, block = plan.source.text, claim.block
    if claim.folder or claim.picks_packages:
        return False
    if block.kind == "code":
        comments = re.findall(r"(?m)^[ \t]*+#(.*)", text[max(block.start, claim.start - 10 * _REACH) : claim.start])
        near = comments[-1:] or (_last_sentence(plan, block.lead))
    else:
        start, end = plan.document.code_around(claim.start) or claim.outer
        before, after = text[max(block.start, start - _REACH) : start], text[end : min(block.end, end + _REACH)]
        # Words beyond another code span may be about that one.
        near = [re.split(r"[.;]\s|`", before)[-1], re.split(r"[.;](?:\s|$)|`|,| and | then ", after)[0]]
    return any(re.search(_AT_THE_ROOT, " ".join(words.lower().replace("*", "").split())) for words in near)


def _last_sentence(plan: Plan, lead: Block | None) -> list[str]:
    """Reading sentences costs a search for every path, so that is done only where the word is near."""
    if lead and "root" in plan.source.text[max(lead.start, lead.end - 2 * _REACH) : lead.end].lower():
        return [plan.sentences.last_of(lead)]
    return []
