"""Reads the words after a path. They give a cue in three forms:

    a passive   x is deleted
    a tag       x (modified)        a verb that stands alone
    a remark    x - add metadata    a verb with more words

The words come in lower case, with marks as words of their own and `THING` in place of another path or code span:
"x (New file)" gives `["(", "new", "file", ")"]`. A *pause* is a mark such as a bracket, a colon or a dash.

A verb has one effect *on its object* and another *on its place*: "add x" creates x, but "add a column to x" only uses
x. A cue is *direct* if it is surely said of the file itself. A path is a *container* if the verb makes something else,
which the path only holds. Only a cue that has a `group` and a `relation` can later count as an order to edit the file,
so the doubtful forms leave those out.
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
    group = VERBS[verb]
    on_object, on_place = EFFECTS[group]
    is_about_the_file = group in (Verb.REMOVES, Verb.MOVES, Verb.EDITS) or verb in _WORDS_FOR_NEW
    if is_about_the_file:  # "x (deleted)" and "x (new)" say as much as "delete x" and "create x".
        return Cue(Kind.TAG, on_object, verb, is_direct=True, group=group, relation=Relation.OBJECT)
    # Any other verb is doubtful. "x (generated)" tells of the file, but "x (save)" may name a function in the file.
    may_name_a_function = not verb.endswith("ed")
    return Cue(Kind.REMARK, on_place, verb, is_container=may_name_a_function, verb=verb)


def _by_remark(verb: str, rest: list[str]) -> Cue:
    """Return the cue of a verb that more words follow. Most such remarks tell of work on a part of the file."""
    group = VERBS[verb]
    on_object, on_place = EFFECTS[group]
    is_passive = verb.endswith("ed") and is_a_preposition(rest[0])  # "x (created in step 2)"
    if is_passive and on_object is not Action.USE:
        return Cue(Kind.PASSIVE, on_object, verb)

    if not _may_make_the_file(verb, rest):
        return _work_on_a_part(verb)
    # "x - write a module" makes x itself. "x - create the cache" makes a cache, which x holds.
    makes_something_else = not _object_is_a_file(rest)
    return Cue(Kind.REMARK, on_place, verb, is_container=makes_something_else)


def _may_make_the_file(verb: str, rest: list[str]) -> bool:
    """Whether a remark leaves open that the file is new, as "x - create the cache" and "x - write a module" do."""
    group = VERBS[verb]
    if group is Verb.CREATES:
        return True
    if group is not Verb.WRITES:
        return False
    # "x - implement the cache" may tell of the whole file, where "x - write the total" tells what its code does.
    return verb.startswith("implement") or _object_is_a_file(rest)


def _object_is_a_file(rest: list[str]) -> bool:
    """Whether the words after a verb open with a noun for a kind of file, such as "a small module"."""
    return has_any(rest[:LONGEST_NOUN_PHRASE], "files")


def _work_on_a_part(verb: str) -> Cue:
    """Return the cue of a remark such as "x - add metadata", which needs the file to be there."""
    group = VERBS[verb]
    is_an_edit = group is Verb.EDITS
    return Cue(Kind.REMARK, Action.USE, verb, is_direct=is_an_edit, verb=verb, group=group, relation=Relation.PART)


def _closes_with_new(words: Sequence[str]) -> bool:
    """Whether "new" closes the remark before any other path is named, as in "x - the lookup cache (new)"."""
    before_next_path = " ".join(words).partition(THING)[0]
    return bool(re.search(_CLOSING_NEW, before_next_path))
