"""Shows how one text differs from another."""

from itertools import takewhile

_MAX_COMPARED = 400  # lines; difflib's work grows with their square
_MAX_SHOWN = 40


def differing_lines(old_text: str, new_text: str) -> list[str]:
    """`- ` before each line to take out, and `+ ` before each to put in."""
    from difflib import SequenceMatcher

    old, new = old_text.split("\n"), new_text.split("\n")
    same = sum(takewhile(bool, map(str.__eq__, old, new)))
    old, new = old[same:], new[same:]
    is_cut = max(len(old), len(new)) > _MAX_COMPARED
    steps = SequenceMatcher(None, old[:_MAX_COMPARED], new[:_MAX_COMPARED], autojunk=False).get_opcodes()
    if is_cut and len(steps) > 1:
        steps.pop()  # it may differ only by where the two were cut
    lines = []
    for step, old_start, old_end, new_start, new_end in steps:
        if step != "equal":
            lines += [f"- {line}" for line in old[old_start:old_end]]
            lines += [f"+ {line}" for line in new[new_start:new_end]]
    # Blank lines go with the paragraphs around them, and are worth showing only if nothing else differs.
    lines = [line for line in lines if line[2:].strip()] or [f"{line[0]} (a blank line)" for line in lines]
    if len(lines) > _MAX_SHOWN or (is_cut and old[steps[-1][2] :] != new[steps[-1][4] :]):
        return [*lines[:_MAX_SHOWN], "… and more; --diff shows it all."]
    return lines
