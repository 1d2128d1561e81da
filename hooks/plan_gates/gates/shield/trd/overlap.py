"""Finds the longest passage that two texts share, in linear time.

A quick pass with hashes first picks out the passages that may be shared. Usually there are none. Only if there are some
does an exact search run on them, with a suffix automaton.
"""

from plan_gates.gates.shield.trd.suffix_automaton import SuffixAutomaton

# The automaton takes some 500 bytes for each character.
_MAX_SHARED = 1_000_000


def longest_shared(first: str, second: str, at_least: int) -> str:
    """Return the longest passage that is in both texts, or "" if that is shorter than `at_least`.

    Of over a million shared characters, only the first million count.
    """
    short, long = sorted((first, second), key=len)
    passages = _passages_maybe_shared(long, short, width=at_least)
    if not passages:
        return ""
    automaton = SuffixAutomaton("\0".join(passages)[:_MAX_SHARED])
    found = automaton.longest_substring_in(short)
    return found if len(found) >= at_least else ""


def _passages_maybe_shared(text: str, other: str, width: int) -> list[str]:
    """Return each window of `text` that has the same hash as a window of `other`. Windows that touch are joined.

    A window is any `width` characters in a row.
    """
    other_hashes = {hash(other[start : start + width]) for start in range(len(other) - width + 1)}
    if not other_hashes:
        return []
    starts: list[int] = []
    ends: list[int] = []
    for start in range(len(text) - width + 1):
        if hash(text[start : start + width]) not in other_hashes:
            continue
        if ends and start <= ends[-1]:
            ends[-1] = start + width
        else:
            starts.append(start)
            ends.append(start + width)
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]
