"""Turns a reviewer's regular expressions and globs into Python's, which are the same on every system."""

import re
import warnings
from typing import NamedTuple

from plan_gates.core.globs import glob_pattern
from plan_gates.fact_check.needed_words import needed_words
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
    # In grep, `\<` is the start of a word, but some models write it for a literal `<`. Both readings match.
    r"\<": r"(?:<|\b(?=\w))",
    r"\>": r"(?:>|\b(?<=\w))",
}
# Matches `[:alpha:]`, or a backslash with the character that it escapes.
_CLASS_OR_ESCAPE = re.compile(r"\[:[a-z]+:\]|\\.")
# Matches the innermost `{py,go}`.
_CHOICE = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MOST_GLOBS = 200


class Pattern(NamedTuple):
    expression: str
    words: list[bytes]  # Each match holds at least one of these, so a file with none need not be searched.
    any_case: bool  # The words are then in lower case.


def search_pattern(extended: str) -> Pattern:
    """Return the pattern for an extended regular expression. Raises Refused."""
    expression = _CLASS_OR_ESCAPE.sub(lambda found: _POSIX_FORMS.get(found[0], found[0]), extended)
    try:
        with warnings.catch_warnings(action="ignore"):  # Python warns of `[[`, whose meaning may change one day.
            any_case = bool(re.compile(expression).flags & re.IGNORECASE)
            words = needed_words(expression)
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        raise Refused(
            f"This is no valid regular expression: {error}. Put a backslash before a literal sign."
        ) from error
    if any_case:
        words = [word.lower() for word in words]
    return Pattern(expression, [word.encode() for word in words], any_case)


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
