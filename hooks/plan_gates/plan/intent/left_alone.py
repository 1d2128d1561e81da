"""Tells whether a plan says, however loosely, that a file stays as it is: "x (unchanged)", "without editing x".

The texts read here are in lower case, and `THING` (`¤`) stands for a path or a code span.
"""

import re

from plan_gates.plan.claim import PathClaim
from plan_gates.plan.intent.bans import ONE_TOUCH, OTHER_PATHS, has_a_ban
from plan_gates.plan.intent.grammar import THING
from plan_gates.plan.intent.surroundings import label_of, rest_of_row
from plan_gates.plan.plan import Plan

# Loose words count only this near to the path.
_CHARACTERS_BEFORE = 40
_WORDS_AFTER = 3

# Matches "not modify", "n't need to change" and "without breaking".
_NEGATED = re.compile(rf"(?:\b(?:not|never|nor|without|avoid)|n['’]t) (?:to |be |need to )?(?:{ONE_TOUCH}|\w+ing\b)")
# Matches a mark that follows a word, such as the comma in "unchanged, but read".
_END_OF_FIRST_CLAUSE = r"(?<=\w)[;,:(—–]"


def is_left_alone(plan: Plan, claim: PathClaim) -> bool:
    """Whether the path is banned, or words near it say that it stays, as in "x (unchanged)" or "without editing x"."""
    before, after = plan.sentences.around(claim)
    remarks = [after, *rest_of_row(plan, claim)]
    nearby = [_last_words(before), *map(_first_words, remarks), label_of(plan, claim.block)]
    for text in nearby:
        if _NEGATED.search(text) or plan.wording.phrases["left_alone"].found_in(text):
            return True
    return has_a_ban(plan, claim)


def _last_words(before: str) -> str:
    """Return the end of the clause that leads to the path, or to the list that the path is in.

    For "fix it; do not touch ¤ or ", that is " do not touch".
    """
    before_list = re.sub(rf":? {OTHER_PATHS}$", "", before)
    clause = re.split("[;:—–]", before_list)[-1]
    return clause[-_CHARACTERS_BEFORE:]


def _first_words(remark: str) -> str:
    """Return the start of a remark's first clause: "no changes needed" for " - no changes needed here; see below"."""
    clause = re.split(_END_OF_FIRST_CLAUSE, remark)[0]
    words = clause.strip(f" (:—–-#{THING}").split()
    return " ".join(words[:_WORDS_AFTER])
