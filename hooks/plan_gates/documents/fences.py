"""Finds the code fences that authors write in ways that CommonMark would misread.

A fence's *marks* are its backticks or tildes, and its *label* is the word after them, such as `python`.
"""

import re
from itertools import pairwise

# Matches three backticks and the rest of their line, which is "python" in "```python\n".
_AFTER_BACKTICKS = re.compile(r"```([^`\n]*+)\n")
# Matches "```python", "> ~~~" and "1. ````md".
_FENCE = r"""(?x)
    [ \t>]*                            # indentation and quote marks
    (?:(?:[-*+]|\d+[.)])[ \t]+)?       # a list marker
    (?P<marks>`{3,}(?=[^`]*$)|~{3,})   # with more backticks on the line, this would be a code span
    [ \t]*
    (?P<label>\S*)
"""
# Matches a first line such as "```md" or "~~~~ markdown".
_MARKDOWN_FENCE = r"(?i)\s{0,20}(?P<marks>`{3,20}|~{3,20}) ?(?:md|markdown)[ \t]*(?=\n)"


def without_outer_fence(text: str) -> str:
    """Return the text with spaces in place of an `md` fence that wraps all of it, if there is one.

    ExecPlans, and answers that were pasted from a chat, are saved that way.
    """
    opening = re.match(_MARKDOWN_FENCE, text)
    if opening is None:
        return text
    marks = opening["marks"]
    last_line = text.rstrip().rpartition("\n")[2]
    has_only_marks = not last_line.strip(marks[0])
    if not has_only_marks or len(last_line) < len(marks):
        return text
    start = opening.end()
    end = len(text.rstrip()) - len(last_line)
    if _closes_early(marks, text, start, end):  # Then the fence holds only an example.
        return text
    return " " * start + text[start:end] + " " * (len(text) - end)


def _closes_early(marks: str, text: str, start: int, end: int) -> bool:
    """Whether a line inside the range would close the fence that stands around the range.

    A fence line with a label, such as "```python", opens an inner fence, and the next line without one closes that.
    Any other fence line without a label closes the outer fence.
    """
    # With three backticks for `marks`, this matches the lines "```" and "  ````python".
    as_many_marks_or_more = f"{marks}+"  # The `+` repeats the last mark.
    fence = re.compile(r"(?m)^ {0,3}" + as_many_marks_or_more + r"[ \t]*(?P<label>\S*)")
    is_in_inner_fence = False
    for label in fence.findall(text, start, end):
        if not label and not is_in_inner_fence:
            return True
        is_in_inner_fence = bool(label)
    return False


def may_nest_fences(text: str) -> bool:
    """Whether one labelled fence follows another, with no bare fence between them to close the first."""
    labels = [rest.strip() for rest in _AFTER_BACKTICKS.findall(text)]
    return any(first and second for first, second in pairwise(labels))


class FenceTracker:
    """Is given a document's lines in order, and knows whether a fence is open.

    Authors quote text that has fences of its own, and forget to lengthen the outer fence. With `allows_nesting`, a
    labelled fence inside an open one starts an inner block, and the next bare fence closes only that block.
    """

    def __init__(self, *, allows_nesting: bool) -> None:
        self.open_marks = ""  # the marks of the open fence; empty outside one
        self._allows_nesting = allows_nesting
        self._inner_fences = 0

    def follow(self, line: str) -> str:
        """Take note of the line and return it. An inner fence's marks become apostrophes, which the parser ignores."""
        if "```" not in line and "~~~" not in line:
            return line
        fence = re.match(_FENCE, line)
        if fence is None:
            return line
        marks, label = fence["marks"], fence["label"]
        if not self.open_marks:
            self.open_marks = marks
            return line
        if not marks.startswith(self.open_marks):  # A shorter fence, or one of the other kind, is mere content.
            return line
        if label and self._allows_nesting:
            self._inner_fences += 1
            return line.replace(marks[0], "'")
        if self._inner_fences:  # There are some only if nesting is allowed, so this fence is a bare one.
            self._inner_fences -= 1
            return line.replace(marks[0], "'")
        if not label:
            self.open_marks = ""
        return line
