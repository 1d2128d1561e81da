"""Finds the words that a file must hold for a regular expression to match in it.

Before a file is searched, its secrets are replaced by masks such as `{secret}`. That is slow, so a file is skipped if
its unmasked text has none of the pattern's needed words. Each match holds at least one of these words:

    load_\\w+          load_
    (cart|order)s?    cart, order
    \\w+               the empty word, which every file holds, so that none is skipped
"""

from re import _parser  # type: ignore[attr-defined]  # Python has no public parser of patterns.
from typing import Any

from plan_gates.fact_check.masking import may_overlap_a_mask

_Words = list[str]  # Each match holds at least one of these.
_Parts = Any  # a parsed pattern: pairs of an operation and its argument, such as (LITERAL, 97) for `a`
_SKIPS_NO_FILE: _Words = [""]


def needed_words(expression: str) -> _Words:
    """Return words of which each match of the expression holds at least one."""
    return _best_words(_parser.parse(expression))


def _best_words(parts: _Parts) -> _Words:
    """Return the list of needed words that is likely to skip the most files: the one whose shortest word is longest."""
    usable = [_SKIPS_NO_FILE]
    for words in _possible_lists(parts):
        # A word such as `secret` may match in a mask, so the unmasked text need not hold it.
        if not any(may_overlap_a_mask(word) for word in words):
            usable.append(words)
    return max(usable, key=_length_of_shortest)


def _length_of_shortest(words: _Words) -> int:
    return min(len(word) for word in words)


def _possible_lists(parts: _Parts) -> list[_Words]:
    """Return lists of needed words, of which any one would do. `a.(bc|de)` has `["a"]` and `["bc", "de"]`."""
    lists = []
    word = ""  # the run of plain characters up to here
    for operation, argument in parts:
        # A word with a brace would be rejected as part of a mask. Ending it at the brace keeps it usable.
        if _is_ascii_literal(operation, argument) and chr(argument) not in "{}":
            word += chr(argument)
            continue
        lists.append([word])
        if operation is _parser.BRANCH:
            _, branches = argument
            lists.append(_words_of_branches(branches))
            # The parser reads `load_cart|load_order` as `load_` and then `cart|order`, so these are joined again.
            lists.append([word + _first_word(branch) for branch in branches])
        elif operation is _parser.SUBPATTERN:
            _, added_flags, _, inner_parts = argument
            if not added_flags:  # A flag, as in `(?i:cart)`, may change what the characters match.
                lists.append(_best_words(inner_parts))
        word = ""
    lists.append([word])
    return lists


def _words_of_branches(branches: list[_Parts]) -> _Words:
    """Return the needed words of a choice such as `cart|order`, which are those of all its branches."""
    return [word for branch in branches for word in _best_words(branch)]


def _first_word(parts: _Parts) -> str:
    """Return the plain characters with which a parsed pattern starts, braces included."""
    word = ""
    for operation, argument in parts:
        if not _is_ascii_literal(operation, argument):
            break
        word += chr(argument)
    return word


def _is_ascii_literal(operation: Any, argument: Any) -> bool:
    return operation is _parser.LITERAL and chr(argument).isascii()
