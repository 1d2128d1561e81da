"""The words and marks from which `lead_in.py`, `verbs.py` and `remarks.py` read what a sentence does to a path.

Those modules see a sentence in lower case, with `¤` in place of each other path or code span. For `b.py` in
"Copy `a.py` to `b.py` (new)", the words before the path are `copy ¤ to`, and those after it are `( new )`.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from plan_gates.plan.cue import Action, Verb
from plan_gates.plan.wording import WORDS

THING = "¤"  # stands for any path or code span
JOINERS = frozenset({THING, ",", "and", "or", "+", "/"})  # what a list of paths is made of
PAUSES = frozenset(":,;()[]—–-+|#/←（）")
OPENING_BRACKETS = frozenset("([（")
LONGEST_NOUN_PHRASE = 4  # words, as in "the shared test helper"
LONGEST_CLAUSE = 12  # words; a word further from the path is about something else

_TOKEN = re.compile(
    r"--[a-z][\w-]*"  # a flag: `--dry-run`
    r"|set up|instead of|rather than"  # two words that act as one
    r"|[^\W_]+(?:['’.-][^\W_]+)*"  # a word: `edit`, `don't`, `net-new`
    r"|¤"
    r"|[-=]>"  # `->` or `=>`
    r"|[-→⇒←:,;()\[\]—–+|#/（）]"
)


class Effects(NamedTuple):
    """What a verb does to a path that is its object ("add x"), and to one that is its place ("add a key to x")."""

    on_object: Action
    on_place: Action


EFFECTS = {
    Verb.CREATES: Effects(on_object=Action.CREATE, on_place=Action.WRITE),
    Verb.WRITES: Effects(on_object=Action.WRITE, on_place=Action.WRITE),
    Verb.ADDS: Effects(on_object=Action.CREATE, on_place=Action.USE),
    Verb.COPIES: Effects(on_object=Action.USE, on_place=Action.WRITE),
    Verb.SPLITS: Effects(on_object=Action.USE, on_place=Action.WRITE),
    Verb.MOVES: Effects(on_object=Action.REMOVE, on_place=Action.WRITE),
    Verb.REMOVES: Effects(on_object=Action.REMOVE, on_place=Action.USE),
    Verb.EDITS: Effects(on_object=Action.USE, on_place=Action.USE),
    Verb.USES: Effects(on_object=Action.USE, on_place=Action.USE),
}


def words_of(lower_case_text: str) -> list[str]:
    """Split the text into words, arrows and the marks that make a pause. Other marks are dropped."""
    return _TOKEN.findall(lower_case_text.replace("’", "'"))


def has_any(words: Iterable[str], group: str) -> bool:
    """Whether one of the words is in that group of `WORDS`."""
    return not WORDS[group].isdisjoint(words)


def is_a_preposition(word: str) -> bool:
    """Whether the word leads to a place, as "into" does, or to a source, as "from" does."""
    return word in WORDS["places"] or word in WORDS["sources"]
