"""Tells whether a task states its own outcome, as "Add retries (skipped)" does."""

import re

from plan_gates.plan.wording import WORDS, Phrases

_BETWEEN_CLAUSES = r"[()\[\]:;,.—–]| - "  # matches a bracket, a mark such as ";", or a dash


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
