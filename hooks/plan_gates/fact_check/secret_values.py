"""Finds the literals that are given to a secret's name, in code, settings and prose.

A secret's name is one such as `API_KEY` or `password`, and a literal is a value that is written out, unlike `$TOKEN`.
This module finds the link, which is the text between a name and its value. There are three kinds, tried in this
order. Each has a section below, with its patterns and then its code.

    1. A sign gives any kind of value.       API_KEY = abc         name="key" value="abc"
    2. Other links give a quoted string.     setPassword("abc")    the password is `abc`
    3. Markup and commands give a bare one.  --password abc        <password>abc</password>

Each pattern is matched just after the name, unless its comment says otherwise.
"""

import re
from collections.abc import Iterator

from plan_gates.fact_check.regions import RegionKind, Regions
from plan_gates.fact_check.secret_literals import if_literal
from plan_gates.fact_check.secret_names import Name, secret_names
from plan_gates.fact_check.secret_shapes import Span
from plan_gates.fact_check.value_reader import ValueReader, line_before, text_before


def named_secrets(file_name: str, text: str) -> Iterator[Span]:
    """Yield the range of each literal that the text gives to a secret's name."""
    regions = Regions(file_name, text)
    reader = ValueReader(text, regions)
    for name in secret_names(text):
        if text.startswith("PASS: ", name.start):  # the result of a test
            continue
        if link := _link_with_sign(text, name):
            yield from reader.value_at(link.end(), name)
        elif link := _link_to_string(text, name):
            yield from reader.string_at(link.end(), name)
        else:
            yield from if_literal(_bare_value(text, name, regions), name)


def _is_everyday_word(name: Name) -> bool:
    """Return whether the name is a word such as `key` or `token`, which a sentence may use with no secret in mind.

    `API_KEY` is no such word, and nor is `password`.
    """
    return name.text.isalpha() and not name.is_password


# 1. Links with a sign

_END_OF_NAME = r"""
      " \s+ (?=:)         # the end of "key", where the colon is on the next line
    | \\?["'`] \]?        # the end of "key", \"key\" or ["key"]
    | [ ]\([\w ]+\)(?=:)  # the remark in Password (staging):
    | \*\*                # the end of **key**
    | \[\d*\]             # the end of key[] or key[32]
"""
_TYPE = r"[&\w][\w\[\]<>.|?&' ]{0,40}?"  # str, &'static str, Optional[str] or string | null
_TYPE_AND_EQUALS = rf"""
      [ \t]* :[ ]? {_TYPE} [ ]= (?![=>])    # key: str =, where the sign is not == or =>
    | [ ]+ (?:string|\[\]byte) [ ]=         # key string =, in Go
"""
_OPERATOR = r"""
      [:?+]? ={1,3} >?    # =  :=  ?=  +=  ==  =>
    | !==?                # !=  !==
    | :-(?=\S)            # the :- of ${KEY:-x}
    | :(?!:)              # a single colon
    | ::(?=[ ])           # the double colon of LDIF
    | \|\|=? | \?\?=?     # ||  ||=  ??  ??=
    | <-                  # assignment in R
"""
# Matches up to the value in `key = x`, `"key": x` and `key: str = x`.
_SIGN = re.compile(
    rf"""(?: {_END_OF_NAME} )?
         (?: {_TYPE_AND_EQUALS} | [ \t]* (?: {_OPERATOR} ) )
         (?: \*\*(?=[ ]) )?    # the end of **key:**
         [ \t]*
    """,
    re.VERBOSE,
)
# Matches up to the value in `name: KEY \n value: x`, `name="key" value="x"` and `"name": "KEY", "value": "x"`.
_VALUE_MEMBER = re.compile(
    r"""["']? ,? \s+                     # the end of the member that holds the name
        (?: [\w-]+="[^"]*" \s+ ){0,8}    # a few other attributes
        ["']? (?i:value) ["']?           # the word "value"
        [ ]? [:=] [ ]*                   # its sign
    """,
    re.VERBOSE,
)


def _link_with_sign(text: str, name: Name) -> re.Match[str] | None:
    """Return the link if it ends in a sign: that of a member `value` beside the name, or else the name's own."""
    return _VALUE_MEMBER.match(text, name.end) or _SIGN.match(text, name.end)


# 2. Links to a quoted string

# In each example, « and » enclose what the pattern matches.
_FALLBACK = r"""["'][\])] [ ]? (?:or|\|\||\?\?|\?:) [ ]?"""  # getenv("KEY«") or »"x"
_TERRAFORM_DEFAULT = r"""["] \s* \{ [^{}]{0,300}? default \s* = [ ]*"""  # variable "key«" { default = »"x"
_CALL = r"(?:\.equals)? \( \s*"  # setPassword«(»"x") and password«.equals(»"x")
_SPACES = r"[ \t]+ (?!`)"  # PASSWORD« »'x', but not before a code span
_TYPED_IN = r"""
      ["'\]]{1,3} \) \. (?:type|fill|send_?[kK]eys) \(    # get("#password«").type(»"x")
    | \] ["'] , [ ]*                                      # fill("[name=password«]", »"x")
"""
_STRING_FOLLOWS = r"""(?=[bru@]?["'`])"""  # "x" or b"x"
_BEFORE_A_STRING = re.compile(
    f"(?: {_FALLBACK} | {_TERRAFORM_DEFAULT} | {_CALL} | {_TYPED_IN} | {_SPACES} ) {_STRING_FOLLOWS}", re.VERBOSE
)

# Matches the `("` in `getenv("KEY", "x")`. It is looked for in the text before the name.
_CALL_BEFORE_THE_NAME = re.compile(r"""\(\s*["'][\w.]*\Z""")
# Matches up to the value in `getenv("KEY", "x")` and `config("KEY", default="x")`.
_UP_TO_THE_NEXT_ARGUMENT = re.compile(r"""["'],\s*(?:default(?:Value)? ?[=:] ?)?""")
# Matches up to the value in "the password for Ann is `x`", "the password `x`" and "set `API_KEY` to `x`".
_LINK_IN_PROSE = re.compile(
    r"""(?: [`"]?                 # Each of these may be absent: the end of a quoted name,
            (?: [ ]for[ ]\S+ )?   # whose secret it is,
            [ ] (?:is|to|with)    # and a linking word.
        )?
        [ ] (?=[`"'“„‘«])         # Then comes an opening quote.
    """,
    re.VERBOSE,
)


def _link_to_string(text: str, name: Name) -> re.Match[str] | None:
    """Return what stands between the name and a quoted value, where there is no sign such as `=`."""
    if link := _BEFORE_A_STRING.match(text, name.end):
        return link
    # The value is the next argument in `["--token", "x"]` and in `getenv("KEY", "x")`.
    if name.is_flag or _CALL_BEFORE_THE_NAME.search(text_before(text, name.start)):
        return _UP_TO_THE_NEXT_ARGUMENT.match(text, name.end)
    if _is_everyday_word(name):  # "The key `id`" names something, while "the password `x`" tells it.
        return None
    return _LINK_IN_PROSE.match(text, name.end)


# 3. Links to a bare value

_END_OF_OPENING_TAG = r"""
      >                                       # <password«>»
    | ["'] (?: [ ][\w:-]+="[^"]*" ){0,8} >    # <entry key="password«" lang="en">»
    | </t[dh]> \s* <td>                       # <td>Password«</td> <td>»
    | </key> \s* <string>                     # <key>API_KEY«</key> <string>»
"""
# Matches `x` and `<![CDATA[x]]>`, but not a placeholder such as `{x}`.
_ELEMENT_TEXT = r"[^<>{\s] [^<>]{0,500}? | <!\[CDATA\[ (?s:.{0,500}?) \]\]>"
# Matches the rest of `<password>x</password>`, up to the closing tag.
_ELEMENT = re.compile(rf"(?: {_END_OF_OPENING_TAG} ) \s* (?P<value> {_ELEMENT_TEXT} ) \s* </", re.VERBOSE)
# Matches the rest of the table row `| password | x |`, where the cell is one word or one code span.
_TABLE_CELL = re.compile(
    r"""[`*]* [ ]+ \| [ ]+             # the end of the name's cell
        `?
        (?P<value> [^\s|`]+            # one word,
                 | (?<=`) [^\n|`]+     # or several if a backtick opened them
        )
        `? [ ]+ \|                     # the end of the value's cell
    """,
    re.VERBOSE,
)
# Matches the rest of `--password x` and of `requirepass x`.
_NEXT_WORD = re.compile(
    r"""[ \t]+
        (?! -          # The word is not another flag,
          | [<\[]      # nor a placeholder such as <x> or [x],
          | [|&\\]     # nor the shell's |, && or line continuation.
        )
        (?: is[ ] | \d[ ] )?  # The word follows "is", or the digit by which a router tells the encoding.
        (?P<value> [^\s`]+ )
    """,
    re.VERBOSE,
)
# Matches what may stand before a setting's name on its line: an indent, or a word such as `ENV `.
_LINE_START_OF_A_SETTING = re.compile(r"[ \t]*(?:(?:ENV|ARG|setenv|setx?)[ ]+)?")


def _bare_value(text: str, name: Name, regions: Regions) -> re.Match[str] | None:
    """Return a match whose group `value` follows the name with no sign or quote, in markup or in a command."""
    if _is_key_tag(text, name):
        return None
    if element := _ELEMENT.match(text, name.end):
        return element
    if cell := _TABLE_CELL.match(text, name.end):
        return None if _is_description(cell["value"], name) else cell
    if name.is_flag or _is_setting(text, name, regions):
        return _NEXT_WORD.match(text, name.end)
    return None


def _is_description(cell: str, name: Name) -> bool:
    """Return whether a table's cell describes the name, as in `| token | Expires |`."""
    if name.is_password:  # A password may well be all letters.
        return False
    return cell.isalpha()


def _is_key_tag(text: str, name: Name) -> bool:
    """Return whether the name is just the word `key` of the tag `<key>`.

    In `<key>Colour</key>`, as Apple's property lists have it, the element holds a setting's name and no secret.
    """
    return text.endswith("<", 0, name.start) and text.startswith("key>", name.start)


def _is_setting(text: str, name: Name, regions: Regions) -> bool:
    """Return whether the name is that of a setting, as in `requirepass x`, `ENV TOKEN x` or `set api_key x`."""
    kind, _ = regions.at(name.start)
    if kind is not RegionKind.SETTINGS:
        return False
    before = line_before(text, name.start)
    if _LINE_START_OF_A_SETTING.fullmatch(before):
        return True
    if _is_everyday_word(name):  # Further along the line, it is more often part of a sentence.
        return False
    return before.endswith((" ", "\t", "("))
