"""Reads the value that is given to a secret's name, once it is known where the value starts.

A file is made of regions of three kinds, and the kind decides where a value ends. Each of these gives `abc`:

    CODE       token = read() or "abc"      The value is an expression, in which strings count.
    SETTINGS   token: abc  # a remark       The value is the rest of the line, or stands on the lines below.
    TEXT       Send token=abc with it.      The value is one word.

Only literals are yielded, each as a span of start and end. A placeholder such as `$TOKEN` is no literal.
"""

import re
from collections.abc import Iterator

from plan_gates.fact_check.regions import STRING, RegionKind, Regions
from plan_gates.fact_check.secret_expressions import ExpressionReader
from plan_gates.fact_check.secret_literals import NUMBER, content_of, if_literal, is_literal
from plan_gates.fact_check.secret_names import Name
from plan_gates.fact_check.secret_shapes import Span

_STRING = re.compile(rf"[bru@]?(?P<quoted>{STRING})", re.VERBOSE)  # "x" or b'x'

# Matches the start of a value that is written as code, though it stands in settings or in text.
_START_OF_CODE = re.compile(
    r"""  [bru@f]? ["'`]                             # A string: "x" or b'x'.
        | [\[({]                                     # A bracket, as in ["x"],
          (?! [^\s"')\]}]+ \n )                      #   unless one unclosed word ends the line: the password (x7f
        | (?:await[ ]|new[ ])? [A-Za-z_][\w.:]*      # A name such as read, await read or os.environ,
          [(\[<]                                     #   then an opening bracket,
          (?: ["')]                                  #   and then a string or nothing: read("x") or read()
            | [\w., ]+[)\]>,(]                       #   or else plain arguments: read(path)
          )
    """,
    re.VERBOSE,
)
# Matches a value in quotes that make no ordinary string. The one group that matches is the value.
_ODDLY_QUOTED = re.compile(
    r"""  \\" (.*?) (?: \\" | $ )                    # \"a b\", as JSON has it inside a string
        | [“„‘«] ([^”“’»\n]+)                        # “a b”
        | \*\* ([^*\n]+) \*\*                        # **a b**
        | " (?![\s)\],;+]) ([^"\n]+) $               # "a b, never closed, but not the end of ask("Password: ")
        | ' (?![\s)\],;+]) ([^'\n]+) $               # the same with a single quote
    """,
    re.MULTILINE | re.VERBOSE,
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
    r"""(?: [!&][\w!-]+ [ ]* )?                      # Each part may be absent: a tag or an anchor, as in `key: !vault`,
        (?: [|>][-+\d]{0,2} [ ]* )?                  # the mark in `key: |` or `key: >-`,
        (?: \#[ ].* )?                               # and a comment.
        (?=\n)
    """,
    re.VERBOSE,
)
# Matches the start of `type: string` or `"type": string`, up to the value.
_NESTED_SETTING = re.compile(r"""["']?[\w./$-]+["']?:(?:\s+|$)""")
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
        kind, end_of_region = self._regions.at(start)
        if quoted := _ODDLY_QUOTED.match(self._text, start):
            yield from _inside_odd_quotes(quoted, name)  # More may follow, so the value is also read as usual.
        if kind is RegionKind.CODE:
            yield from self._value_in_code(start, name)
        else:
            yield from self._value_outside_code(start, name, kind, end_of_region)

    def _value_outside_code(self, start: int, name: Name, kind: RegionKind, end_of_region: int) -> Iterator[Span]:
        """Yield the literals of a value in settings or text. Both may hold a YAML block, or a piece of code."""
        if mark := _BLOCK_MARK.match(self._text, start):  # token: |
            yield from self._lines_below(mark.end(), end_of_region, name)
        if _START_OF_CODE.match(self._text, start, end_of_region):  # token: ["abc"]
            yield from self._expressions.strings(start, end_of_region)
        elif kind is RegionKind.SETTINGS:
            yield from self._rest_of_line(start, name)  # What looks like a tag may be the value, as in `token: !abc`.
        else:
            yield from if_literal(_FIRST_WORD.match(self._text, start, end_of_region), name)

    def string_at(self, start: int, name: Name) -> Iterator[Span]:
        """Yield the content of the quoted string that starts there, if one does."""
        kind, end = self._regions.at(start)
        if kind is RegionKind.CODE:
            end = len(self._text)  # A region of code ends at the opening quote, so the string lies beyond it.
        if string := _STRING.match(self._text, start, end):
            yield from content_of(string["quoted"], string.start("quoted"))
        elif quoted := _ODDLY_QUOTED.match(self._text, start):
            yield from _inside_odd_quotes(quoted, name)

    def _value_in_code(self, start: int, name: Name) -> Iterator[Span]:
        """Yield the number in `password = 1234`, and each string in `password = given or "abc"`."""
        number = NUMBER.match(self._text, start)
        if number and is_literal(number[0], name):
            yield number.span()
        yield from self._expressions.strings(start, len(self._text))

    def _rest_of_line(self, start: int, name: Name) -> Iterator[Span]:
        """Yield a setting's value, unless it lies inside the last one, as `b` does in `token: a key=b`."""
        if start < self._end_of_setting:
            return
        value = _REST_OF_LINE.match(self._text, start)
        if value and is_literal(value[0], name):
            self._end_of_setting = value.end()
            yield value.span()

    def _lines_below(self, line_end: int, end: int, name: Name) -> Iterator[Span]:
        """Yield the items or the lines of text that YAML puts below a name."""
        is_a_collection = name.text.lower().endswith("s")  # as in `passwords:`, above `ann: abc`
        for below in self._block_below(line_end, end, name):
            setting = _NESTED_SETTING.match(below["text"])
            if setting is None:
                yield below.span("text")
            elif not is_a_collection:  # Such a setting is judged by its own name.
                return
            elif is_literal(below["text"][setting.end() :], name):
                yield below.start("text") + setting.end(), below.end()

    def _block_below(self, line_end: int, end: int, name: Name) -> Iterator[re.Match[str]]:
        """Yield the lines that belong to the name above them, less comments and empty lines.

        They are indented deeper than the name, except that the items of `tokens:` may stand at its own indent. Below
        `- tokens:`, however, an item at the same indent is the next item of the outer list.
        """
        line = line_before(self._text, name.start)
        indent = len(line) - len(line.lstrip())
        is_in_a_list = line.lstrip().startswith("- ")
        kind, _ = self._regions.at(name.start)
        # In prose, a list that follows "these keys:" after an empty line seldom holds secrets.
        ends_at_a_gap = kind is RegionKind.TEXT and not name.is_password
        for below in _LINE_BELOW.finditer(self._text, line_end, end):
            is_a_gap = not below["text"] or (below["text"].startswith("# ") and kind is RegionKind.SETTINGS)
            if is_a_gap and not ends_at_a_gap:
                continue
            is_deeper = len(below["indent"]) > indent
            is_own_item = below["bullet"] and len(below["indent"]) == indent and not is_in_a_list
            if not (is_deeper or is_own_item):
                return
            yield below


def _inside_odd_quotes(quoted: re.Match[str], name: Name) -> Iterator[Span]:
    """Yield the value in a match of `_ODDLY_QUOTED`, if it is a literal."""
    assert quoted.lastindex
    if is_literal(quoted[quoted.lastindex], name):
        yield quoted.span(quoted.lastindex)


def line_before(text: str, offset: int) -> str:
    """Return what stands before the offset on its line."""
    return text_before(text, offset).rpartition("\n")[2]


def text_before(text: str, offset: int) -> str:
    """Return the last stretch of text before the offset, which is short so that a huge line stays quick."""
    return text[max(offset - _LONGEST_LINE_START, 0) : offset]
