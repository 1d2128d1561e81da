"""Reads the value that is given to a secret's name, once it is known where the value starts.

Where a value ends depends on the kind of region that it lies in. Program code has an expression, a setting runs to the
end of its line or goes on in the lines below, and prose gives one word.
"""

import re
from collections.abc import Iterator

from plan_gates.fact_check.regions import STRING, RegionKind, Regions
from plan_gates.fact_check.secret_expressions import ExpressionReader
from plan_gates.fact_check.secret_literals import NUMBER, content_of, if_literal, is_literal
from plan_gates.fact_check.secret_names import Name
from plan_gates.fact_check.secret_shapes import Span

_STRING = re.compile(
    r"""(?: ["'][\])] [ ]?(?:or|\|\||\?\?|\?:)[ ]?                    # getenv("KEY") or "x"
          | " \s*\{[^{}]{0,300}?default\s*=[ ]*                       # variable "key" { default = "x"
          | (?:\.equals)? \(\s*                                       # setPassword("x")
          | [ \t]+ (?!`)                                              # PASSWORD 'x' and #define KEY "x"
        ) (?=[bru@]?["'`])""",
    re.VERBOSE,
)
# These match the two sides of the name in `getenv("KEY", "x")` and `config("KEY", default="x")`.
_BEFORE_A_FIRST_ARGUMENT = re.compile(r"""\(\s*["'][\w.]*\Z""")
_BEFORE_A_SECOND_ARGUMENT = re.compile(r"""["'],\s*(?:default(?:Value)? ?[=:] ?)?""")
# Matches up to the value in "the password is `x`", "the password `x`" and "set `API_KEY` to `x`".
_GIVING_IN_PROSE = re.compile(r"""(?:`? (?:is|to))? (?=[`"'])""")
# Matches up to the value in `name: KEY \n value: x`, `name="key" value="x"` and `"name": "KEY", "value": "x"`.
_VALUE_MEMBER = re.compile(r"""["']?,?\s+["']?(?i:value)["']?[ ]?[:=][ ]*""")
# Matches the rest of `<password>x</password>`, `<entry key="password">x</entry>` and `API_KEY</key> <string>x</`.
_ELEMENT = re.compile(r"""(?:["']|</key>\s*<string)?>\s*(?P<value>[^<>{\s][^<>]{0,500}?)\s*</""")
# Matches the rest of the table row `| password | x |`, where the cell is one word.
_TABLE_CELL = re.compile(r"[`*]*[ ]+\|[ ]+`?(?P<value>[^\s|`]+)`?[ ]+\|")
# Matches the rest of `--password x` and of `requirepass x`.
_NEXT_WORD = re.compile(r"[ \t]+(?![-<\[|&\\])(?P<value>[^\s`]+)")
# Matches what may stand before a setting's name on its line: an indent, or a word such as `ENV `.
_LINE_START_OF_A_SETTING = re.compile(r"[ \t]*(?:(?:ENV|ARG|setenv|setx?)[ ]+)?")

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
_STRING = re.compile(rf"[bru@]?(?P<quoted>{STRING})", re.VERBOSE)  # "x" or b'x'
_START_OF_CODE = re.compile(
    r"""  [bru@f]? ["'`]                             # the start of "x" or b'x'
        | [\[({] (?![^\s"')\]}]+\n)                  # the start of ["x"], but not of a bare (x that ends its line
        | (?:await[ ]|new[ ])? [A-Za-z_][\w.:]*      # read, await read or os.environ,
          [(\[<] (?: ["')] | [\w., ]+[)\]>,(] )      # and then (), (x) or ["X"]
    """,
    re.VERBOSE,
)
# Matches the first word of a value in prose, such as `abc` in `Bearer abc and more`.
_FIRST_WORD = re.compile(
    r"""(?: (?:Bearer|Basic|[Tt]oken) [ ] )?
        (?P<value> (?: [^\s"'`\\]                    # anything but a space, a quote or a backslash,
                     | \\(?![nr"])                   # or a backslash that does not start \n, \r or \"
                   )+ )""",
    re.VERBOSE,
)
# Matches `two words` in `two words # a remark`.
_REST_OF_LINE = re.compile(
    r"""(?: \S++                                     # a word,
          | [ \t]++ (?! \# | \\?$ )                  # or spaces, except before a comment, a last backslash or the end
        )*+""",
    re.MULTILINE | re.VERBOSE,
)
# Matches the rest of a line after which YAML gives the value on the lines below.
_BLOCK_MARK = re.compile(
    r"""  [|>][-+]? [ ]* (?=\n)                      # the mark in `key: |` or `key: >-`
        | (?=\n)                                     # nothing at all, as after `key:`
    """,
    re.VERBOSE,
)
_NESTED_SETTING = re.compile(
    r"""  (?:-[ ])? ["']? [\w./$-]+ ["']? : (?:\s|$)   # the start of `type: string` or `- "type": string`
        | \#                                           # the start of a comment
    """,
    re.VERBOSE,
)
# Matches the next line, such as `  - abc`.
_LINE_BELOW = re.compile(r"\n(?P<indent> *)(?P<bullet>- )?(?P<text>.*)")
_LONGEST_LINE_START = 200  # characters before a name that are looked at


class ValueReader:
    """Reads the values in one text. They must be asked for in the order of the text."""

    def __init__(self, text: str, regions: Regions) -> None:
        self._text = text
        self._regions = regions
        self._expressions = ExpressionReader(text)
        self._end_of_setting = 0  # where the last setting's value ended

    def value_at(self, start: int, name: Name) -> Iterator[Span]:
        """Yield the literals in the value that starts there."""
        text = self._text
        kind, end = self._regions.at(start)
        if text.startswith('\\"', start):  # JSON inside a string
            start += len('\\"')
        if kind is RegionKind.CODE:
            if (number := NUMBER.match(text, start)) and is_literal(number[0], name):
                yield number.span()
            yield from self._expressions.strings(start, len(text))
        elif mark := _BLOCK_MARK.match(text, start):
            yield from self._lines_below(mark.end(), end, name)
        elif _START_OF_CODE.match(text, start, end):
            yield from self._expressions.strings(start, end)
        elif kind is RegionKind.SETTINGS:
            yield from self._rest_of_line(start, name)
        else:
            yield from if_literal(_FIRST_WORD.match(text, start, end), name)

    def _rest_of_line(self, start: int, name: Name) -> Iterator[Span]:
        """Yield a setting's value, unless it lies inside the last one, as `b` does in `token: a key=b`."""
        if start < self._end_of_setting:
            return
        value = _REST_OF_LINE.match(self._text, start)
        if value and is_literal(value[0], name):
            self._end_of_setting = value.end()
            yield value.span()

    def string_at(self, start: int) -> Iterator[Span]:
        """Yield the content of the quoted string that starts there, if one does."""
        kind, end = self._regions.at(start)
        if kind is RegionKind.CODE:
            end = len(self._text)  # A region of code ends at the opening quote, so the string lies beyond it.
        if string := _STRING.match(self._text, start, end):
            yield from content_of(string["quoted"], string.start("quoted"))

    def _lines_below(self, line_end: int, end: int, name: Name) -> Iterator[Span]:
        """Yield the items or the lines of text that YAML puts below a name.

        They are indented deeper than the name, except that the items of `tokens:` may stand at its own indent. Below
        `- tokens:`, however, an item at the same indent is the next item of the outer list.
        """
        line = line_before(self._text, name.start)
        indent = len(line) - len(line.lstrip())
        is_name_in_a_list = "-" in line
        for below in _LINE_BELOW.finditer(self._text, line_end, end):
            is_deeper = len(below["indent"]) > indent
            is_own_item = below["bullet"] and len(below["indent"]) == indent and not is_name_in_a_list
            if not (is_deeper or is_own_item):
                return
            if _NESTED_SETTING.match(below["text"]):  # Such a setting is judged by its own name.
                return
            yield below.span("text")


def line_before(text: str, offset: int) -> str:
    """Return what stands before the offset on its line."""
    return text_before(text, offset).rpartition("\n")[2]


def text_before(text: str, offset: int) -> str:
    return text[max(offset - _LONGEST_LINE_START, 0) : offset]
