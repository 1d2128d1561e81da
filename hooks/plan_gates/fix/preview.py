"""The lines of a file as they would read after a change."""

from difflib import SequenceMatcher
from itertools import takewhile

from plan_gates.core.source import Source

_CONTEXT = 60  # characters, on each side of what changes in a line


def new_lines(before: Source, after: Source) -> list[str]:
    """Return each line that is new or changed, with its number, and each line that goes with nothing in its place."""
    old, new = before.text.split("\n"), after.text.split("\n")
    lines = []
    for step, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if step == "delete":
            lines += [f"{number + 1} is deleted: {old[number]}" for number in range(old_start, old_end)]
        elif step != "equal":
            were = old[old_start:old_end] if old_end - old_start == end - start else [""] * (end - start)
            changed = ((number, was) for number, was in enumerate(were, start) if new[number] not in (was, ""))
            lines += [f"{number + 1} | {_around_the_change(was, new[number])}" for number, was in changed]
    return [line.replace("\t", " ") for line in lines]


def _around_the_change(old: str, new: str) -> str:
    same_start = _alike_for(old, new)
    same_end = _alike_for(old[same_start:][::-1], new[same_start:][::-1])
    start, end = max(same_start - _CONTEXT, 0), len(new) - max(same_end - _CONTEXT, 0)
    return f"{'…' * bool(start)}{new[start:end]}{'…' * (end < len(new))}"


def _alike_for(one: str, other: str) -> int:
    """Return how many characters they share at the start."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))
