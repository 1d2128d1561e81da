"""Finds the literals that are given to a secret's name, in code, settings and prose.

In `API_KEY = "abc"`, the name is `API_KEY`, the "giving" is ` = `, and the value is `abc`. Where a value ends depends
on the region that it lies in: code has expressions, a setting runs to the end of its line, and prose gives one word.
"""

import re
from collections.abc import Iterator

from plan_gates.fact_check.regions import STRING, RegionKind, Regions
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
_LONGEST_EXPRESSION = 6000  # characters that are read of one value
# Matches the break that a formatter puts before a long value, but not the one after `if token:` or `class Token:`.
_BREAK_BEFORE_A_VALUE = re.compile(r"""(?<!:)\n\s*|\n\s*(?=["'`](?!["']))""")
# Matches the start of `"x"`, `b'x'`, `["x"]`, `read(x)`, `await read(x)` and `os.environ["X"]`, but not of `(x`.
_START_OF_CODE = re.compile(
    r"""[bru@f]?["'`]"""  # a string
    r"""|[\[({](?![^\s"')\]}]+\n)"""  # a bracket, unless it only starts a bare word that ends the line
    r"""|(?:await |new )?[A-Za-z_][\w.:]*[(\[<](?:["')]|[\w., ]+[)\]>,(])"""  # a call, or a subscript
)
# Matches a value that holds no secret: `${TOKEN}`, `<your key>`, `settings.api_key`, a type or a constant.
_NO_LITERAL = re.compile(
    r"""(?: \$\{[^\n]*\} | \$\([^\n]* | \$[A-Z_]+                     # ${TOKEN}  $(cat token)  $TOKEN
          | \{\{.* | \{\w*\} | %\(?\w+[%)]s? | %[sdqv]                # {{ token }}  {token}  %(token)s  %s
          | <[\w -]+> | \W*                                           # <your key>  ***
          | (?:self|this|process|os|settings|config|var|secrets|env)\.[A-Za-z_.]+
          | (?i:true|false|null|none|nil|yes|no|required|optional|read|write|include|bearer|basic
              |str|string|int|number|bool|boolean|bytes|any|text|the|an?)
        ) [,;:.?]*""",
    re.VERBOSE,
)
# Matches the first word of a value in prose, less a scheme such as `Bearer`.
_FIRST_WORD = re.compile(r"""(?:(?:Bearer|Basic|[Tt]oken)[ ])?(?P<value>(?:[^\s"'`\\]|\\(?![nr"]))+)""")
# Matches `two words` in `two words # a remark`, and in a shell's line that ends in a backslash.
_REST_OF_LINE = re.compile(r"(?:\S++|[ \t]++(?!#|\\?$))*+", re.MULTILINE)
_NUMBER = re.compile(r"(?:0x[0-9A-Fa-f]+|\d[\d_.]*)\b")  # 0xFF or 1_000
_LONGEST_COUNT = 7  # characters. A longer number is more likely a key.
# Matches the `|` or `>-` after which YAML gives a value on the lines below.
_BLOCK_MARK = re.compile(r"[|>][-+]?[ ]*(?=\n)|(?=\n)")
# Matches the start of a nested setting, such as `type: string`, which is judged by its own name.
_NESTED_SETTING = re.compile(r"""(?:- )?["']?[\w./$-]+["']?:(?:\s|$)|\#""")
# Matches the next line, such as `  - abc`.
_LINE_BELOW = re.compile(r"\n(?P<indent> *)(?P<bullet>- )?(?P<text>.*)")
# Matches a string's content that is blank, or is `${TOKEN}`, `$TOKEN`, `{{ token }}` or `Bearer {token}`.
_ONLY_A_VARIABLE = r"(?:Bearer |Basic )?(?:\$?\{\{?[\w. ]*\}\}?|\$[A-Z_]+|\$\d|\s*)"
_LONGEST_LINE_START = 200  # characters before a name that are looked at


def named_secrets(file_name: str, text: str) -> Iterator[Span]:
    """Yield the range of each literal that the text gives to a secret's name."""
    values = _Values(text, Regions(file_name, text))
    for name in secret_names(text):
        yield from values.given_to(name)


class _Values:
    """Finds the values in one text. It must be given the names in the order of the text."""

    def __init__(self, text: str, regions: Regions) -> None:
        self._text = text
        self._regions = regions
        # These tell how far values have been read. One inside another is not read again, as nesting would take long.
        self._end_of_expression = 0
        self._end_of_setting = 0

    def given_to(self, name: Name) -> Iterator[Span]:
        """Yield the range of each literal that is given to the name."""
        text = self._text
        if text.startswith("PASS: ", name.start):  # the result of a test
            return
        if giving := _VALUE_MEMBER.match(text, name.end) or _GIVING.match(text, name.end):
            yield from self._value_at(giving.end(), name)
        elif giving := self._giving_a_string(name):
            yield from self._string_at(giving.end())
        else:
            yield from _if_literal(self._unquoted_after(name), name)

    def _giving_a_string(self, name: Name) -> re.Match[str] | None:
        """Return what stands between the name and a quoted value, where there is no sign such as `=`."""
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
            is_a_plain_word = cell["value"].isalpha()
            return cell if name.is_password or not is_a_plain_word else None
        starts_a_line = _LINE_START_OF_A_SETTING.fullmatch(self._line_before(name.start))
        is_setting = starts_a_line and self._is_in_settings(name.start)
        return _NEXT_WORD.match(text, name.end) if is_setting or name.is_flag else None

    def _is_in_settings(self, offset: int) -> bool:
        kind, _ = self._regions.at(offset)
        return kind is RegionKind.SETTINGS

    def _value_at(self, start: int, name: Name) -> Iterator[Span]:
        """Yield the literals in the value that starts there."""
        text = self._text
        kind, end = self._regions.at(start)
        if text.startswith('\\"', start):  # JSON inside a string
            start += len('\\"')
        if kind is RegionKind.CODE:
            if (number := _NUMBER.match(text, start)) and _is_literal(number[0], name):
                yield number.span()
            yield from self._strings_in_expression(start, len(text))
        elif mark := _BLOCK_MARK.match(text, start):
            yield from self._lines_below(mark.end(), end, name)
        elif _START_OF_CODE.match(text, start, end):
            yield from self._strings_in_expression(start, end)
        elif kind is RegionKind.SETTINGS:
            yield from self._rest_of_line(start, name)
        else:
            yield from _if_literal(_FIRST_WORD.match(text, start, end), name)

    def _rest_of_line(self, start: int, name: Name) -> Iterator[Span]:
        if start < self._end_of_setting:
            return
        value = _REST_OF_LINE.match(self._text, start)
        if value and _is_literal(value[0], name):
            self._end_of_setting = value.end()
            yield value.span()

    def _string_at(self, start: int) -> Iterator[Span]:
        kind, end = self._regions.at(start)
        if kind is RegionKind.CODE:
            end = len(self._text)
        if string := _STRING.match(self._text, start, end):
            yield from _content_of(string["quoted"], string.start("quoted"))

    def _strings_in_expression(self, start: int, end: int) -> Iterator[Span]:
        """Yield each string up to the end of the expression, except one that says where to look a value up."""
        if line_break := _BREAK_BEFORE_A_VALUE.match(self._text, start):
            start = line_break.end()
        if start < self._end_of_expression:
            return
        end = min(end, start + _LONGEST_EXPRESSION)
        # Only the first half counts as read. A value that starts later may run past the limit, so it is read again.
        halfway = start + _LONGEST_EXPRESSION // 2
        depth = 0  # of brackets
        end_of_lookup = None
        for part in _PART_OF_AN_EXPRESSION.finditer(self._text, start, end):
            self._end_of_expression = min(part.start(), halfway)
            if part["string"]:
                is_looked_up = part.start() == end_of_lookup
                names_a_member = part["colon"] and depth > 0
                if not is_looked_up and not names_a_member:
                    yield from _content_of(part["string"], part.start())
            elif part["lookup"]:
                depth += 1
                end_of_lookup = part.end()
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
        is_name_in_a_list = "-" in line
        for below in _LINE_BELOW.finditer(self._text, line_end, end):
            is_deeper = len(below["indent"]) > indent
            # YAML lets a key's items stand at the key's own indent.
            is_own_item = below["bullet"] and len(below["indent"]) == indent and not is_name_in_a_list
            if not (is_deeper or is_own_item) or _NESTED_SETTING.match(below["text"]):
                return
            yield below.span("text")

    def _line_before(self, offset: int) -> str:
        return self._text_before(offset).rpartition("\n")[2]

    def _text_before(self, offset: int) -> str:
        return self._text[max(offset - _LONGEST_LINE_START, 0) : offset]


def _if_literal(found: re.Match[str] | None, name: Name) -> Iterator[Span]:
    """Yield the range of the match's value, if that may be a secret."""
    if found and _is_literal(found["value"], name):
        yield found.span("value")


def _is_literal(value: str, name: Name) -> bool:
    """Return whether a value with no quotes may be a secret."""
    if _NUMBER.fullmatch(value):
        return name.is_password or len(value) > _LONGEST_COUNT
    return value.rstrip(",)") != name.text and not _NO_LITERAL.fullmatch(value)


def _content_of(string: str, start: int) -> Iterator[Span]:
    """Yield the span between a string's quotes, unless it is blank or only names a variable."""
    quotes = 3 if string.startswith(('"""', "'''")) else 1
    content = string[quotes:-quotes]
    if not re.fullmatch(_ONLY_A_VARIABLE, content):
        yield start + quotes, start + quotes + len(content)
