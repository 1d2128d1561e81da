"""Finds the words by which a plan says that a path may be absent, or is only an example. There are three kinds:

    a condition       Update x if present
    an alternative    Update x or equivalent
    an example        a file such as x

A phrase that is about the path itself, as these are, has the strength `EXCUSE`, and outweighs the verb. One that is
about something else, as in "Update x to warn if missing", is only `BACKGROUND`: it is listed among the path's cues,
but does not decide what the plan does with the path.

The texts read here are in lower case, and `THING` (`¤`) stands for a path or a code span.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.plan.cue import Action, Cue, Kind, Reading, Strength
from plan_gates.plan.intent.grammar import THING, is_a_preposition, words_of
from plan_gates.plan.wording import VERBS, Wording

# How many characters beside a path each kind of phrase may lie in. Any further off, it is about something else.
_CONDITION_REACH = 80
_ABSENCE_REACH = 30
_EXAMPLE_REACH = 60
_EXAMPLE_LIST_REACH = 120  # with the earlier paths of a list of examples

_MOST_WORDS_BETWEEN = 2  # A condition with more words between it and the path is about something else.
_UNCOUNTED_WORDS = ("and", "or", "a", "the", "file")

# Matches the path in " like ¤", which starts a new matter. It does not match one in a list, as in ", ¤" and " and ¤".
_UNRELATED_PATH = (
    r"(?<=\w )"  # after a word,
    r"(?<!and )(?<!or )"  # which is neither "and" nor "or",
    f"{THING}"  # comes a path
)
# Matches "¤, ¤ and " at the end of a text.
_EARLIER_ITEMS = rf"(?:{THING}(?:[,/ ]|and|or)*)+$"
# Matches "if ¤ exists" and "unless a ¤ is present".
_IF_IT_EXISTS = rf"\b(?:if|unless|whether|when) (?:an? |the )?{THING} (?:already )?(?:exists|is present)"
# Matches " (create it if" and ", and create the file first if".
_MADE_IF_ABSENT = r"^\W*(?:and )?creat\w+ (?:it|one|(?:the |this )?file)\b.{0,30}\bif\b"


class _Clause(NamedTuple):
    """The part of a sentence that is about one path: the words to its left, and those to its right."""

    left: str
    right: str

    @property
    def text(self) -> str:
        return f"{self.left}{THING}{self.right}"

    def between_path_and(self, phrase: str) -> str:
        """Return the text between the phrase and the path, on whichever side the phrase stands."""
        if phrase in self.left:
            return self.left.rpartition(phrase)[2]
        return self.right.partition(phrase)[0]


def excuses_in(before: str, after: str, wording: Wording) -> Iterator[Reading]:
    """Yield the conditions, alternatives and examples in a path's sentence, given its text on either side."""
    clause = _clause_of_path(before, after)
    if condition := _condition_on_the_path(clause, wording) or _condition_in_the_clause(clause, wording):
        yield condition
    if alternative := _alternative(clause, wording):
        yield alternative
    if example := _example(before, wording):
        yield example


def _clause_of_path(before: str, after: str) -> _Clause:
    """Return the part of the sentence that is about the path: up to a semicolon or another path on each side.

    The right side runs on through a list, so that in "edit a, b and c if present" the condition reaches a.
    """
    left = re.split(f";|{THING}", before)[-1]
    right = re.split(f";|{_UNRELATED_PATH}", after, maxsplit=1)[0]
    return _Clause(left[-_CONDITION_REACH:], right[:_CONDITION_REACH])


def _condition_on_the_path(clause: _Clause, wording: Wording) -> Reading | None:
    """Return the reading of words that can only be about the path: "if x exists", "x (create it if", "x is gone"."""
    if re.search(_IF_IT_EXISTS, clause.text):
        return _allows_absence("if … exists", Strength.EXCUSE)
    if "creat" in clause.right and re.search(_MADE_IF_ABSENT, clause.right):
        return _allows_absence("create it if", Strength.EXCUSE)
    next_two_words = words_of(clause.right.lstrip(" ,(")[:_ABSENCE_REACH])[:2]
    if phrase := wording.phrases["absent_in_next_words"].found_in(" ".join(next_two_words)):  # "is gone", "are missing"
        return _allows_absence(phrase, Strength.EXCUSE)
    return None


def _condition_in_the_clause(clause: _Clause, wording: Wording) -> Reading | None:
    """Return the reading of a phrase such as "if present", whose position tells whether it is about the path."""
    phrase = wording.phrases["excuses"].found_in(clause.text)
    if not phrase:
        return None
    if _reaches_from_afar(phrase, clause) or _is_adjacent(clause.between_path_and(phrase)):
        return _allows_absence(phrase, Strength.EXCUSE)
    return _allows_absence(phrase, Strength.BACKGROUND)


def _reaches_from_afar(condition: str, clause: _Clause) -> bool:
    """Whether a condition is about the path, however many words lie between the two."""
    if condition in clause.left:
        return "exist" in condition  # "If it exists, add the new tab to x"
    return clause.between_path_and(condition).endswith("(")  # It opens a bracket: "x - add a new tab (if present)".


def _alternative(clause: _Clause, wording: Wording) -> Reading | None:
    """Return the reading of a phrase such as "or equivalent", which offers another file in the path's stead."""
    phrase = wording.phrases["alternatives"].found_in(clause.text)
    if not phrase:
        return None
    if _is_in_the_paths_bracket(phrase, clause) or _is_adjacent(clause.between_path_and(phrase)):
        return _allows_absence(phrase, Strength.EXCUSE)
    return _allows_absence(phrase, Strength.BACKGROUND)


def _is_in_the_paths_bracket(phrase: str, clause: _Clause) -> bool:
    """Whether a bracket opens straight after the path, and the phrase follows: "x (our main router or similar)".

    Only that bracket describes the path. In "x - add a tab (or similar)", the alternative is to the tab.
    """
    if phrase in clause.left:
        return False
    return clause.between_path_and(phrase).lstrip().startswith("(")


def _allows_absence(phrase: str, strength: Strength) -> Reading:
    return Reading(Cue(Kind.CONDITION, Action.ALLOW_ABSENCE, phrase), strength)


def _is_adjacent(between: str) -> bool:
    """Whether the text between a phrase and the path is so short that the phrase is about the path."""
    words = [word for word in words_of(between) if word.isalpha() and word not in _UNCOUNTED_WORDS]
    if words[:1] == ["to"]:  # "x to warn if missing" tells what the code will do.
        return False
    return len(words) <= _MOST_WORDS_BETWEEN


def _example(before: str, wording: Wording) -> Reading | None:
    """Return the reading of a phrase such as "for example" or "optional" that introduces the path, or its list."""
    before_list = re.sub(_EARLIER_ITEMS, "", before[-_EXAMPLE_LIST_REACH:])
    introduction = re.split(rf"[);{THING}]", before_list)[-1][-_EXAMPLE_REACH:]
    if phrase := wording.phrases["examples"].found_in(introduction):  # "such as" and "e.g." cover all that follows
        return Reading(Cue(Kind.EXAMPLE, Action.ILLUSTRATE, phrase), Strength.EXCUSE)
    return _example_by_adjective(introduction, wording)


def _example_by_adjective(introduction: str, wording: Wording) -> Reading | None:
    """Return the reading of a word such as "optional" or "example", which may describe the path or something else."""
    phrase = wording.phrases["samples"].found_in(introduction)
    if not phrase:
        return None
    cue = Cue(Kind.EXAMPLE, Action.ILLUSTRATE, phrase)
    between = words_of(introduction.rpartition(phrase)[2])
    if any(is_a_preposition(word) or word in VERBS for word in between):  # "add an optional id to x" needs x
        return Reading(cue, Strength.BACKGROUND, corrects=(Action.MENTION,))
    return Reading(cue, Strength.EXCUSE)  # "an optional x"
