"""Finds the words by which a plan says that a path may be absent, is only an example, or is a guess.

A phrase that is about the path itself, as in "Update x if present", has the strength `EXCUSE`, and outweighs the
verb. One that is about something else, as in "Update x to warn if missing", is only `BACKGROUND`.

In the texts read here, `THING` (`¤`) stands for a path or a code span.
"""

import re
from collections.abc import Iterator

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

# Matches a semicolon, or the path in "like ¤". It does not match one that goes on with a list: ", ¤" or "and ¤".
_NEXT_SUBJECT = rf";|(?<=\w )(?<!and )(?<!or ){THING}"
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


def excuses_in(before: str, after: str, wording: Wording) -> Iterator[Reading]:
    """Yield the conditions, alternatives and examples in the words before and after a path."""
    # A condition belongs to the nearest path, or to a whole list of paths, so the words stop at any other.
    behind = re.split(f";|{THING}", before)[-1][-_CONDITION_REACH:]
    ahead = re.split(_NEXT_SUBJECT, after, maxsplit=1)[0][:_CONDITION_REACH]
    if condition := _condition(behind, ahead, wording):
        yield condition
    if alternative := _alternative(behind, ahead, wording):
        yield alternative
    if example := _example(before, wording):
        yield example


def _condition(behind: str, ahead: str, wording: Wording) -> Reading | None:
    """Return the reading of a phrase such as "if it exists" or "is gone"."""
    near = f"{behind}{THING}{ahead}"
    if re.search(_IF_IT_EXISTS, near):
        return _allows_absence("if … exists", Strength.EXCUSE)
    if "creat" in ahead and re.search(_MADE_IF_ABSENT, ahead):
        return _allows_absence("create it if", Strength.EXCUSE)

    next_two_words = words_of(ahead.lstrip(" ,(")[:_ABSENCE_REACH])[:2]
    if phrase := wording.phrases["absent_next"].found_in(" ".join(next_two_words)):
        return _allows_absence(phrase, Strength.EXCUSE)

    phrase = wording.phrases["excuses"].found_in(near)
    if not phrase:
        return None
    between = _text_between(phrase, behind, ahead)
    governs_the_step = phrase in behind and "exist" in phrase  # "If it exists, add the new tab to x"
    opens_a_bracket = phrase not in behind and between.endswith("(")  # "x - add a new tab (if present)"
    if governs_the_step or opens_a_bracket or _is_adjacent(between):
        return _allows_absence(phrase, Strength.EXCUSE)
    return _allows_absence(phrase, Strength.BACKGROUND)


def _alternative(behind: str, ahead: str, wording: Wording) -> Reading | None:
    """Return the reading of a phrase such as "or equivalent"."""
    phrase = wording.phrases["alternatives"].found_in(f"{behind}{THING}{ahead}")
    if not phrase:
        return None
    between = _text_between(phrase, behind, ahead)
    is_in_brackets_after = phrase not in behind and between.lstrip().startswith("(")  # "x (our main router or similar)"
    if is_in_brackets_after or _is_adjacent(between):
        return _allows_absence(phrase, Strength.EXCUSE)
    return _allows_absence(phrase, Strength.BACKGROUND)


def _allows_absence(phrase: str, strength: Strength) -> Reading:
    return Reading(Cue(Kind.CONDITION, Action.ALLOW_ABSENCE, phrase), strength)


def _text_between(phrase: str, behind: str, ahead: str) -> str:
    """Return the text between the phrase and the path, on whichever side the phrase stands."""
    if phrase in behind:
        return behind.rpartition(phrase)[2]
    return ahead.partition(phrase)[0]


def _is_adjacent(between: str) -> bool:
    """Whether so little parts a phrase from the path that it is about the path. "To" starts another matter."""
    words = [word for word in words_of(between) if word.isalpha() and word not in _UNCOUNTED_WORDS]
    return len(words) <= _MOST_WORDS_BETWEEN and words[:1] != ["to"]


def _example(before: str, wording: Wording) -> Reading | None:
    """Return the reading of a phrase such as "for example" or "optional" that introduces the path, or its list."""
    before_list = re.sub(_EARLIER_ITEMS, "", before[-_EXAMPLE_LIST_REACH:])
    introduction = re.split(rf"[);{THING}]", before_list)[-1][-_EXAMPLE_REACH:]
    if phrase := wording.phrases["examples"].found_in(introduction):
        return Reading(Cue(Kind.EXAMPLE, Action.ILLUSTRATE, phrase), Strength.EXCUSE)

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
