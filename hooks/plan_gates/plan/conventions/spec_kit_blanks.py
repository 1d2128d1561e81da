"""Finds what is still to be filled in, in a document of Spec Kit: open questions and the template's placeholders."""

import re

from plan_gates.plan.outline import BULLET, Label, Outline

# Matches "[NEEDS CLARIFICATION: which currency?]".
_OPEN_QUESTION = r"\[NEEDS CLARIFICATION[ \t]?:\s*+[^\]\s][^\]\n]*+\]?"
# Matches "**Storage**: NEEDS CLARIFICATION", with the colon inside or outside the bold.
_OPEN_FIELD = r"\*\*[^*\n]++(?:\*\*[ \t]?:|(?<=:)\*\*)[ \t*]*+NEEDS CLARIFICATION"
_CLARIFICATION = rf"(?m)(?P<question>{_OPEN_QUESTION})|^[ \t]*+{BULLET}?(?P<field>{_OPEN_FIELD})"

# What Spec Kit's templates leave to be filled in.
_BLANK = r"(?:FEATURE|FEATURE NAME|DATE|###-feature-name|Brief Title)\]"
_HINT = r"(?:e\.g\.,|Gates determined)[^\]\n]*+\]?"
# Matches "[DATE]", "[e.g., Python 3.11]" and "- [ ] TXXX".
_PLACEHOLDER = rf"(?m)(?P<bracket>\[(?:{_BLANK}|{_HINT}))|^[ \t]*+{BULLET}\[.\][ \t*]*+(?P<id>TXXX)\b"


def open_clarifications(outline: Outline) -> list[Label]:
    """Return the first open question of each line that has one, from the last line to the first."""
    first_by_line: dict[int, Label] = {}
    for found in re.finditer(_CLARIFICATION, outline.prose_without("code")):
        label = outline.label(found, "question" if found["question"] else "field")
        first_by_line.setdefault(label.line, label)
    return list(reversed(first_by_line.values()))


def first_placeholder(outline: Outline) -> Label | None:
    """Return the first of the template's placeholders that is still to be filled in."""
    found = re.search(_PLACEHOLDER, outline.prose_without("code", "link"))
    if found is None:
        return None
    return outline.label(found, "bracket" if found["bracket"] else "id")
