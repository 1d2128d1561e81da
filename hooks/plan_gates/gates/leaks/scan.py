"""Finds machine-local references in text.

Each search starts from a plain substring, which is quick; patterns run only on what surrounds a hit.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.gates.contract import Rule
from plan_gates.gates.leaks.absolute_homes import absolute_home
from plan_gates.gates.leaks.flattened_homes import flattened_home
from plan_gates.gates.leaks.path_text import end_of_path
from plan_gates.gates.leaks.rules import ENV_HOME, ENV_USER, HOME_ABS_PATH, HOME_PLAN_LINK

# A table for `bytes.translate`. It gives lower case, and turns a backslash, `%` and `-` into a slash.
# One plain search for `home/` then finds `Home\`, `home%2F` and `home-` as well.
_FOLDING = bytes(range(256)).lower().translate(bytes.maketrans(b"\\%-", b"///"))
_ENDS_OF_A_SLASH = b"/\\fcFC"  # the letters end %2f and %5c
_STARTS_OF_A_VARIABLE = (b"$home", b"$user", b"${home", b"${user", b"$env:", b"${env:", b"%user", b"%homepath")
# The one group that matches has the variable's name.
_VARIABLE = r"""(?x)
      \$(HOME|USER)(?![A-Za-z0-9_])                              # $HOME
    | \$\{(HOME|USER)(?:[:\#%/=?+^,-][^}\n]{0,200})?\}           # ${HOME} and ${HOME:-/tmp}
    | \$(?i:env:(USERPROFILE|USERNAME|HOMEPATH|HOME|USER)\b)     # $env:USERPROFILE
    | \$(?i:\{env:(USERPROFILE|USERNAME|HOMEPATH|HOME|USER)\})   # ${env:USERPROFILE}
    | %(?i:(USERPROFILE|HOMEPATH|USERNAME))%                     # %USERPROFILE%
"""
# Matches `@$HOME/.claude/`. GSD writes such a line into every plan, for the agent to expand.
_GSD_INCLUDE = r"@\$HOME/(?:\.claude|\.[\w/-]{1,40}/(?:get-shit-done|gsd[\w-]*))/"
# Matches `~/.claude/plans/cache.md`.
_PRIVATE_PLAN = r"~[/\\]\.[\w-]+[/\\]plans[/\\][\w.-]{1,200}\.(?i:md)\b"


class Leak(NamedTuple):
    rule: Rule
    start: int
    end: int
    home_end: int  # where the home folder ends and the path below it begins
    account: str = ""


def scan(text: str, plan_links: bool = False) -> Iterator[Leak]:
    """Yield each leak, kind by kind. Links to private plans count only with `plan_links`."""
    plain = text.encode("ascii", "replace")  # one byte for each character, so offsets agree
    yield from _home_folders(text, plain)
    if b"$" in plain or b"%" in plain:
        yield from _variables(text, plain.lower())
    if plan_links:
        for link in re.finditer(_PRIVATE_PLAN, text):
            yield Leak(HOME_PLAN_LINK, link.start(), link.end(), link.start() + len("~"))


def without_accounts(name: str) -> str:
    """Return a file's name with a placeholder for each account in it, for a file that is committed."""
    leaks = [leak for leak in scan(name) if leak.account]
    # Going from right to left keeps the offsets of the remaining leaks true.
    for leak in sorted(leaks, key=lambda leak: leak.start, reverse=True):
        masked = name[leak.start : leak.end].replace(leak.account, "{user}")
        name = name[: leak.start] + masked + name[leak.end :]
    return name


def _home_folders(text: str, plain: bytes) -> Iterator[Leak]:
    """Yield each home folder, such as `/Users/sam`, or `-Users-sam` with its slashes flattened to dashes.

    `plain` is the text with one byte for each character, so an offset means the same in `text`, `plain` and `folded`.
    """
    folded = plain.translate(_FOLDING)
    for word in (b"home", b"users"):
        last_home_end = 0
        for start in _occurrences(folded, word + b"/"):
            end = start + len(word)
            if start < last_home_end:
                continue
            if text[end] == "-":
                home = flattened_home(text, start, end)
            elif start == 0 or plain[start - 1] in _ENDS_OF_A_SLASH:
                home = absolute_home(text, start, end)
            else:
                continue
            if home:
                last_home_end = home.end
                yield Leak(HOME_ABS_PATH, home.start, end_of_path(text, home.end), home.end, home.account)


def _variables(text: str, lower_case: bytes) -> Iterator[Leak]:
    """Yield each variable that stands for the home folder or the account, such as `$HOME` or `%USERNAME%`."""
    # A search for one byte is quick, and rules out most needles.
    needles = [needle for needle in _STARTS_OF_A_VARIABLE if needle[:1] in lower_case]
    for start in sorted(start for needle in needles for start in _occurrences(lower_case, needle)):
        variable = re.compile(_VARIABLE).match(text, start)
        is_included_by_gsd = start > 0 and re.compile(_GSD_INCLUDE).match(text, start - 1)
        if variable is None or is_included_by_gsd:
            continue
        name = next(filter(None, variable.groups())).upper()
        if name in ("USER", "USERNAME"):
            yield Leak(ENV_USER, start, variable.end(), variable.end())
        else:
            yield Leak(ENV_HOME, start, end_of_path(text, variable.end()), variable.end())


def _occurrences(text: bytes, word: bytes) -> Iterator[int]:
    start = text.find(word)
    while start >= 0:
        yield start
        start = text.find(word, start + len(word))
