"""Turns a reviewer's regular expressions and globs into Python's, which are the same on every system.

A file must be masked before it is searched, which is slow. So a pattern comes with its needed words, of which each
match holds one. For `load_(cart|order)`, that is only `load_`. A file with none of the words is skipped.
"""

import re
import warnings
from re import _parser  # type: ignore[attr-defined]  # Python has no public parser of patterns.
from typing import Any, NamedTuple

from plan_gates.core.globs import glob_pattern
from plan_gates.fact_check.masking import may_overlap_a_mask
from plan_gates.fact_check.requests import Refused

_POSIX_FORMS = {
    "[:alpha:]": "A-Za-z",
    "[:alnum:]": "A-Za-z0-9",
    "[:upper:]": "A-Z",
    "[:lower:]": "a-z",
    "[:digit:]": "0-9",
    "[:xdigit:]": "0-9A-Fa-f",
    "[:space:]": r"\s",
    "[:blank:]": r" \t",
    "[:punct:]": r"!-/:-@\[-`{-~",
    "[:print:]": " -~",
    "[:graph:]": "!-~",
    r"\<": r"(?:<|\b(?=\w))",  # grep means the start of a word, and some models mean the sign.
    r"\>": r"(?:>|\b(?<=\w))",
}
# Matches `[:alpha:]`, or a backslash with the character that it escapes.
_CLASS_OR_ESCAPE = re.compile(r"\[:[a-z]+:\]|\\.")
# Matches the innermost `{py,go}`.
_CHOICE = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MOST_GLOBS = 200
_ANY_TEXT = [""]  # Every text holds the empty word.


class Pattern(NamedTuple):
    expression: str
    words: list[bytes]  # Each match holds at least one of these.
    any_case: bool  # The words are then in lower case.


def search_pattern(extended: str) -> Pattern:
    """Return the pattern for an extended regular expression. Raises Refused."""
    expression = _CLASS_OR_ESCAPE.sub(lambda found: _POSIX_FORMS.get(found[0], found[0]), extended)
    try:
        with warnings.catch_warnings(action="ignore"):  # Python warns of `[[`, whose meaning may change one day.
            any_case = bool(re.compile(expression).flags & re.IGNORECASE)
            words = _needed_words(_parser.parse(expression))
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        raise Refused(
            f"This is no valid regular expression: {error}. Put a backslash before a literal sign."
        ) from error
    if any_case:
        words = [word.lower() for word in words]
    return Pattern(expression, [word.encode() for word in words], any_case)


def _needed_words(parts: Any) -> list[str]:
    """Return the needed words of a parsed pattern, whose parts are pairs of an operation and its argument."""
    candidates = [_ANY_TEXT]  # Each of these lists would be a right answer.
    word = ""  # the run of plain characters up to here
    for operation, argument in parts:
        if _is_ascii_literal(operation, argument) and chr(argument) not in "{}":  # A brace may be part of a mask.
            word += chr(argument)
            continue
        candidates.append([word])
        candidates.append(_needed_in(operation, argument))
        if operation is _parser.BRANCH:  # The parser reads `load_cart|load_order` as `load_` and then `cart|order`.
            _, branches = argument
            candidates.append([word + _first_word(branch) for branch in branches])
        word = ""
    candidates.append([word])
    usable = [words for words in candidates if not any(map(may_overlap_a_mask, words))]
    # The list whose shortest word is longest rules out the most files.
    return max(usable, key=lambda words: min(map(len, words)), default=_ANY_TEXT)


def _is_ascii_literal(operation: Any, argument: Any) -> bool:
    return operation is _parser.LITERAL and chr(argument).isascii()


def _needed_in(operation: Any, argument: Any) -> list[str]:
    """Return the needed words of a choice or a group. Any other part, such as `a*`, needs none."""
    if operation is _parser.BRANCH:
        _, branches = argument
        return [word for branch in branches for word in _needed_words(branch)]
    if operation is _parser.SUBPATTERN:
        _, added_flags, _, parts = argument
        return _ANY_TEXT if added_flags else _needed_words(parts)
    return _ANY_TEXT


def _first_word(parts: Any) -> str:
    """Return the plain characters with which a parsed pattern starts."""
    word = ""
    for operation, argument in parts:
        if not _is_ascii_literal(operation, argument):
            break
        word += chr(argument)
    return word


def glob_expression(glob: str) -> str:
    """Return an expression for the paths that a glob names, and those below them. Raises Refused."""
    if glob in (".", "./", "/"):
        glob = "**"
    unexpanded = [glob]  # `*.{py,go}` is expanded to `*.py` and `*.go`.
    globs = []
    while unexpanded:
        each = unexpanded.pop()
        if choice := _CHOICE.search(each):
            before, after = each[: choice.start()], each[choice.end() :]
            unexpanded += [before + option + after for option in choice[1].split(",")]
        else:
            globs.append(each)
        if len(globs) > _MOST_GLOBS:
            raise Refused(f"The glob stands for over {_MOST_GLOBS} others. Use fewer braces.")
    return "|".join(map(glob_pattern, globs))
