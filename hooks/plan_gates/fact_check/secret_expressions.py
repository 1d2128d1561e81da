"""Finds the strings in an expression of program code, in any common language, without parsing it.

The expression is scanned for strings, brackets and separators, until a separator outside all brackets ends it. In
`getenv("KEY") or "abc", "other"`, only `abc` is found: `KEY` says where to look a value up, and the comma is the end.
"""

import re
from collections.abc import Iterator

from plan_gates.fact_check.regions import STRING
from plan_gates.fact_check.secret_literals import content_of
from plan_gates.fact_check.secret_shapes import Span

# Matches each part of an expression that tells where it ends, or that may hold a secret.
_PART_OF_AN_EXPRESSION = re.compile(
    rf"""  (?P<lookup>                                              # env[ or getenv( before a string
             (?: \w\[ | (?i:get\w*|env|var|fetch|config|header|require|import)!?\( ) \s* (?=["']) )
         | (?P<string> {STRING} ) (?P<colon>:)?                     # "x", or the name of a member, "x":
         | (?P<function>                                            # the start of a function, or of an if's body
             => | -> | \b(?:function|func|lambda)\b | && | (?<=[\w)"'])[ ]\{{ )
         | (?P<opening> [(\[{{] )
         | (?P<closing> [)\]}}] )
         | \\\n | \+[ ]*\n | \n\s*(?:\+|\|\||\?\?)                  # The expression goes on in the next line.
         | (?P<end> [,;\n>] | (?<=\s)[\w-]+= | [ ]\# | [ ]// )      # a separator, the next attribute or a comment
    """,
    re.VERBOSE,
)
_LONGEST_EXPRESSION = 6000  # characters that are read of one value
_BREAK_BEFORE_A_VALUE = re.compile(
    r"""  (?<!:) \n\s*               # a line break after `token =`, but not after `if token:` or `class Token:`
        | \n\s* (?=["'`](?!["']))    # any line break before a string, unless that is empty or a docstring
    """,
    re.VERBOSE,
)


class ExpressionReader:
    """Reads the expressions of one text, from first to last.

    In `token = f(key="a")`, the value of `key` was already read as a part of the value of `token`. Such an inner
    expression is skipped, since deep nesting would otherwise take very long.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._skip_before = 0  # An expression that starts before this offset lies inside one that was read.

    def strings(self, start: int, limit: int) -> Iterator[Span]:
        """Yield the content of each string in the expression at `start`. Nothing past the offset `limit` is read."""
        if line_break := _BREAK_BEFORE_A_VALUE.match(self._text, start):
            start = line_break.end()
        if start < self._skip_before:
            return
        depth = 0  # of brackets
        end_of_lookup = None
        for part in self._parts(start, limit):
            if part["string"]:
                is_looked_up = part.start() == end_of_lookup
                names_a_member = part["colon"] and depth > 0
                if not is_looked_up and not names_a_member:
                    yield from content_of(part["string"], part.start())
            elif part["lookup"]:
                depth += 1
                end_of_lookup = part.end()
            elif part["opening"]:
                depth += 1
            elif part["closing"] and depth > 0:
                depth -= 1
            elif _ends_expression(part, depth):
                return

    def _parts(self, start: int, limit: int) -> Iterator[re.Match[str]]:
        """Yield the parts from `start` on, and note how far they have been read.

        A very long expression is cut off, and so is an inner one that starts near the cut. So only the inner
        expressions that start in the first half of the longest stretch are skipped later.
        """
        cut = min(limit, start + _LONGEST_EXPRESSION)
        halfway = start + _LONGEST_EXPRESSION // 2
        for part in _PART_OF_AN_EXPRESSION.finditer(self._text, start, cut):
            self._skip_before = min(part.start(), halfway)
            yield part


def _ends_expression(part: re.Match[str], depth: int) -> bool:
    """Return whether the part ends an expression in which `depth` brackets are open."""
    if part["function"]:
        return True
    return depth == 0 and bool(part["closing"] or part["end"])
