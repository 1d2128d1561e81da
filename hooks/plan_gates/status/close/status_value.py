"""Finds the text of a status on its line, and replaces it without breaking the emphasis around it.

A *mark* is a character or two of emphasis or quoting, such as `**`. A status's *value* runs from its first word up to
the next field or the end of the line. So it leaves out the marks before that word, and takes in any marks after it:

    line                                value       with "Done" in its place
    Status: Draft | Owner: Sam          Draft       Status: Done | Owner: Sam
    Status: **Draft**                   Draft**     Status: **Done**
    **Status: Draft | Owner: Sam**      Draft       **Status: Done | Owner: Sam**
"""

import re

from plan_gates.core.findings import Edit

MARKS_AND_SPACES = " \t*_`\"'"
# What follows a status on its line, and is no part of it.
_NEXT_FIELD = re.compile(
    r"""
      (?: \| | \s[·•]\s ) (?= [^|·•]*: | \s*$ )   # Draft | Owner: Sam
    | \s\*\* [^*]+ (?: :\*\* | \*\*: )            # Draft **Owner:** Sam
    | \s\#\s | <!--                               # a comment
    | <br | \\$                                   # a line break
    """,
    re.VERBOSE,
)
_MARK = r"\*\*|__|[*_`\"']"  # a mark that may enclose a status, as in `**Draft**` or `'draft'`
# Matches what only looks like a mark: the bullet in `* Status:`, the `_` of `plan_status` and the `'` of `Sam's`.
_FALSE_MARK = r"^[\s>]*\* |(?<=[^\W_])['_](?=[^\W_])"


def value_in(text: str, span: tuple[int, int]) -> tuple[int, int]:
    """Return the range of the value, given the span of all that follows the status's label or heading."""
    span_start, span_end = span
    line = text[span_start:span_end].partition("\n")[0]
    from_first_word = line.lstrip(MARKS_AND_SPACES)
    start = span_start + len(line) - len(from_first_word)
    value = _NEXT_FIELD.split(from_first_word, maxsplit=1)[0].rstrip()
    return start, start + len(value)


def replace_value(text: str, start: int, end: int, word: str) -> Edit:
    """Return the edit that puts the word in place of the value from `start` to `end`."""
    old_value = text[start:end]
    open_marks = _open_marks(text[start_of_line(text, start) : start])
    # Erasing `Draft**` erases the mark that closes the emphasis, so that mark is written again after the word.
    erased_marks = [mark for mark in reversed(open_marks) if mark in old_value]
    new_value = word + "".join(erased_marks)
    is_empty = not old_value and not open_marks
    if is_empty and not text[start - 1].isspace():  # `status:` becomes `status: done`, with a space.
        new_value = f" {new_value}"
    return Edit(start, end, new_value)


def _open_marks(before_value: str) -> list[str]:
    """Return the marks that the text opens and does not close: `**` for `**Status: `, and none for `**Status:** `."""
    marks: list[str] = []
    for mark in re.findall(_MARK, re.sub(_FALSE_MARK, "", before_value)):
        if marks and marks[-1] == mark:
            marks.pop()
        else:
            marks.append(mark)
    return marks


def start_of_line(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1
