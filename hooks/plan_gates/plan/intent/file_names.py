"""Tells whether a file is named after the work that a step describes. Such a file is likely to come with the work."""

import re

from plan_gates.plan.claim import PathClaim
from plan_gates.plan.intent.grammar import words_of

# These bounds, in characters, keep the work on one path small in a plan of any size.
_REACH_BEFORE = 200
_REACH_AFTER = 100

_STEM = 4  # letters that "retry" shares with "retries"
_LONGEST_SHORT_WORD = 2  # letters; "db" and "ui" are found inside many other words
_WORD_IN_A_NAME = r"[A-Z]?[a-z]{2,}|[A-Z]{2,}"  # matches "Retry" and "Policy" in "RetryPolicy"


def is_named_after_its_work(text: str, claim: PathClaim) -> bool:
    """Whether the text nearby has each word of the file's name: "Implement RetryPolicy in retry_policy.py"."""
    start, end = claim.outer
    text_before = text[max(claim.block.start, start - _REACH_BEFORE) : start]
    text_after = text[end : min(claim.block.end, end + _REACH_AFTER)]
    words = _words_of_file_name(claim.shape.path)
    return bool(words) and all(_is_in(word, text_before + text_after) for word in words)


def _words_of_file_name(path: str) -> list[str]:
    """Return the words that tell what the file is about: "retry" and "policy" for `tests/test_retry_policy.py`."""
    file_name = path.rpartition("/")[2]
    stem = file_name.partition(".")[0]
    return [word for word in re.findall(_WORD_IN_A_NAME, stem) if word.lower() not in ("test", "spec")]


def _is_in(word: str, text: str) -> bool:
    """Whether the text has the word's start, as "retries" has "retry". A short word must stand whole."""
    if len(word) <= _LONGEST_SHORT_WORD:
        return word.lower() in words_of(text.lower())
    return word[:_STEM].lower() in text.lower()
