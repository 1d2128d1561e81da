"""Finds the verb that governs a path, among the words before the path.

In "read the notes, then edit x", both "read" and "edit" are verbs, and "edit" governs x. The words are read from left
to right: the first verb governs, until a later one takes over.
"""

from collections.abc import Sequence

from plan_gates.plan.intent.grammar import PAUSES, THING
from plan_gates.plan.wording import VERBS, WORDS

_REACH_OF_NEW = 3  # words after a verb, within which "new" only describes that verb's object
_LONGEST_SHORT_TAIL = 3  # words between a verb and the path
_LONGEST_NUMBERING = 2  # words before a task's verb, as in "Step 3"
_CONTINUING_WORDS = ("to", "that", "which", ",", "and", "or", "+", "/")


def governing_verb(words: Sequence[str]) -> int | None:
    """Return the position of the verb that governs the path which follows the words."""
    found = None
    for position, word in enumerate(words):
        if word not in VERBS:
            continue
        if found is None:
            if _acts_as_a_verb(words, position):
                found = position
        elif _takes_over(words, position, earlier=found):
            found = position
    return found


def _acts_as_a_verb(words: Sequence[str], position: int) -> bool:
    """Whether the word at the position is a verb there. In "the nightly update job", "update" is a noun."""
    if _starts_a_clause(words, position):
        return True
    previous = words[position - 1]
    is_inflected = words[position].endswith(("s", "ed"))
    if is_inflected and (previous == THING or previous in WORDS["passives"]):  # "`f` reads", "is stored"
        return True
    match words[position + 1 :]:
        case []:  # "please update x"
            return True
        case [only_word]:  # "please update: x", "please write to x"
            return only_word in PAUSES or only_word in WORDS["places"]
    return False


def _takes_over(words: Sequence[str], position: int, earlier: int) -> bool:
    """Whether the verb at the position governs the path in place of an earlier verb, as in "read it, then edit x"."""
    if words[position] == "new" and position - earlier <= _REACH_OF_NEW:  # "add a new key to x" is about adding
        return False
    words_left = len(words) - position - 1
    if words[position - 1] in _CONTINUING_WORDS and words_left > _LONGEST_SHORT_TAIL:
        return False  # "write a test that reads the main config in x" is still about writing
    if words_left == 0:  # The verb touches the path: "check that we update x".
        return True
    return _starts_a_clause(words, position)


def _starts_a_clause(words: Sequence[str], position: int) -> bool:
    """Whether the word comes first, or follows a pause, a word such as "then", or a task's number."""
    if position == 0:
        return True
    previous = words[position - 1]
    if previous in PAUSES or previous in WORDS["before_any_verb"]:
        return True
    return position <= _LONGEST_NUMBERING and any(map(str.isdigit, previous))
