"""Finds the literals that are given to a secret's name, in code, settings and prose."""

import re
from collections.abc import Iterator

from plan_gates.fact_check.regions import STRING, Kind, Regions
from plan_gates.fact_check.secret_names import Name, secret_names
from plan_gates.fact_check.secret_shapes import Span

# Matches what stands between a name and its value. Each sample starts after the name.
_GIVING = re.compile(
    r"""(?: \\?["'`] \]? | \*\* | \[\d*\] )?                          # the end of "key", ["key"], **key** or key[]
        (?: [ \t]* :[ ]? [&\w][\w\[\]<>.|?&' ]{0,40}? [ ]=(?![=>])    # : str =
          | [ ]+ (?:string|\[\]byte) [ ]=                             # string =
          | [ \t]* (?: [:?+]?={1,3}>? | !==? | :[-](?=\S) | :(?!:)    # =  :=  =>  ==  :-  :
                     | \|\|=? | \?\?=? | <- )                         # ||  ??
        ) (?:\*\*(?=[ ]))? [ \t]*""",
    re.VERBOSE,
)
# These give a name only a literal that follows at once, in quotes.
_GIVING_A_STRING = re.compile(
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
_ELEMENT = re.compile(r"""(?:["']|</key>\s*<string)?>\s*([^<>{\s][^<>]{0,500}?)\s*</""")
# Matches the rest of the table row `| password | x |`, where the cell is one word.
_TABLE_CELL = re.compile(r"[`*]*[ ]+\|[ ]+`?([^\s|`]+)`?[ ]+\|")
# Matches the rest of `--password x` and of `requirepass x`.
_NEXT_WORD = re.compile(r"[ \t]+(?![-<\[|&\\])([^\s`]+)")
_LINE_START_OF_A_SETTING = re.compile(r"[ \t]*(?:(?:ENV|ARG|setenv|setx?)[ ]+)?")

_PART_OF_AN_EXPRESSION = re.compile(
    rf"""  (?P<lookup> (?: \w\[ | (?i:get\w*|env|var|fetch|config|header|require|import)!?\( ) \s* (?=["']) )
         | (?P<string> {STRING} ) (?P<colon>:)?
         | (?P<function> => | -> | \b(?:function|func|lambda)\b | && | (?<=[\w)"'])[ ]\{{ )  # or an if's body
         | (?P<opening> [(\[{{] ) | (?P<closing> [)\]}}] )
         | \\\n | \+[ ]*\n | \n\s*(?:\+|\|\||\?\?)                  # The expression goes on in the next line.
         | (?P<end> [,;\n>] | (?<=\s)[\w-]+= | [ ]\# | [ ]// )""",
    re.VERBOSE,
)
_STRING = re.compile(rf"[bru@]?({STRING})", re.VERBOSE)
_LONGEST_EXPRESSION = 6000
# Matches the break that a formatter puts before a long value, but not the one after `if token:` or `class Token:`.
_BREAK_BEFORE_A_VALUE = re.compile(r"""(?<!:)\n\s*|\n\s*(?=["'`](?!["']))""")
# Matches the start of `"x"`, `b'x'`, `["x"]`, `read(x)`, `await read(x)` and `os.environ["X"]`, but not of `(x`.
_START_OF_CODE = re.compile(
    r"""[bru@f]?["'`]|[\[({](?![^\s"')\]}]+\n)|(?:await |new )?[A-Za-z_][\w.:]*[(\[<](?:["')]|[\w., ]+[)\]>,(])"""
)
# Matches a value that holds no secret: `${TOKEN}`, `<your key>`, `settings.api_key`, a type or a constant.
_NO_LITERAL = re.compile(
    r"""(?: \$\{[^\n]*\} | \$\([^\n]* | \$[A-Z_]+ | \{\{.* | \{\w*\} | %\(?\w+[%)]s? | %[sdqv] | <[\w -]+> | \W*
          | (?:self|this|process|os|settings|config|var|secrets|env)\.[A-Za-z_.]+
          | (?i:true|false|null|none|nil|yes|no|required|optional|read|write|include|bearer|basic
              |str|string|int|number|bool|boolean|bytes|any|text|the|an?)
        ) [,;:.?]*""",
    re.VERBOSE,
)
# Matches the first word of a value in prose, less a scheme such as `Bearer`.
_FIRST_WORD = re.compile(r"""(?:(?:Bearer|Basic|[Tt]oken)[ ])?((?:[^\s"'`\\]|\\(?![nr"]))+)""")
# Matches `two words` in `two words # a remark`, and in a shell's line that ends in a backslash.
_REST_OF_LINE = re.compile(r"(?:\S++|[ \t]++(?!#|\\?$))*+", re.MULTILINE)
_NUMBER = re.compile(r"(?:0x[0-9A-Fa-f]+|\d[\d_.]*)\b")
_LONGEST_COUNT = 7  # characters. A longer number is more likely a key.
# Matches the `|` or `>-` after which YAML gives a value on the lines below.
_BLOCK_MARK = re.compile(r"[|>][-+]?[ ]*(?=\n)|(?=\n)")
# Matches the start of a nested setting, such as `type: string`, which is judged by its own name.
_NESTED_SETTING = re.compile(r"""(?:- )?["']?[\w./$-]+["']?:(?:\s|$)|\#""")
_LONGEST_LINE_START = 200


def named_secrets(file_name: str, text: str) -> Iterator[Span]:
    values = _Values(text, Regions(file_name, text))
    for name in secret_names(text):
        yield from values.given_to(name)


class _Values:
    def __init__(self, text: str, regions: Regions) -> None:
        self._text = text
        self._regions = regions
        # Names come in order. A value inside one that was read is not read again, or nesting would take very long.
        self._end_of_expression = 0
        self._end_of_setting = 0

    def given_to(self, name: Name) -> Iterator[Span]:
        text = self._text
        if text.startswith("PASS: ", name.start):  # the result of a test
            return
        if giving := _VALUE_MEMBER.match(text, name.end) or _GIVING.match(text, name.end):
            yield from self._value_at(giving.end(), name)
        elif giving := self._giving_a_string(name):
            yield from self._string_at(giving.end())
        elif (found := self._unquoted_after(name)) and _is_literal(found[1], name):
            yield found.span(1)

    def _giving_a_string(self, name: Name) -> re.Match[str] | None:
        text = self._text
        if giving := _GIVING_A_STRING.match(text, name.end):
            return giving
        if name.is_flag or _BEFORE_A_FIRST_ARGUMENT.search(self._text_before(name.start)):
            return _BEFORE_A_SECOND_ARGUMENT.match(text, name.end)
        # Prose often has words such as "key" before the name of something else.
        if name.is_password or not name.text.isalpha():
            return _GIVING_IN_PROSE.match(text, name.end)
        return None

    def _unquoted_after(self, name: Name) -> re.Match[str] | None:
        """Return the value that follows a name with no sign between them, in markup or in a command."""
        text = self._text
        if text.startswith("<key>", name.start - 1):  # In a property list, this element holds a name.
            return None
        if element := _ELEMENT.match(text, name.end):
            return element
        if cell := _TABLE_CELL.match(text, name.end):
            return cell if name.is_password or not cell[1].isalpha() else None
        starts_a_line = _LINE_START_OF_A_SETTING.fullmatch(self._line_before(name.start))
        is_setting = starts_a_line and self._regions.at(name.start)[0] is Kind.SETTINGS
        return _NEXT_WORD.match(text, name.end) if is_setting or name.is_flag else None

    def _value_at(self, start: int, name: Name) -> Iterator[Span]:
        text = self._text
        kind, end = self._regions.at(start)
        if text.startswith('\\"', start):  # JSON inside a string
            start += len('\\"')
        if kind is Kind.CODE:
            if (number := _NUMBER.match(text, start)) and _is_literal(number[0], name):
                yield number.span()
            yield from self._strings_in_expression(start, len(text))
        elif mark := _BLOCK_MARK.match(text, start):
            yield from self._lines_below(mark.end(), end, name)
        elif _START_OF_CODE.match(text, start, end):
            yield from self._strings_in_expression(start, end)
        elif kind is Kind.SETTINGS:
            yield from self._rest_of_line(start, name)
        elif (word := _FIRST_WORD.match(text, start, end)) and _is_literal(word[1], name):
            yield word.span(1)

    def _rest_of_line(self, start: int, name: Name) -> Iterator[Span]:
        value = _REST_OF_LINE.match(self._text, start) if start >= self._end_of_setting else None
        if value and _is_literal(value[0], name):
            self._end_of_setting = value.end()
            yield value.span()

    def _string_at(self, start: int) -> Iterator[Span]:
        kind, end = self._regions.at(start)
        if string := _STRING.match(self._text, start, len(self._text) if kind is Kind.CODE else end):
            yield from _content_of(string[1], string.start(1))

    def _strings_in_expression(self, start: int, end: int) -> Iterator[Span]:
        """Yield each string up to the end of the expression, except one that says where to look a value up."""
        if line_break := _BREAK_BEFORE_A_VALUE.match(self._text, start):
            start = line_break.end()
        if start < self._end_of_expression:
            return
        depth, end_of_lookup = 0, None
        for part in _PART_OF_AN_EXPRESSION.finditer(self._text, start, min(end, start + _LONGEST_EXPRESSION)):
            # A value near the limit may run past it, and so is read again.
            self._end_of_expression = min(part.start(), start + _LONGEST_EXPRESSION // 2)
            if part["string"]:
                is_a_member_s_name = part["colon"] and depth > 0
                if part.start() != end_of_lookup and not is_a_member_s_name:
                    yield from _content_of(part["string"], part.start())
            elif part["lookup"]:
                depth, end_of_lookup = depth + 1, part.end()
            elif part["opening"]:
                depth += 1
            elif part["closing"] and depth > 0:
                depth -= 1
            elif part["closing"] or part["function"] or (part["end"] and depth == 0):
                return

    def _lines_below(self, line_end: int, end: int, name: Name) -> Iterator[Span]:
        """Yield the items or the lines of text that YAML indents below a name."""
        line = self._line_before(name.start)
        indent = len(line) - len(line.lstrip())
        for below in re.compile(r"\n( *)(- )?(.*)").finditer(self._text, line_end, end):
            is_inside = len(below[1]) > indent or (below[2] and len(below[1]) == indent and "-" not in line)
            if not is_inside or _NESTED_SETTING.match(below[3]):
                return
            yield below.span(3)

    def _line_before(self, offset: int) -> str:
        return self._text_before(offset).rpartition("\n")[2]

    def _text_before(self, offset: int) -> str:
        return self._text[max(offset - _LONGEST_LINE_START, 0) : offset]


def _is_literal(value: str, name: Name) -> bool:
    """Return whether a value with no quotes may be a secret."""
    if _NUMBER.fullmatch(value):
        return name.is_password or len(value) > _LONGEST_COUNT
    return value.rstrip(",)") != name.text and not _NO_LITERAL.fullmatch(value)


def _content_of(string: str, start: int) -> Iterator[Span]:
    """Yield the span between a string's quotes, unless it is blank or only names a variable."""
    quotes = 3 if string.startswith(('"""', "'''")) else 1
    content = string[quotes:-quotes]
    # Matches `${TOKEN}`, `$TOKEN`, `{{ token }}` and `Bearer {token}`.
    if not re.fullmatch(r"(?:Bearer |Basic )?(?:\$?\{\{?[\w. ]*\}\}?|\$[A-Z_]+|\$\d|\s*)", content):
        yield start + quotes, start + quotes + len(content)
