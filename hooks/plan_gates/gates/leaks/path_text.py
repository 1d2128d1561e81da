"""How a path is written in a plan: its slashes, and where it ends."""

import re
from typing import NamedTuple

# Matches `/`, `\`, either one escaped as in JSON (`\/`, `\\`), and either one percent-encoded.
SLASH = r"(?:\\{0,4}/|\\{1,4}|%2[Ff]|%5[Cc])"
# Matches a word or a path, up to a space, a quote or punctuation.
WORD = r"[^\s`'\"<>|*(),;:=#\[\]{}]+"
# Matches a slash and what follows it, up to a space, a quote, a bracket or other punctuation.
_REST_OF_THE_PATH = rf"""{SLASH}[^\s`'"<>|*(),;\[\]{{}}“”‘’、。，）」]{{0,1000}}"""


class Home(NamedTuple):
    """A home folder in a text, such as `/Users/sam`."""

    start: int
    end: int
    account: str


def end_of_path(text: str, home_end: int) -> int:
    """Return where the path that goes on from a home folder ends, less any closing `~~` or punctuation."""
    rest = re.compile(_REST_OF_THE_PATH).match(text, home_end)
    if rest is None:
        return home_end
    return home_end + len(rest[0].partition("~~")[0].rstrip(".:!?\\"))
