"""Recognises a home folder such as `/Users/sam`, given where the word `home` or `Users` stands.

The parts of a line have these names:

    Open     C:/     Users    /sam       /shop/a.py     and read it
    lead     root    word     account    below_home     following

It is a home folder if an account follows the word, and a root before the word starts an absolute path.
So `src/pages/home/feed` is none, as its slash is in the middle of a path. Nor is the web route in `GET /home/feed`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.gates.leaks.path_start import ends_with_a_label, starts_a_path
from plan_gates.gates.leaks.path_text import SLASH, Home, end_of_path

_REACH = 300  # how many characters are read on each side of a path
_LONGEST_ROOT = 80  # characters that are searched, backwards from the word, for a root
_LONGEST_METHOD = 40  # characters of the lead that are searched for an HTTP method
_MOST_PARTS_OF_A_ROUTE = 2  # in `below_home`, such as the `/posts/7` of `/home/feed/posts/7`
_FEWEST_PARTS_OF_A_CHECKOUTS_FILE = 2  # in `below_home`, such as `/shop/a.py`

# The roots. Above each pattern are samples of what it matches.
# C:\  c:/  C%3A%2F
_DRIVE = rf"""(?x)
    (?: (?<![A-Za-z0-9])  # The drive's letter starts a word,
      | (?<=%2[Ff])       # or follows the encoded slash of a URL,
      | (?<=\\[nt]) )     # or follows a line end or a tab that is written as an escape.
    [A-Za-z] (?: : | %3[Aa] ) {SLASH}
"""
# /c/  /mnt/c/  /cygdrive/c/  /run/desktop/mnt/host/c/
_MOUNTED_DRIVE = rf"{SLASH}(?:(?:mnt|cygdrive|host_mnt|(?:run/desktop/)?mnt/host){SLASH})?[a-zA-Z]{SLASH}"
# \\wsl.localhost\Ubuntu\  \\wsl$\Ubuntu\
_WSL_SHARE = rf"{SLASH}{{2}}(?i:wsl(?:\.localhost|\$)){SLASH}[\w.-]+{SLASH}"
# /  /var/  /System/Volumes/Data/  /Volumes/Macintosh HD/
# The last slash may be escaped as in JSON, `\/`, even repeatedly, or encoded as in a URL, `%2F`.
_POSIX_ROOT = r"""(?x)
    (?: /(?: var | usr | export | host_mnt | run/desktop/mnt/host | System/Volumes/Data
           | Volumes/[\w.+%-]{1,40} (?:\\?[ ][\w.+-]{1,20}){0,4} ) )?
    (?: \\{0,4}/ | %2[Ff] )
"""
# The backslash of \Users\sam, which has no drive. That of `.\Users` is relative, and that of `C:\Users` is a drive's.
_BACKSLASH = r"(?<![.:\\])\\{1,2}"

# Matches `/sam`, `\sam.lee` and `%2Fs%C3%A5m`.
_ACCOUNT = SLASH + r"(?P<account>(?:\w|%[89A-Fa-f][0-9A-Fa-f])(?:[\w.@+-]|%20|%[89A-Fa-f][0-9A-Fa-f]){0,100})"
# Matches the folders in `Users` that belong to nobody.
_NO_ACCOUNT = r"(?i)(?:Shared|Public|Default(?: User)?|All(?: |%20)Users)(?![\w@+-]|\.\w)"
# Matches `--- a`, `+++ b` and `diff --git a`.
_DIFF_HEADER = r"^[ \t>]*(?:--- a|\+\+\+ b|diff --git (?:a|\S+ b))$"
# Matches `GET ` and `app.get("`.
_HTTP_METHOD = r"""(?:\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)[ `*|]{1,12}|\b(?:app|router)\.[a-z]{3,7}\(["'])$"""

# Two shortcuts spare most words the search for a root. First, a `users` in lower case needs a drive before it.
# Matches `:\` or `/c/`, with which every drive ends.
_END_OF_A_DRIVE = r"(?i)(?::|%3a|[/\\][a-z])(?:[/\\]+|%2f|%5c)$"
_LONGEST_DRIVE = 8  # characters before the word that are searched for that end
# Second, a word in a relative path or a URL has no root, unless that path is the end of `/Volumes/Macintosh HD/`.
# Matches the whole of `src/pages/` or `https://example.com/`, but not of `/var/` or `cygdrive/c/`.
_RELATIVE_PATH_OR_URL = r"""(?ax)
    (?: https?:// | `?\w )  # It starts with a scheme or a name, and so not with the slash of an absolute path.
    [\w./-]*+               # It has no colon, as a drive would.
    (?<=[a-z]{2}/)          # Its last folder ends in two letters, and so is no mounted drive such as `/c/`.
"""
_LONGEST_DISK = 90  # characters before the word that are searched for `/Volumes/`


class _Line(NamedTuple):
    """The text around a possible home folder."""

    before: str  # the lead and the root
    word: str
    below_home: str
    following: str


def absolute_home(text: str, start: int, end: int) -> Home | None:
    """Return the home folder around the word at `text[start:end]`, or None if that is no absolute path."""
    word = text[start:end]
    root_patterns = _roots_for(word, just_before=text[max(start - _LONGEST_DRIVE, 0) : start])
    if not root_patterns:
        return None
    name = _account_after(word, text, end)
    if name is None:
        return None
    before = text[max(start - _REACH, 0) : start].rpartition("\n")[2]
    if _plainly_has_no_root(before):
        return None

    account = name["account"].rstrip(".")
    home_end = name.start("account") + len(account)
    path_end = end_of_path(text, home_end)
    line = _Line(before, word, below_home=text[home_end:path_end], following=text[path_end : path_end + _REACH])
    root = _root_in(line, root_patterns)
    if root is None:
        return None
    return Home(start - len(root), home_end, account)


def _roots_for(word: str, just_before: str) -> tuple[str, ...]:
    """Return the roots after which the word is a folder of homes. Only Windows ignores letter case."""
    if word == "home":
        return _WSL_SHARE, _POSIX_ROOT
    if word == "Users":
        return _DRIVE, _MOUNTED_DRIVE, _WSL_SHARE, _POSIX_ROOT, _BACKSLASH
    # A route such as /users/7 is far the commonest hit, so it is ruled out cheaply.
    if word.lower() == "users" and re.search(_END_OF_A_DRIVE, just_before):
        return _DRIVE, _MOUNTED_DRIVE
    return ()


def _account_after(word: str, text: str, word_end: int) -> re.Match[str] | None:
    """Match the `/sam` after the word. Return None if no name follows, or one such as `Shared` in `Users`."""
    name = re.compile(_ACCOUNT).match(text, word_end)
    if name is None:
        return None
    if word != "home" and re.compile(_NO_ACCOUNT).match(text, name.start("account")):
        return None
    return name


def _plainly_has_no_root(before: str) -> bool:
    """Whether the line up to the word ends in a relative path or a URL. This is much quicker than trying each root."""
    last_word = before.rpartition(" ")[2]
    may_be_on_a_disk = "/Volumes/" in before[-_LONGEST_DISK:]  # A disk's name may have spaces in it.
    return not may_be_on_a_disk and bool(re.fullmatch(_RELATIVE_PATH_OR_URL, last_word))


def _root_in(line: _Line, root_patterns: tuple[str, ...]) -> str | None:
    """Return the first root that stands right before the word and starts an absolute path, or None if none does."""
    for lead, root in _leads_and_roots(line.before, root_patterns):
        if root == "/" and _is_a_route(lead, line.below_home):
            return None  # A route is no file, whichever other root might fit.
        if _starts_an_absolute_path(line, lead, root):
            return root
    return None


def _leads_and_roots(before: str, root_patterns: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Yield each way to split the text before the word, such as `Open C:/` into `Open ` and `C:/`."""
    search_start = max(len(before) - _LONGEST_ROOT, 0)
    for pattern in root_patterns:
        root = re.compile(f"{pattern}$").search(before, search_start)
        if root:
            yield before[: root.start()], root[0]


def _starts_an_absolute_path(line: _Line, lead: str, root: str) -> bool:
    """Whether a path begins at the root, as in `Open /Users/sam`, `[main]/Users/sam` and `--- a/Users/sam`."""
    # A label such as `[main]` counts only before `/Users`. Before `/home`, it is more often a route's folder.
    if line.word == "Users" and ends_with_a_label(lead):
        return True
    if _is_in_a_diff(line):
        return True
    return starts_a_path(lead, root, line.below_home, line.following)


def _is_a_route(lead: str, below_home: str) -> bool:
    """Whether the path is a route, as in `GET /home/summary`. `DELETE /home/sam/shop/a.py` names a file."""
    may_be_a_route = "." not in below_home and below_home.count("/") <= _MOST_PARTS_OF_A_ROUTE
    return may_be_a_route and bool(re.search(_HTTP_METHOD, lead[-_LONGEST_METHOD:]))


def _is_in_a_diff(line: _Line) -> bool:
    """Whether a diff's header names a home folder, as `--- a/Users/sam/a.py` and `--- a/home/sam/shop/a.py` do."""
    if not re.search(_DIFF_HEADER, line.before.removesuffix("/")):
        return False
    return line.word == "Users" or _looks_like_a_homes_content(line.below_home)


def _looks_like_a_homes_content(below_home: str) -> bool:
    """Whether the rest of a path after `home/NAME` is hidden, as `/.bashrc` is, or is as deep as `/shop/a.py`.

    A shallow `home/feed/index.ts` is as likely a folder of the repository.
    """
    return below_home.startswith("/.") or below_home.count("/") >= _FEWEST_PARTS_OF_A_CHECKOUTS_FILE
