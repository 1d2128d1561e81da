"""Reads the words before a path, such as "update the header of" or "a new file,".

An adjective that describes the path counts first, then the verb that governs the path, and then a few forms that need
no verb. The words are those of `grammar.words_of`, in which `THING` stands for another path or code span.
"""

from collections.abc import Sequence
from itertools import pairwise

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


def read_before(words: Sequence[str]) -> Cue | None:
    """Return the cue that the words before a path give, if any."""
    words = _without_earlier_items(_without_asides(words))
    if words[-1:] == [","] and "new" in words[-LONGEST_NOUN_PHRASE:]:  # "a new file, x, holds it"
        words.pop()

    phrase = _noun_phrase(words)
    if described := _by_adjective(phrase):
        return described

    link = ""  # the word before the noun phrase: "to" in "add a key to the file x"
    if len(words) > len(phrase):
        link = words[-len(phrase) - 1]
    verb_at = governing_verb(words)
    if verb_at is None:
        return _without_a_verb(words, link)
    return cue_of_verb(words, verb_at, link)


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


def _noun_phrase(words: Sequence[str]) -> Sequence[str]:
    """Return the words between the last preposition and the path, or the last few if no preposition is near."""
    nearby = words[-(LONGEST_NOUN_PHRASE + 1) :]  # the longest phrase, and its preposition
    for position in reversed(range(len(nearby))):
        if is_a_preposition(nearby[position]):
            return nearby[position + 1 :]
    return words[-LONGEST_NOUN_PHRASE:]


def _by_adjective(phrase: Sequence[str]) -> Cue | None:
    """Return the cue of the nearest word such as "new", "existing" or "old" in the path's noun phrase."""
    words = [word for word in phrase if word not in _INTRODUCING_MARKS]
    for distance, word in enumerate(reversed(words)):
        touches_path = distance == 0
        if word in JOINERS or word == ";":
            break
        if word == "new":
            if touches_path or has_any(phrase, "files"):  # "a new x", "a new module x"
                return Cue(Kind.ADJECTIVE, Action.CREATE, word, is_direct=True)
            return Cue(Kind.ADJECTIVE, Action.WRITE, word)  # "the new cache x" may only hold the cache
        if word in WORDS["existing"]:
            if ("no", word) in pairwise(phrase):
                return Cue(Kind.ADJECTIVE, Action.ALLOW_ABSENCE, f"no {word}")
            return Cue(Kind.EXISTING, Action.USE, word, is_direct=True)
        if touches_path and _says_gone(word, phrase):
            return Cue(Kind.ADJECTIVE, Action.ALLOW_ABSENCE, word)
    return None


def _says_gone(adjective: str, phrase: Sequence[str]) -> bool:
    """Whether the adjective says that the path may be gone, as in "the old x". In "modify the old x" it does not."""
    # With no preposition near, the phrase is simply the last few words, so it may open with the verb.
    opens_with_an_edit = VERBS.get(phrase[0]) is Verb.EDITS
    if opens_with_an_edit and adjective in WORDS["aged"]:
        return False
    return adjective in WORDS["gone"]


def _without_a_verb(words: list[str], link: str) -> Cue | None:
    """Return the cue of words that have no governing verb: a test, a citation, an arrow or a negation."""
    if _introduces_a_test(words, link):
        return Cue(Kind.TEST, Action.LIST, "test")
    if citing_word := _citing_word(words):
        return Cue(Kind.CITATION, Action.USE, citing_word)
    if link in WORDS["arrows"] and THING in words:  # "a → x"
        return Cue(Kind.ARROW, Action.WRITE, link)
    if has_any(words[-2:], "negations"):  # "not x", "instead of the x"
        return Cue(Kind.NEGATION, Action.ILLUSTRATE, link)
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
