"""Shows how two texts differ, in few enough lines for a finding's next step."""

from collections.abc import Sequence
from typing import NamedTuple

_MAX_COMPARED = 400  # lines; difflib's work grows with their square
_MAX_SHOWN = 40


class _Step(NamedTuple):
    """One of difflib's opcodes: what turns a range of the old lines into a range of the new."""

    kind: str
    old_start: int
    old_end: int
    new_start: int
    new_end: int


def common_start_length(one: Sequence[str], other: Sequence[str]) -> int:
    """Return how many characters, or lines, are the same at the start of both."""
    for index, (own, others) in enumerate(zip(one, other, strict=False)):
        if own != others:
            return index
    return min(len(one), len(other))


def differing_lines(old_text: str, new_text: str) -> list[str]:
    """Return each line to take out, after `- `, and each line to put in, after `+ `. A long list is cut short."""
    from difflib import SequenceMatcher

    old, new = old_text.split("\n"), new_text.split("\n")
    same = common_start_length(old, new)
    old, new = old[same:], new[same:]
    is_cut = max(len(old), len(new)) > _MAX_COMPARED
    matcher = SequenceMatcher(None, old[:_MAX_COMPARED], new[:_MAX_COMPARED], autojunk=False)
    steps = [_Step(*opcode) for opcode in matcher.get_opcodes()]
    if is_cut and len(steps) > 1:
        steps.pop()  # The last step may come only from where the two texts were cut.

    lines = _marked_lines(steps, old, new)
    rest_differs = is_cut and old[steps[-1].old_end :] != new[steps[-1].new_end :]
    if rest_differs or len(lines) > _MAX_SHOWN:
        return [*lines[:_MAX_SHOWN], "… and more; --diff shows it all."]
    return lines


def _marked_lines(steps: list[_Step], old: list[str], new: list[str]) -> list[str]:
    """Return the changed lines with their signs. Blank lines are shown only if nothing else differs."""
    changes = []
    for step in steps:
        if step.kind != "equal":
            changes += [("-", line) for line in old[step.old_start : step.old_end]]
            changes += [("+", line) for line in new[step.new_start : step.new_end]]
    if with_text := [f"{sign} {line}" for sign, line in changes if line.strip()]:
        return with_text
    return [f"{sign} (a blank line)" for sign, _line in changes]
