"""Reads the words after a path. They give a cue in three forms:

    a passive   x is deleted
    a tag       x (modified)        a verb that stands alone
    a remark    x - add metadata    a verb with more words

The words come in lower case, with marks as words of their own and `THING` in place of another path or code span:
"x (New file)" gives `["(", "new", "file", ")"]`. A *pause* is a mark such as a bracket, a colon or a dash.

A *cue* tells what the plan does with the path: "x (deleted)" removes x, and "x - add metadata" uses x. The cue is
*direct* if the words are surely said of the file itself.
"""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from plan_gates.plan.cue import Action, Cue, Kind, Relation, Verb
from plan_gates.plan.intent.grammar import (
    EFFECTS,
    JOINERS,
    LONGEST_CLAUSE,
    LONGEST_NOUN_PHRASE,
    OPENING_BRACKETS,
    PAUSES,
    THING,
    has_any,
    is_a_preposition,
)
from plan_gates.plan.wording import VERBS, WORDS

_LONGEST_PASSIVE = 4  # words, as in "will now be deleted"
_MARKS_THAT_MOVE_ON = (",", ";", ")", "]", "+", "/")  # what follows these is no longer about the path
_FILLERS = PAUSES | {"a", "to", "be", "will"}  # these may come before a remark: "x (to be created)"
_WORDS_FOR_NEW = WORDS["tags"]  # "new", "create", "added" and the like
_STAND_INS = ("file", "it", "this", "entirely")  # "x - delete it" says no more than "x - delete"
# Matches "( new )" and ", new file", in words that are joined by spaces.
_CLOSING_NEW = r"[(\[,—-] new(?: file| folder| directory| dir| module| package)?(?: [)\],]|$)"


def read_after(words: Sequence[str]) -> Cue | None:
    """Return the cue that the words after a path give, if any."""
    words = _words_about_the_path(words)
    if not words:
        return None
    if words[0] in WORDS["passives"]:
        return _by_passive(words)
    if words[0] in _MARKS_THAT_MOVE_ON:
        return None
    return _by_tag_or_remark(words)


def _words_about_the_path(words: Sequence[str]) -> Sequence[str]:
    """Return the clause after the path. For a in "a and b are deleted", that is the clause after the whole list."""
    rest_of_list = list(takewhile(lambda word: word in JOINERS, words))
    if THING not in rest_of_list:
        return words[:LONGEST_CLAUSE]
    after_list = words[len(rest_of_list) :]
    if after_list and after_list[0] in OPENING_BRACKETS:  # in "a, b (new)", only b is new
        return []
    return after_list[:LONGEST_CLAUSE]


def _by_passive(words: Sequence[str]) -> Cue | None:
    """Return the cue of words such as "is deleted", "will be written" or "is a new file"."""
    auxiliary = words[0]
    others = (word for word in words[:_LONGEST_PASSIVE] if word not in WORDS["passives"] and word != "a")
    verb = next(others, "")
    if verb not in VERBS or not verb.endswith(("ed", "en", "new")):
        return None
    if verb == "new" and auxiliary in ("has", "have", "get", "gets"):  # "x gets a new field"
        return None
    return Cue(Kind.PASSIVE, EFFECTS[VERBS[verb]].on_object, f"{auxiliary} {verb}", is_direct=True)


def _by_tag_or_remark(words: Sequence[str]) -> Cue | None:
    """Return the cue of the words that open the clause, or else of a "new" that closes it."""
    follows_a_pause = words[0] in PAUSES
    opening = list(dropwhile(lambda word: word in _FILLERS, words))
    if not opening:
        return None
    if cue := _by_opening(opening, follows_a_pause):
        return cue
    if _closes_with_new(words):
        return Cue(Kind.TAG, Action.CREATE, "new", is_direct=True)
    return None


def _by_opening(words: list[str], follows_a_pause: bool) -> Cue | None:
    """Return the cue of the first words that carry meaning: "add metadata" in "x - add metadata"."""
    first, *rest = words
    if first in WORDS["existing"]:  # "x (existing)"
        return Cue(Kind.EXISTING, Action.USE, first, is_direct=True)
    if choice := _choice_with_new(words):
        return Cue(Kind.TWO_VERBS, Action.WRITE, choice, is_direct=True)
    if first not in VERBS:
        return None
    if _is_a_tag(first, rest):
        return _by_tag(first)
    if follows_a_pause or first == "new":
        return _by_remark(first, rest)
    return None  # With no pause, as in "x reads the config", the verb only goes on with the sentence.


def _choice_with_new(words: list[str]) -> str | None:
    """Return the first three words if they offer "new" as one of two choices, as "modify or new" does."""
    choice = words[:3]
    match choice:
        case [_, "/" | "or", *_] if any(word in _WORDS_FOR_NEW for word in choice):
            return " ".join(choice)
    return None


def _is_a_tag(verb: str, rest: list[str]) -> bool:
    """Whether the verb has no object other than the path, as in "(modified)", "delete it" and "new test file"."""
    if not rest:
        return True
    if rest[0] in PAUSES or rest[0] in _STAND_INS:
        return True
    return verb == "new" and has_any(rest[:2], "files")


def _by_tag(verb: str) -> Cue:
    """Return the cue of a verb that stands alone after the path."""
    if verb in _WORDS_FOR_NEW or VERBS[verb] in (Verb.REMOVES, Verb.MOVES, Verb.EDITS):
        return _order_for_the_file(verb)
    return _doubtful_tag(verb)


def _by_remark(verb: str, rest: list[str]) -> Cue:
    """Return the cue of a verb that more words follow. Most such remarks tell of work on a part of the file."""
    group = VERBS[verb]
    action = EFFECTS[group].on_object
    is_passive = verb.endswith("ed") and is_a_preposition(rest[0])
    if is_passive and action is not Action.USE:  # "x (created in step 2)"
        return Cue(Kind.PASSIVE, action, verb)

    names_a_kind_of_file = has_any(rest[:LONGEST_NOUN_PHRASE], "files")
    if group in (Verb.CREATES, Verb.WRITES) and names_a_kind_of_file:  # "x - write a module": x is the module
        return Cue(Kind.REMARK, Action.WRITE, verb)
    if _builds_something(verb):  # "x - create the cache": x contains the cache, and may be new
        return Cue(Kind.REMARK, Action.WRITE, verb, is_container=True)
    return _order_for_a_part(verb)  # "x - add metadata", "x - write the total"


def _builds_something(verb: str) -> bool:
    """Whether the verb is like "create" or "implement". "Write" is not, as it may tell what the file's code does."""
    if VERBS[verb] is Verb.WRITES:
        return verb.startswith("implement")
    return VERBS[verb] is Verb.CREATES


def _doubtful_tag(verb: str) -> Cue:
    """Return the cue of a tag that may not be about the file: "x (save)" may name a function that x contains."""
    action = EFFECTS[VERBS[verb]].on_place  # as if the plan said "save something in x"
    may_name_a_function = not verb.endswith("ed")  # "x (generated)" cannot
    return Cue(Kind.REMARK, action, verb, is_container=may_name_a_function, verb=verb)


# Only the next two cues give the verb's group and the path's relation to the verb. Other modules need both facts
# before they take a cue for an order to edit the file.


def _order_for_the_file(verb: str) -> Cue:
    """Return the cue of a tag such as "x (deleted)" or "x (new)", which says as much as "delete x" or "create x"."""
    group = VERBS[verb]
    return Cue(Kind.TAG, EFFECTS[group].on_object, verb, is_direct=True, group=group, relation=Relation.OBJECT)


def _order_for_a_part(verb: str) -> Cue:
    """Return the cue of a remark such as "x - add metadata", which needs the file to be there."""
    group = VERBS[verb]
    is_an_edit = group is Verb.EDITS
    return Cue(Kind.REMARK, Action.USE, verb, is_direct=is_an_edit, verb=verb, group=group, relation=Relation.PART)


def _closes_with_new(words: Sequence[str]) -> bool:
    """Whether "new" closes the remark before any other path is named, as in "x - the lookup cache (new)"."""
    before_next_path = " ".join(words).partition(THING)[0]
    return bool(re.search(_CLOSING_NEW, before_next_path))
