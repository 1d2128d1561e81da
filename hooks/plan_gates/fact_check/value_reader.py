"""Reads the value that is given to a secret's name, once it is known where the value starts.

A file is made of regions of three kinds, and the kind decides where a value ends. Each of these gives `abc`:

    CODE       token = read() or "abc"      The value is an expression, in which strings count.
    SETTINGS   token: abc  # a remark       The value is the rest of the line, or stands on the lines below.
    TEXT       Send token=abc with it.      The value is one word.

A region of code stops at each string's opening quote, so in code a value is read past the end of its region.

Only literals are yielded, each as a span of start and end. A placeholder such as `$TOKEN` is no literal.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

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
          (?! [^\s"')\]}]+ \n )                      #   but not in a password such as `(x7f`, which never closes.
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


class _NameLine(NamedTuple):
    """The line on which a name stands, above a YAML block."""

    indent: int
    is_list_item: bool  # as `- tokens:` is

    def owns(self, below: re.Match[str]) -> bool:
        """Return whether a match of `_LINE_BELOW` is a part of the name's value."""
        indent_below = len(below["indent"])
        if indent_below != self.indent:
            return indent_below > self.indent
        # The items of `tokens:` may stand at its own indent. Below `- tokens:`, such an item is the outer list's.
        return bool(below["bullet"]) and not self.is_list_item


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
            return
        # In `token: !abc`, the `!abc` may be the value, or a YAML tag for a value below. So both places are read.
        if mark := _BLOCK_MARK.match(self._text, start):
            yield from self._lines_below(mark.end(), end_of_region, name)
        yield from self._value_beside_name(start, name, kind, end_of_region)

    def _value_beside_name(self, start: int, name: Name, kind: RegionKind, end_of_region: int) -> Iterator[Span]:
        """Yield the literals of a value that starts on the name's own line, in settings or text."""
        if _START_OF_CODE.match(self._text, start, end_of_region):  # token: ["abc"]
            yield from self._expressions.strings(start, end_of_region)
        elif kind is RegionKind.SETTINGS:
            yield from self._rest_of_line(start, name)
        else:
            yield from if_literal(_FIRST_WORD.match(self._text, start, end_of_region), name)

    def string_at(self, start: int, name: Name) -> Iterator[Span]:
        """Yield the content of the quoted string that starts there, if one does."""
        kind, end = self._regions.at(start)
        if kind is RegionKind.CODE:
            end = len(self._text)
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
        """Yield the lines that belong to the name above them."""
        line = line_before(self._text, name.start)
        unindented = line.lstrip()
        name_line = _NameLine(indent=len(line) - len(unindented), is_list_item=unindented.startswith("- "))
        kind, _ = self._regions.at(name.start)
        for below in _LINE_BELOW.finditer(self._text, line_end, end):
            if _is_passed_over(below["text"], kind, name):
                continue
            if not name_line.owns(below):
                return
            yield below


def _is_passed_over(line: str, kind: RegionKind, name: Name) -> bool:
    """Return whether a block goes on past the line whatever its indent, as it does past a comment or an empty line."""
    if line:
        return kind is RegionKind.SETTINGS and line.startswith("# ")
    if kind is RegionKind.TEXT:  # In prose, a list that follows "these keys:" after an empty line seldom holds secrets.
        return name.is_password
    return True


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
