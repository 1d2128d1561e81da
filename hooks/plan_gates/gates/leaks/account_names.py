r"""Finds the whole of an account's name in a leaked path.

The leak scan stops at the first character that is rare in a name, such as a space. That is enough to report a leak, but
a mask must cover "Ann Lee" and not only "Ann". In doubt, these functions take more:

    path                      the scan finds    the whole name
    /Users/O'Brien/shop       O                 O'Brien
    C:\Users\Ann B. Lee\a     Ann               Ann B. Lee
    /home/CORP/ann/shop       CORP              CORP/ann

A "part" is one word of a name. Parts are "joined" by an apostrophe or an escape, or else "spaced".
"""

import re
from collections.abc import Iterator

from plan_gates.gates.leaks.scan import Leak

_LONGEST_NAME = 40  # characters; a run of capitalised words is cut off here
_QUOTES = ("`", '"', "'")

# Matches the place after a separator: a slash, a backslash, either of them URL-encoded, or a hyphen.
_AFTER_SEPARATOR = r"(?:(?<=[/\\-])|(?<=%2[Ff])|(?<=%5[Cc]))"
# Matches `ann` and `ann.lee@shop`, without a full stop that follows.
_PART = r"\w[\w.@+-]{0,100}(?<!\.)"
# Matches what follows the first part in `ann\_lee`, `Ann\ Lee` and `O'Brien`, but not in `Ann's`.
_JOINED_PARTS = rf"(?:(?:\\[_ ]|['’](?!s\b)){_PART})*"
# Matches one more word of a name: what follows `Ann` in `Ann Lee`, `Ann B.`, `Ann, Lee` and `Ann (Work)`.
_SPACED_PART = rf",? \(?{_PART}{_JOINED_PARTS}\.?\)?"
_MOST_SPACED_PARTS = 3
# Matches `CORP` and `corp.local`.
_DOMAIN = r"[A-Z][A-Z\d-]+|[\w.-]+\.(?:com|org|net|edu|local|lan|internal)"
# Matches what follows the domain in `CORP/ann/`.
_NAME_AFTER_SLASH = rf"/{_PART}(?=/)"
# Matches what follows the domain in `CORP\ann`, `CORP\\ann` and `CORP%5Cann`.
_NAME_AFTER_BACKSLASH = rf"(?:\\{{1,4}}|%5[Cc])(?!_){_PART}"


def name_spans(text: str, leak: Leak) -> Iterator[tuple[int, int]]:
    """Yield the range of the account's name in the leak.

    The name is searched for, since it need not end the home folder: a flattened one, like -Users-sam-shop, runs on.
    """
    name = re.compile(rf"{_AFTER_SEPARATOR}{re.escape(leak.account)}(?!\w)")
    spans = [found.span() for found in name.finditer(text, leak.start, leak.home_end)]
    if not spans:  # With no name to single out, the whole home folder is masked.
        spans = [(leak.start, leak.home_end)]
    for start, end in spans:
        yield start, _end_of_name(text, leak, start, end)


def _end_of_name(text: str, leak: Leak, start: int, end: int) -> int:
    """Return where the name that the scan found at `start:end` really ends."""
    if _is_a_linux_account(text, start):
        end = _past_the_domain(text, start, end)
    end = _past(_JOINED_PARTS, text, end)
    return _past_spaced_parts(text, leak, start, end)


def _is_a_linux_account(text: str, name_start: int) -> bool:
    """Whether the name follows `home/`. Such a name may start with a Windows domain, and seldom has a space."""
    return text.endswith("home/", 0, name_start)


def _past_the_domain(text: str, start: int, end: int) -> int:
    r"""Return the end of `ann` in `CORP/ann/` or `corp\ann`, given the first word. Return `end` if no name follows."""
    # A slash usually just leads to a folder, so the first word must look like a domain.
    if re.fullmatch(_DOMAIN, text[start:end]):
        end = _past(_NAME_AFTER_SLASH, text, end)
    # A backslash separates no folders on Linux, so any word before one is taken for a domain.
    return _past(_NAME_AFTER_BACKSLASH, text, end)


def _past_spaced_parts(text: str, leak: Leak, start: int, end: int) -> int:
    """Return the end of a name that may go on after a space. Of four ways to read it, the longest wins."""
    # C:\Users\ann b lee\shop
    before_a_backslash = _past_words(text, end, most=_MOST_SPACED_PARTS, followed_by=r"\\")
    # /Users/ann lee/shop. More words than one may be a sentence: "/Users/ann has a src/ folder".
    before_a_slash = _past_words(text, end, most=1, followed_by="/")
    ends = [before_a_backslash, before_a_slash]

    # "/Users/ann b lee", in quotes
    quote = text[leak.start - 1 : leak.start]
    if quote in _QUOTES and not _is_a_linux_account(text, start):
        ends.append(_past_words(text, end, most=_MOST_SPACED_PARTS, followed_by=f"/|{quote}"))

    # /Users/Ann Lee, with capitals
    if not text[start].islower():
        ends.append(_past_capitalised_words(text, start, end))
    return max(ends)


def _past_words(text: str, position: int, most: int, followed_by: str) -> int:
    """Return the end of up to `most` spaced parts, if the pattern `followed_by` comes next. Else return `position`."""
    return _past(rf"(?:{_SPACED_PART}){{1,{most}}}(?={followed_by})", text, position)


def _past_capitalised_words(text: str, start: int, end: int) -> int:
    """Return the end of a name such as `Ann Lee` or `Ann van Lee`, or of the flattened one in `-Users-Ann-Lee-shop`."""
    gap = "-" if text[start - 1] == "-" else "[ ]"
    next_word = re.compile(
        rf"""
        {gap}
        (?:[a-z]{{2,3}}{gap}(?=\w+[/\\]))?  # "van", if the path goes on after the next word
        (?P<word>[^\W\d_]\w*)
        {_JOINED_PARTS}
        (?!:[/\\])                          # a drive letter starts another path
        """,
        re.VERBOSE,
    )
    while found := next_word.match(text, end):
        if found["word"].islower() or found.end() - start >= _LONGEST_NAME:
            break
        end = found.end()
    return end


def _past(pattern: str, text: str, position: int) -> int:
    """Return the end of the pattern's match at that position, or the position itself if there is none."""
    found = re.compile(pattern).match(text, position)
    return found.end() if found else position
