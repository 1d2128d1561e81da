"""Finds the words by which a plan says that a path may be absent, is only an example, or is a guess.

A phrase that is about the path itself, as in "Update x if present", has the strength `EXCUSE`, and outweighs the
verb. One that is about something else, as in "Update x to warn if missing", is only `BACKGROUND`: it
is listed among the path's cues, but does not decide what the plan does with the path.

In the texts read here, `THING` (`¤`) stands for a path or a code span.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.documents.markdown import Block
from plan_gates.plan.cue import Action, Cue, Kind, Reading, Strength
from plan_gates.plan.intent.grammar import THING, is_a_preposition, words_of
from plan_gates.plan.wording import VERBS, WORDS, Phrases, Wording

# How many characters beside a path each kind of phrase may lie in. Any further off, it is about something else.
_CONDITION_REACH = 80
_ABSENCE_REACH = 30
_EXAMPLE_REACH = 60
_EXAMPLE_LIST_REACH = 120  # with the earlier paths of a list of examples
_HEDGE_REACH_BEFORE = 60
_HEDGE_REACH_AFTER = 25
# How many characters are read for a hedge, before runs of white space are closed up.
_READ_BEFORE = 300
_READ_AFTER = 100

_MOST_WORDS_BETWEEN = 2  # A condition with more words between it and the path is about something else.
_UNCOUNTED_WORDS = ("and", "or", "a", "the", "file")

_AFTER_A_WORD = r"(?<=\w )"
_NOT_AFTER_AND_OR = r"(?<!and )(?<!or )"
# Matches the path in "like ¤", but not one that goes on with a list, as in ", ¤" and "and ¤".
_UNRELATED_PATH = _AFTER_A_WORD + _NOT_AFTER_AND_OR + THING
# Matches "¤, ¤ and " at the end of a text.
_EARLIER_ITEMS = rf"(?:{THING}(?:[,/ ]|and|or)*)+$"
# Matches "if ¤ exists" and "unless a ¤ is present".
_IF_IT_EXISTS = rf"\b(?:if|unless|whether|when) (?:an? |the )?{THING} (?:already )?(?:exists|is present)"
# Matches " (create it if" and ", and create the file first if".
_MADE_IF_ABSENT = r"^\W*(?:and )?creat\w+ (?:it|one|(?:the |this )?file)\b.{0,30}\bif\b"
# Matches a last clause that opens with "if", as in "build it. if that fails, call".
_OPEN_IF_CLAUSE = (
    r"(?:^|[.;:(—\]] ?|^\w*\d )"  # the text's start, a clause's start, or a task's id
    r"[*_]*if\b"
    r"(?:[^.;]|\.\S)*$"  # no end of a sentence from there on
)
_BETWEEN_CLAUSES = r"[()\[\]:;,.—–]| - "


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
    """Cut the sentence at the nearest semicolon or other path on each side. A list that the path opens is kept."""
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
    if phrase := wording.phrases["absent_next"].found_in(" ".join(next_two_words)):  # "is gone", "are missing"
        return _allows_absence(phrase, Strength.EXCUSE)
    return None


def _condition_in_the_clause(clause: _Clause, wording: Wording) -> Reading | None:
    """Return the reading of a phrase such as "if present", whose position tells whether it is about the path."""
    phrase = wording.phrases["excuses"].found_in(clause.text)
    if not phrase:
        return None
    between = clause.between_path_and(phrase)
    precedes_the_path = phrase in clause.left
    governs_the_step = precedes_the_path and "exist" in phrase  # "If it exists, add the new tab to x"
    opens_a_bracket = not precedes_the_path and between.endswith("(")  # "x - add a new tab (if present)"
    if governs_the_step or opens_a_bracket or _is_adjacent(between):
        return _allows_absence(phrase, Strength.EXCUSE)
    return _allows_absence(phrase, Strength.BACKGROUND)


def _alternative(clause: _Clause, wording: Wording) -> Reading | None:
    """Return the reading of a phrase such as "or equivalent"."""
    phrase = wording.phrases["alternatives"].found_in(clause.text)
    if not phrase:
        return None
    between = clause.between_path_and(phrase)
    follows_the_path = phrase not in clause.left
    is_in_brackets = follows_the_path and between.lstrip().startswith("(")  # "x (our main router or similar)"
    if is_in_brackets or _is_adjacent(between):
        return _allows_absence(phrase, Strength.EXCUSE)
    return _allows_absence(phrase, Strength.BACKGROUND)


def _allows_absence(phrase: str, strength: Strength) -> Reading:
    return Reading(Cue(Kind.CONDITION, Action.ALLOW_ABSENCE, phrase), strength)


def _is_adjacent(between: str) -> bool:
    """Whether so little parts a phrase from the path that it is about the path. "To" starts another matter."""
    words = [word for word in words_of(between) if word.isalpha() and word not in _UNCOUNTED_WORDS]
    return len(words) <= _MOST_WORDS_BETWEEN and words[:1] != ["to"]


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


def hedge_on(text: str, block: Block, start: int, end: int, wording: Wording) -> str | None:
    """Return the words near `text[start:end]` that show the author to be unsure, such as "probably"."""
    before = _closed_up(text[max(block.start, start - _READ_BEFORE) : start])
    after = _closed_up(text[end : min(block.end, end + _READ_AFTER)])
    near = f"{before[-_HEDGE_REACH_BEFORE:]} … {after[:_HEDGE_REACH_AFTER]}"
    if re.search(r"\(or\b", near):
        return "(or"
    if re.search(_OPEN_IF_CLAUSE, before):
        return "if"
    return wording.phrases["hedges"].found_in(near)


def _closed_up(text: str) -> str:
    """Return the text in lower case, with one space between its words."""
    return " ".join(text.lower().split())


def remarks_on_a_task(lower_case_text: str, phrases: Phrases) -> bool:
    """Whether one of the phrases is said of the task itself, as in "(skipped)" and unlike "count skipped rows"."""
    for clause in re.split(_BETWEEN_CLAUSES, lower_case_text):
        phrase = phrases.found_in(clause)
        if not phrase:
            continue
        if phrase in WORDS["sure_outcomes"] or _stands_alone(phrase, clause):
            return True
    return False


def _stands_alone(phrase: str, clause: str) -> bool:
    """Whether the clause has only the phrase, with at most a lead and a reason: "this was skipped for now"."""
    before, _, after = clause.partition(phrase)
    if any(word.isalpha() and word not in WORDS["before_outcome"] for word in before.split()):
        return False
    next_word = next(iter(after.split()), "")
    return not next_word.isalpha() or next_word in WORDS["after_outcome"]
