"""Finds each `grep` of one file whose count the plan states. Nothing is run.

"`grep -c total src/cart.py` returns 2" expects two lines, and `! grep total src/cart.py` expects none.
"""

import posixpath
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown
from plan_gates.documents.shell import commands_in
from plan_gates.plan.mentions import is_withdrawn
from plan_gates.plan.wording import SHAPES

_LONGEST = 500  # the characters that are read of a command, and of what is said of it
_PIPE_REACH = 9  # the characters after a command that are searched for a pipe

# What may stand before the command. A grep after a pipe reads no file, and one after `if` asks a question.
_COMMAND_START = r"(?:^|[`;]|&&|\$\(|<automated>|CDATA\[)"
# Matches `$ grep ` at the start of a line, and `&& ! grep `.
_GREP = rf"(?m){_COMMAND_START}[ \t]{{0,40}}(?:\$ )?(?P<negated>! +)?(?P<grep>grep) "
# Matches the flags that are understood here, such as `-c`, `-rnE` and `-qe`, and the `--` that ends the flags.
_KNOWN_FLAGS = r"-[cnqiwsrRHhEFP]*e?|--"
_CLOSING_FENCE = r"^\s*(?:```+|~~~+)"

# Matches `)" -eq 2 ]`, the end of the shell test `[ "$(grep -c a b)" -eq 2 ]`.
_COMPARISON = r"""\)"? +(?:-eq|==?) +"?(?P<count>\d{1,4})"?(?: +\]+)? *(?:$|[\n`<;&])"""
# Matches "Expected output", "should return", "must be" and "→".
_EXPECTS = (
    r"(?:expect(?:ed|s)?(?: output| result)?"
    r"|(?:should |must )?(?:returns?|prints?|outputs?|shows?|finds?)"
    r"|(?:should|must) be|==?|→|->)"
)
_NOUN = r"(?:match(?:es|ing)?|lines?|hits?|results?|occurrences?|output)"
_NONE = rf"(?P<none>nothing|empty|(?:no|zero) {_NOUN})"  # matches "nothing" and "no matches"
_COUNT = rf"(?P<count>\d{{1,4}}|zero)[*`]*(?P<noun> {_NOUN})?"  # matches "2" and "2 lines"
# Matches " returns exactly 2 lines" and " # Expected: no matches".
_STATEMENT = (
    rf"(?i)[\s#*(:,—–-]*{_EXPECTS}"
    r"[\s*:`]*(?:exactly[ *`]+)?"
    rf"(?:{_NONE}|{_COUNT})"
    r"(?![\w+/–-]|\.\d)"  # but not "2+", "2-3" or "2.5"
    r"(?P<remark>.*)"
)
# Finds the word that makes a count unsure, in "2 or more" or "none, except in comments".
_HEDGE = r"(?i)\b(?:or|if|unless|except|only|outside|other|besides|apart|before|until|more|least|minimum|then)\b"

# A token of grep's pattern is one character, with any backslash before it.
_TOKEN = r"\\?."
_CLASS_OR_BACKREFERENCE = r"\\[^\Wb]"  # matches `\s` and `\1`, but not `\b`
_COMMON_OPERATORS = ("*", "[", "^", r"\<", r"\>")
_BASIC_OPERATORS = (*_COMMON_OPERATORS, r"\(", r"\)", r"\{", r"\+", r"\?")
_EXTENDED_OPERATORS = (*_COMMON_OPERATORS, "(", ")", "{", "+", "?")


class Grep(NamedTuple):
    """A grep of one file, and the number of lines that the plan expects it to find."""

    start: int
    block: Block
    pattern: str  # as grep receives it
    matcher: re.Pattern[str]  # takes a dot literally, so grep finds every line that this finds, and perhaps more
    path: str
    expected: int


class _Arguments(NamedTuple):
    flags: str  # all in one string, such as "-c-E"
    pattern: str
    path: str


def greps_in(document: Markdown) -> Iterator[Grep]:
    """Yield each grep whose arguments are understood, and whose count is stated."""
    text = document.source.text
    for found in re.finditer(_GREP, text):
        start = found.start("grep")
        block = document.block_at(start)
        if block is None or is_withdrawn(block, start):
            continue
        if block.language and block.language not in SHAPES["shells"]:
            continue
        end = _command_end(text, block, start)
        arguments = _arguments(text[start:end])
        if arguments is None:
            continue
        if found["negated"] and _is_piped(text, end):
            continue  # the `!` is about the last command of the pipeline
        expected: int | None = 0  # `! grep` expects no match
        if not found["negated"]:
            expected = _stated_count(_what_follows(document, block, end), prints_count="c" in arguments.flags)
        if expected is None:
            continue
        if matcher := _matcher(arguments.pattern, arguments.flags):
            yield Grep(start, block, arguments.pattern, matcher, posixpath.normpath(arguments.path), expected)


def _command_end(text: str, block: Block, start: int) -> int:
    """Return the offset at which the last word of the command at `start` ends."""
    span = block.span_at(start)
    container_end = span.end if span else block.end
    line = text[start : min(container_end, start + _LONGEST)].partition("\n")[0]
    if span:
        line = line.rstrip("`")
    line = line.partition("</automated>")[0]
    last_word = next(commands_in(line, 0, len(line))).words[-1]
    return start + last_word.start + len(last_word.text)


def _arguments(command: str) -> _Arguments | None:
    """Return grep's arguments, if they are known flags, one pattern and one path, with no shell variable."""
    if "$" in command:
        return None
    try:
        words = shlex.split(command)[1:]
    except ValueError:  # a quote is left open
        return None
    flags = [word for word in words if word.startswith("-")]
    operands = [word for word in words if not word.startswith("-")]
    if len(operands) != 2 or not all(re.fullmatch(_KNOWN_FLAGS, flag) for flag in flags):
        return None
    pattern, path = operands
    return _Arguments("".join(flags), pattern, path)


def _is_piped(text: str, command_end: int) -> bool:
    return text[command_end : command_end + _PIPE_REACH].lstrip().startswith("|")


def _what_follows(document: Markdown, block: Block, command_end: int) -> str:
    """Return the text after a command that may state its count.

    In a code block, that text stops with the block. But if the block has one line, the prose below counts too.
    """
    after = document.source.text[command_end : command_end + _LONGEST]
    if block.kind != "code":
        return after.lstrip("`")
    is_one_line = block.end - block.start < _LONGEST and "\n" not in document.text_of(block).strip()
    if is_one_line:
        return re.sub(_CLOSING_FENCE, "", after)
    return after[: block.end - command_end]


def _stated_count(after: str, prints_count: bool) -> int | None:
    """Return the number of matching lines that the text after a grep promises, or None if it promises none."""
    if comparison := re.match(_COMPARISON, after):
        return int(comparison["count"]) if prints_count else None
    statement = re.match(_STATEMENT, after)
    if statement is None or re.search(_HEDGE, statement["remark"]):
        return None
    if statement["none"]:
        return 0
    if not statement["noun"] and not prints_count:
        return None  # "returns 0" is then the exit status, and means a match
    if statement["count"].isdecimal():
        return int(statement["count"])
    return 0  # the word "zero"


def _matcher(pattern: str, flags: str) -> re.Pattern[str] | None:
    """Compile grep's pattern for Python, or return None if it cannot be translated."""
    if "F" in flags:
        regex: str | None = re.escape(pattern)
    else:
        regex = _translated(pattern, is_extended="E" in flags or "P" in flags)
    if regex is None:
        return None
    if "w" in flags:
        regex = rf"(?<!\w)(?:{regex})(?!\w)"  # whole words only
    if "i" in flags:
        return re.compile(regex, re.IGNORECASE)
    return re.compile(regex)


def _translated(pattern: str, is_extended: bool) -> str | None:
    """Return the pattern in Python's syntax, or None if it has an operator other than `\\b` and alternation.

    Those two cannot backtrack, so a plan's pattern cannot stall the check. A dot is taken for a literal dot.
    """
    alternation = "|" if is_extended else r"\|"
    unsupported = _EXTENDED_OPERATORS if is_extended else _BASIC_OPERATORS
    pieces = []
    for token in re.findall(_TOKEN, pattern):
        if token in unsupported or re.fullmatch(_CLASS_OR_BACKREFERENCE, token):
            return None
        if token == alternation:
            pieces.append("|")
        elif token == r"\b":
            pieces.append(token)
        else:
            character = token[-1]
            pieces.append(re.escape(character))
    return "".join(pieces)
