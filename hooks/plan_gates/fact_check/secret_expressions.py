"""Finds the strings in an expression of program code, in any common language, without parsing it.

The expression is scanned for strings, brackets and separators, until a separator outside all brackets ends it. In
`getenv("KEY") or "abc", "other"`, only `abc` is found: `KEY` says where to look a value up, and the comma is the end.
"""

import re
from collections.abc import Iterator

from plan_gates.fact_check.regions import STRING
from plan_gates.fact_check.secret_literals import content_of
from plan_gates.fact_check.secret_shapes import Span

# Matches a lookup up to its string, which is a name and no secret. The match includes the opening bracket.
_LOOKUP = r"""
    (?: \w\[                                                           # any subscript, as in: env["KEY"]
      | (?i:get\w*|env|var|fetch|config|header|require|import) !? \(   # a call, as in: getenv("KEY") or env!("KEY")
    ) \s* (?=["'])
"""
# Matches where other code starts, whose strings are not the value. This ends an expression even inside brackets.
_OTHER_CODE = r"""
      => | -> | \b(?:function|func|lambda)\b    # a function, as in: retry(() => log("failed"))
    | &&                                        # a further condition, as in: key == given && mode == "test"
    | (?<=[\w)"']) [ ]\{                        # the brace of a body, as in: if key == given { log("ok") }
"""
# Matches a line break after which the expression goes on, so that it is not taken for a separator.
_CONTINUATION = r"""
      \\\n                    # after a backslash
    | \+[ ]*\n                # after +
    | \n\s*(?:\+|\|\||\?\?)   # before +, || or ??
"""
# Matches what ends an expression if no bracket is open.
_SEPARATOR = r"""
      [,;\n>]                 # a comma, a semicolon, a line break or the end of a tag
    | (?<=\s)[\w-]+=          # the next attribute, as id= in: <Map key="x" id="y">
    | [ ]\# | [ ]//           # a comment
"""
_PART = re.compile(
    rf"""  (?P<lookup> {_LOOKUP} )
         | (?P<string> {STRING} ) (?P<colon>:)?    # "x", or the name of a member, "x":
         | (?P<other_code> {_OTHER_CODE} )
         | (?P<opening> [(\[{{] )
         | (?P<closing> [)\]}}] )
         | (?P<continuation> {_CONTINUATION} )
         | (?P<separator> {_SEPARATOR} )
    """,
    re.VERBOSE,
)

_LINE_BREAK = re.compile(r"\n\s*")  # with the next line's indent
# Matches the quote that opens "x", but not that of an empty string or a docstring.
_OPENING_QUOTE = re.compile(r"""["'`](?!["'])""")
_LONGEST_EXPRESSION = 6000  # characters that are read of one value
# Inner expressions are skipped only within this many characters of the outer one's start. One that starts later may
# run on past the point where the reading of the outer one stopped, so it is read by itself.
_LONGEST_SKIP = _LONGEST_EXPRESSION // 2


class ExpressionReader:
    """Reads the expressions of one text, from first to last.

    In `token = f(key="a")`, the value of `key` was already read as a part of the value of `token`. Such an inner
    expression is skipped, since deep nesting would otherwise take very long.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._skip_before = 0  # An expression that starts before this offset is an inner one.

    def strings(self, start: int, limit: int) -> Iterator[Span]:
        """Yield the content of each string in the expression at `start`. Nothing past the offset `limit` is read."""
        start = self._after_line_break(start)
        if start < self._skip_before:
            return
        end = min(limit, start + _LONGEST_EXPRESSION)
        furthest_skip = start + _LONGEST_SKIP
        depth = 0  # of brackets
        previous = None
        for part in _PART.finditer(self._text, start, end):
            self._skip_before = min(part.start(), furthest_skip)
            if _ends_expression(part, depth):
                return
            if part["lookup"] or part["opening"]:
                depth += 1
            elif part["closing"]:
                depth -= 1
            elif part["string"] and not _is_a_name(part, previous, depth):
                yield from content_of(part["string"], part.start())
            previous = part

    def _after_line_break(self, start: int) -> int:
        """Return where the value starts, which is on the next line if `token =` ends its own."""
        line_break = _LINE_BREAK.match(self._text, start)
        if line_break is None:
            return start
        # After a colon, as in `if token:` or `class Token:`, the next line is a value only if it starts with a string.
        if self._text.endswith(":", 0, start) and not _OPENING_QUOTE.match(self._text, line_break.end()):
            return start
        return line_break.end()


def _is_a_name(string: re.Match[str], previous: re.Match[str] | None, depth: int) -> bool:
    """Return whether the string only names something. `previous` is the part before it."""
    if previous and previous["lookup"] and previous.end() == string.start():  # the "KEY" of getenv("KEY")
        return True
    return depth > 0 and bool(string["colon"])  # the "user" of {"user": "x"}


def _ends_expression(part: re.Match[str], depth: int) -> bool:
    """Return whether the part ends an expression in which `depth` brackets are open."""
    if part["other_code"]:
        return True
    return depth == 0 and bool(part["closing"] or part["separator"])
