"""Finds the verb that governs a path, among the words before the path, and reads what the verb does to it.

In "then add a column to x", the verb is "add", and the words *between* are "a column to". The *link* is the word
before the path's noun phrase, here "to". It makes x the verb's place; in "add x", x is the verb's object.

A cue is *direct* if the verb is surely said of the path itself, and its relation is *loose* if the path is only known
to be in the verb's clause. A path is a *container* if it only holds what the verb makes.
"""

from collections.abc import Sequence
from typing import NamedTuple

from plan_gates.plan.cue import NEW, Action, Cue, Kind, Relation, Verb
from plan_gates.plan.intent.grammar import (
    EFFECTS,
    LONGEST_CLAUSE,
    LONGEST_NOUN_PHRASE,
    PAUSES,
    THING,
    Effects,
    has_any,
    is_a_preposition,
)
from plan_gates.plan.wording import VERBS, WORDS

_NEAR = 3  # words; so few make no clause of their own
_LONGEST_NUMBERING = 2  # words before a task's verb, as in "Step 3"
_LONGEST_OBJECT = LONGEST_NOUN_PHRASE + 1  # words, with the preposition that follows the object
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
    if words[position] == "new" and position - earlier <= _NEAR:  # "add a new key to x" is about adding
        return False
    words_left = len(words) - position - 1
    if words[position - 1] in _CONTINUING_WORDS and words_left > _NEAR:
        return False  # "write a test that reads the main config in x" is still about writing
    return words_left == 0 or _starts_a_clause(words, position)


def _starts_a_clause(words: Sequence[str], position: int) -> bool:
    """Whether the word comes first, or follows a pause, a word such as "then", or a task's number."""
    if position == 0:
        return True
    previous = words[position - 1]
    if previous in PAUSES or previous in WORDS["openers"]:
        return True
    return position <= _LONGEST_NUMBERING and any(map(str.isdigit, previous))


class _Clause(NamedTuple):
    """The words before a path, cut at the verb that governs the path."""

    before_verb: list[str]
    verb: str
    between: list[str]
    link: str
    group: Verb
    effects: Effects

    def cue(self, relation: Relation, action: Action, shown: str) -> Cue:
        return Cue(Kind.VERB, action, shown, verb=self.verb, group=self.group, relation=relation)


def cue_of_verb(words: list[str], verb_at: int, link: str) -> Cue | None:
    """Return what the verb at that position does to the path, or None if the verb is too far away to tell."""
    verb = words[verb_at]
    group = VERBS[verb]
    clause = _Clause(words[:verb_at], verb, words[verb_at + 1 :], link, group, EFFECTS[group])

    is_negated = has_any(clause.before_verb[-2:], "negations")  # "never create x", "not to delete x"
    if is_negated and clause.effects.on_object is not Action.USE:
        return Cue(Kind.NEGATION, Action.ILLUSTRATE, f"not {verb}", verb=verb)
    if other_verb := _alternative_verb(clause):
        return Cue(Kind.TWO_VERBS, Action.WRITE, f"{other_verb} or {verb}", verb=verb)
    if _path_is_the_object(clause.between):
        return _as_object(clause)
    return _by_link(clause) or _as_place(clause)


def _alternative_verb(clause: _Clause) -> str | None:
    """Return the first verb of a pair such as "create or update", if the two do different things to their object."""
    match clause.before_verb:
        case [*_, other, "or" | "/"] if other in VERBS:
            if EFFECTS[VERBS[other]].on_object is not clause.effects.on_object:
                return other
    return None


def _path_is_the_object(between: list[str]) -> bool:
    """Whether at most a noun phrase, with no preposition and no other path, parts the verb from the path."""
    if THING in between or any(map(is_a_preposition, between)):
        return False
    words = [word for word in between if word not in PAUSES]
    return len(words) <= LONGEST_NOUN_PHRASE


def _as_object(clause: _Clause) -> Cue:
    """Return the cue of a path that follows its verb with no preposition, as in "delete the helper x"."""
    on_object = clause.effects.on_object
    if clause.between[-1:] == ["("] and on_object is not Action.USE:
        return _in_brackets_after_the_object(clause)
    if clause.group is Verb.USES:
        return _after_a_verb_of_use(clause)
    is_next_to_verb = len(clause.between) <= 1
    return clause.cue(Relation.OBJECT, on_object, clause.verb)._replace(is_direct=is_next_to_verb)


def _in_brackets_after_the_object(clause: _Clause) -> Cue:
    """Return the cue of x in "add the tests (x)", where the tests are the true object, and x only holds them."""
    on_object, on_place = clause.effects
    action = Action.WRITE if on_object is Action.CREATE else on_place
    return clause.cue(Relation.LOOSE, action, f"{clause.verb} … (")._replace(is_container=True)


def _after_a_verb_of_use(clause: _Clause) -> Cue:
    """Return the cue of a path after a word such as "see" or "check". It is never direct, as the word may be a noun."""
    if all(word in ("the", ":") for word in clause.between):  # "check the x"
        return clause.cue(Relation.OBJECT, Action.USE, clause.verb)
    return clause.cue(Relation.LOOSE, Action.USE, clause.verb)  # "the inventory check (x)"


def _by_link(clause: _Clause) -> Cue | None:
    """Return the cue of a path whose link settles what it is to the verb, as "of", "from" and an arrow do."""
    link = clause.link
    shown = f"{clause.verb} … {link}"
    if link == "of" and clause.group is Verb.EDITS:  # "update the header of x"
        return clause.cue(Relation.PLACE, Action.USE, shown)
    if link == "with" and clause.verb.startswith("replac"):  # "replace the stub with x"
        return clause.cue(Relation.RESULT, Action.WRITE, shown)
    if link in WORDS["sources"]:  # "copy the rule from x"
        return clause.cue(Relation.SOURCE, Action.USE, shown)
    if link in WORDS["arrows"]:  # "move the stub → x"
        return clause.cue(Relation.RESULT, Action.WRITE, shown)
    if link in ("as", "at") and clause.effects.on_object is Action.CREATE:  # "add a guide at x"
        return clause.cue(Relation.RESULT, Action.WRITE, shown)
    return None


def _as_place(clause: _Clause) -> Cue | None:
    """Return the cue of a path that is where the verb's work goes, as in "add a column to x"."""
    if _makes_a_file(clause):
        return _place_of_a_file(clause)
    is_far = len(clause.between) > LONGEST_CLAUSE
    if is_far and clause.effects.on_place is Action.WRITE:  # So distant a verb is no sign that the path is new.
        return None
    opens_with_an_edit = clause.group is Verb.EDITS and not clause.before_verb  # "Update the header in x" edits x.
    return _plain_place(clause)._replace(is_direct=opens_with_an_edit, is_container=_is_a_container(clause))


def _place_of_a_file(clause: _Clause) -> Cue:
    """Return the cue of a path that is the place of a new file: in "write a test in x", x is that test."""
    cue = _plain_place(clause)
    if clause.group is Verb.ADDS and clause.link == "to":  # "add tests to x" needs x to be there
        return cue
    return cue._replace(relation=Relation.RESULT, action=Action.WRITE)


def _plain_place(clause: _Clause) -> Cue:
    """Return the verb's usual effect on its place. Without a word such as "in" or "to", the relation is loose."""
    relation, shown = Relation.LOOSE, clause.verb
    if clause.link in WORDS["places"]:
        shown = f"{clause.verb} … {clause.link}"
        if len(clause.between) <= LONGEST_CLAUSE:
            relation = Relation.PLACE
    is_place_of_work = clause.link == "in" and not clause.verb.startswith("creat")
    return clause.cue(relation, clause.effects.on_place, shown)._replace(is_place_of_work=is_place_of_work)


def _makes_a_file(clause: _Clause) -> bool:
    """Whether the verb makes its object, and that object is a kind of file, as in "add a module under x"."""
    return clause.effects.on_object in NEW and has_any(clause.between[:_LONGEST_OBJECT], "files")


def _is_a_container(clause: _Clause) -> bool:
    """Whether the path only holds the verb's object, as against being made along with it."""
    if clause.group is Verb.CREATES:  # "create the store in x" may make x
        return False
    if clause.link == "in":  # "save the total in x"
        return True
    # "Extract the parser into x" may make x. After more words than an object has, x is too far off for that.
    return len(clause.between) > _LONGEST_OBJECT
