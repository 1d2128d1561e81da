"""Reads what a verb does to a path that follows it.

The words before the path are cut at the verb:

    then   add    a column to   x
           verb   between       path

The *link* is the word that leads to the path, here "to". These parts tell what the path is to the verb:

    its object    add x                   x is created
    its place     add a column to x       x must be there
    its source    copy the rule from x    x must be there
    its result    add a guide at x        x is perhaps created
    loose         add the tests (x)       x is only known to be in the verb's clause

A cue is *direct* if the verb is surely said of the path itself. A path is a *container* if it only holds what the verb
makes. Among the words, `THING` stands for another path or a code span.
"""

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

_LONGEST_OBJECT = LONGEST_NOUN_PHRASE + 1  # words, with the preposition that follows the object


class _Clause(NamedTuple):
    """The words before a path, cut at the verb that governs the path."""

    before_verb: list[str]
    verb: str
    between: list[str]
    link: str
    group: Verb  # such as ADDS, for "add" and its like
    effects: Effects  # what verbs of that group do to their object, and to their place

    @property
    def is_far(self) -> bool:
        """Whether more than a clause's worth of words part the verb from the path."""
        return len(self.between) > LONGEST_CLAUSE

    @property
    def shown_with_place(self) -> str:
        """The clause as a finding quotes it: "add … to", or only the verb if the link names no place."""
        if self.link in WORDS["places"]:
            return f"{self.verb} … {self.link}"
        return self.verb

    @property
    def works_in_the_file(self) -> bool:
        """Whether the clause is like "implement retries in x". Once such a task is ticked, x must be there."""
        return self.link == "in" and not self.verb.startswith("creat")

    def cue(
        self,
        relation: Relation,
        action: Action,
        shown: str,
        *,
        is_direct: bool = False,
        is_container: bool = False,
        is_place_of_work: bool = False,
    ) -> Cue:
        """Return a cue of this clause's verb. `shown` is how a finding quotes the clause, such as "add … to"."""
        return Cue(
            Kind.VERB,
            action,
            shown,
            is_direct=is_direct,
            is_container=is_container,
            is_place_of_work=is_place_of_work,
            verb=self.verb,
            group=self.group,
            relation=relation,
        )


def cue_of_verb(words: list[str], verb_at: int, link: str) -> Cue | None:
    """Return what the verb at that position does to the path, or None if the verb is too far away to tell."""
    verb = words[verb_at]
    group = VERBS[verb]
    clause = _Clause(words[:verb_at], verb, words[verb_at + 1 :], link, group, EFFECTS[group])

    if _is_called_off(clause):
        return Cue(Kind.NEGATION, Action.ILLUSTRATE, f"not {verb}", verb=verb)
    if other_verb := _alternative_verb(clause):
        return Cue(Kind.TWO_VERBS, Action.WRITE, f"{other_verb} or {verb}", verb=verb)
    if _path_is_the_object(clause.between):
        return _as_object(clause)
    if cue := _by_link(clause):
        return cue
    if _makes_a_file(clause):
        return _as_place_of_a_file(clause)
    return _as_place(clause)


def _is_called_off(clause: _Clause) -> bool:
    """Whether a negation cancels the verb, as in "never create x" and "not to delete x"."""
    if clause.effects.on_object is Action.USE:  # "Do not edit x" still treats x as there.
        return False
    return has_any(clause.before_verb[-2:], "negations")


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
    if clause.group is Verb.USES:
        return _after_a_verb_of_use(clause)
    on_object = clause.effects.on_object
    makes_or_removes = on_object is not Action.USE
    if makes_or_removes and clause.between[-1:] == ["("]:
        return _in_brackets_after_the_object(clause)
    is_next_to_verb = len(clause.between) <= 1
    return clause.cue(Relation.OBJECT, on_object, clause.verb, is_direct=is_next_to_verb)


def _in_brackets_after_the_object(clause: _Clause) -> Cue:
    """Return the cue of x in "add the tests (x)", where the tests are the true object, and x only holds them."""
    on_object, on_place = clause.effects
    action = Action.WRITE if on_object is Action.CREATE else on_place
    return clause.cue(Relation.LOOSE, action, f"{clause.verb} … (", is_container=True)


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


def _makes_a_file(clause: _Clause) -> bool:
    """Whether the verb makes its object, and that object is a kind of file, as in "add a module under x"."""
    return clause.effects.on_object in NEW and has_any(clause.between[:_LONGEST_OBJECT], "files")


def _as_place_of_a_file(clause: _Clause) -> Cue:
    """Return the cue of a path that is where a new file goes. In "write a test in x", x is that very test."""
    shown = clause.shown_with_place
    adds_to_the_path = clause.group is Verb.ADDS and clause.link == "to"  # "add tests to x" needs x to be there
    if not adds_to_the_path:
        return clause.cue(Relation.RESULT, Action.WRITE, shown, is_place_of_work=clause.works_in_the_file)
    if clause.is_far:
        return clause.cue(Relation.LOOSE, Action.USE, shown)
    return clause.cue(Relation.PLACE, Action.USE, shown)


def _as_place(clause: _Clause) -> Cue | None:
    """Return the cue of a path that is where the verb's work goes.

    The action depends on the verb alone: "add a column to x" uses x, and "extract the parser into x" may create x.
    """
    action = clause.effects.on_place
    if clause.is_far and action is Action.WRITE:  # So distant a verb is no sign that the path is new.
        return None
    relation = Relation.LOOSE
    if clause.link in WORDS["places"] and not clause.is_far:  # A word such as "in" or "to" ties the path to the verb.
        relation = Relation.PLACE
    opens_with_an_edit = clause.group is Verb.EDITS and not clause.before_verb  # "Update the header in x" edits x.
    return clause.cue(
        relation,
        action,
        clause.shown_with_place,
        is_direct=opens_with_an_edit,
        is_container=not _may_be_what_is_made(clause),
        is_place_of_work=clause.works_in_the_file,
    )


def _may_be_what_is_made(clause: _Clause) -> bool:
    """Whether the verb's object may become the path. If not, the path is a container, which only holds the object."""
    if clause.group is Verb.CREATES:  # "create the store in x"
        return True
    if clause.link == "in":  # "save the total in x"
        return False
    # The parser becomes x in "extract the parser into x", but not in "extract the parser and send its output to x".
    return len(clause.between) <= _LONGEST_OBJECT
