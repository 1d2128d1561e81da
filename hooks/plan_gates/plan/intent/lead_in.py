"""Reads the words before a path, such as "update the header of" or "a new file,".

The words come in lower case, with each mark as a word of its own, and `THING` in place of another path or code span.
They are cut into parts from the path backwards:

    add a key   to     the old file   x
                link   noun phrase    path

The *noun phrase* goes back to the nearest preposition. If none is near, it is simply the last few words, and may
include the verb. The *link* is the word before the noun phrase, so it tells something only where it is a preposition.

A *cue* is what the words say of the path. An adjective in the noun phrase gives it first, then the verb that governs
the path, and then a few forms that need no verb.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from plan_gates.plan.cue import Action, Cue, Kind, Verb
from plan_gates.plan.intent.governing import governing_verb
from plan_gates.plan.intent.grammar import (
    JOINERS,
    LONGEST_NOUN_PHRASE,
    OPENING_BRACKETS,
    THING,
    has_any,
    is_a_preposition,
)
from plan_gates.plan.intent.verbs import cue_of_verb
from plan_gates.plan.wording import VERBS, WORDS

_CLOSING_BRACKETS = frozenset(")]）")
_INTRODUCING_MARKS = frozenset(":(—-")  # these may stand between an adjective and its path: "new: x"
_OPENING_WORDS = 5  # a task that is about a test says so this early
_LONGEST_LABEL = 3  # words before the colon, as in "Full design spec:"


class _NounPhrase(NamedTuple):
    """The words that describe a path, and the link before them."""

    link: str  # empty if the phrase opens the sentence
    words: list[str]


def read_before(words: Sequence[str]) -> Cue | None:
    """Return the cue that the words before a path give, if any."""
    words = _without_asides(words)
    words = _without_earlier_items(words)
    words = _without_comma_after_new(words)

    phrase = _noun_phrase(words)
    if described := _by_adjective(phrase.words):
        return described
    verb_at = governing_verb(words)
    if verb_at is None:
        return _without_a_verb(words, phrase.link)
    return cue_of_verb(words, verb_at, phrase.link)


def _without_asides(words: Sequence[str]) -> list[str]:
    """Return the words less all closed brackets, so that "T012 [P] Create (if need be)" gives "T012 Create".

    A lone verb in brackets at the very start, as in "[Modify] x", is kept.
    """
    kept: list[str] = []
    open_brackets: list[int] = []  # their positions in `kept`
    for word in words:
        if word in OPENING_BRACKETS:
            open_brackets.append(len(kept))
        if word in _CLOSING_BRACKETS and open_brackets:
            start = open_brackets.pop()
            inside = kept[start + 1 :]
            del kept[start:]
            is_a_lone_verb = len(inside) == 1 and inside[0] in VERBS
            if start == 0 and is_a_lone_verb:
                kept += inside
        else:
            kept.append(word)
    return kept


def _without_earlier_items(words: list[str]) -> list[str]:
    """Return the words before the list of paths that they end in, so that "edit a, b and c" gives "edit" for c."""
    list_start = len(words)
    while list_start > 0 and words[list_start - 1] in JOINERS:
        list_start -= 1
    if THING in words[list_start:]:
        return words[:list_start]
    return words


def _without_comma_after_new(words: list[str]) -> list[str]:
    """Return the words less the comma in "a new file, x". Any other comma parts an adjective from the path."""
    if words[-1:] == [","] and "new" in words[-LONGEST_NOUN_PHRASE:]:
        return words[:-1]
    return words


def _noun_phrase(words: list[str]) -> _NounPhrase:
    """Return the noun phrase that ends the words: "the file", with the link "to", for "add a key to the file"."""
    earliest_start = max(len(words) - LONGEST_NOUN_PHRASE, 0)
    start = len(words)
    while start > earliest_start and not is_a_preposition(words[start - 1]):
        start -= 1
    if start == 0:
        return _NounPhrase(link="", words=words)
    return _NounPhrase(link=words[start - 1], words=words[start:])


def _by_adjective(phrase: list[str]) -> Cue | None:
    """Return the cue of the nearest word such as "new", "existing" or "old" in the path's noun phrase."""
    words = [word for word in phrase if word not in _INTRODUCING_MARKS]
    for distance, word in enumerate(reversed(words)):
        touches_path = distance == 0
        if word in JOINERS or word == ";":  # An adjective before "and" or a comma describes something else.
            break
        if word == "new":
            return _by_new(phrase, touches_path)
        if word in WORDS["existing"]:
            return _by_existing(word, phrase)
        may_be_gone = touches_path and word in WORDS["gone"]  # "the old x", "the missing x"
        if may_be_gone and not _edits_an_old_file(word, phrase):
            return Cue(Kind.ADJECTIVE, Action.ALLOW_ABSENCE, word)
    return None


def _by_new(phrase: list[str], touches_path: bool) -> Cue:
    if touches_path or has_any(phrase, "files"):  # "a new x", "a new module x"
        return Cue(Kind.ADJECTIVE, Action.CREATE, "new", is_direct=True)
    return Cue(Kind.ADJECTIVE, Action.WRITE, "new")  # "the new cache x" may only hold the cache


def _by_existing(adjective: str, phrase: list[str]) -> Cue:
    if ("no", adjective) in pairwise(phrase):  # "no existing x"
        return Cue(Kind.ADJECTIVE, Action.ALLOW_ABSENCE, f"no {adjective}")
    return Cue(Kind.EXISTING, Action.USE, adjective, is_direct=True)


def _edits_an_old_file(adjective: str, phrase: list[str]) -> bool:
    """Whether the phrase is like "modify the old", whose file is still there. "Modify the missing" is not."""
    only_tells_the_age = adjective in WORDS["aged"]  # such as "old" and "legacy"
    return only_tells_the_age and VERBS.get(phrase[0]) is Verb.EDITS


def _without_a_verb(words: list[str], link: str) -> Cue | None:
    """Return the cue of words that have no governing verb: a test, a citation, an arrow or a negation."""
    if _introduces_a_test(words, link):
        return Cue(Kind.TEST, Action.LIST, "test")
    if citing_word := _citing_word(words):
        return Cue(Kind.CITATION, Action.USE, citing_word)
    if link in WORDS["arrows"] and THING in words:  # "a → x"
        return Cue(Kind.ARROW, Action.WRITE, link)
    for word in words[-2:]:
        if word in WORDS["negations"]:  # "not x", "instead of the x"
            return Cue(Kind.NEGATION, Action.ILLUSTRATE, word)
    return None


def _introduces_a_test(words: list[str], link: str) -> bool:
    """Whether the words are like "Test:" or "Unit test for the cache in". "The tests are in" only describes."""
    if words == ["test", ":"]:
        return True
    if link != "in" or has_any(words[-2:], "passives"):
        return False
    opening = words[:_OPENING_WORDS]
    return "test" in opening or "tests" in opening


def _citing_word(words: list[str]) -> str | None:
    """Return the word that cites the path in "Spec: x", "From x" or "as per x"."""
    match words:
        case [*label, ":"] if 1 <= len(label) <= _LONGEST_LABEL and label[-1] in WORDS["citations"]:
            return label[-1]
        case ["from"] | [*_, "per"]:
            return words[-1]
    return None
