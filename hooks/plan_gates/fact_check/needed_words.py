"""Finds the words that a file must hold for a regular expression to match in it.

Before a file is searched, its secrets are replaced by masks such as `{secret}`. That is slow, so a file is skipped if
its unmasked text has none of the pattern's needed words. Each match holds at least one of these words:

    load_\\w+          load_
    (cart|order)s?    cart, order
    \\w+               the empty word, which every file holds, so that none is skipped

A pattern usually offers several such sets of words, called filters here. `get.(cart|order)` offers the filter `get`
and the filter `cart, order`. Either would be right, so the one that is likely to skip more files is taken.
"""

from collections.abc import Iterator
from re import _parser  # type: ignore[attr-defined]  # Python has no public parser of patterns.
from typing import Any, NamedTuple

from plan_gates.fact_check.masking import may_overlap_a_mask

_Parts = Any  # a parsed pattern: pairs of an operation and its argument, such as (LITERAL, 97) for `a`


class _Filter(NamedTuple):
    """Words of which each match holds at least one."""

    words: list[str]

    @property
    def strength(self) -> int:
        """Return the length of the shortest word. The longer that is, the fewer files hold one of the words."""
        return min(len(word) for word in self.words)


def needed_words(expression: str) -> list[str]:
    """Return words of which each match of the expression holds at least one."""
    return _best_filter(_parser.parse(expression)).words


def _best_filter(parts: _Parts) -> _Filter:
    """Return the strongest filter that a parsed pattern offers."""
    best = _Filter([""])  # This one skips no file.
    for offered in _filters(parts):
        # A word such as `secret`, or one with a brace, may match in a mask, so the unmasked text need not hold it.
        if any(may_overlap_a_mask(word) for word in offered.words):
            continue
        if offered.strength > best.strength:
            best = offered
    return best


def _filters(parts: _Parts) -> Iterator[_Filter]:
    """Yield the filters from each run of plain characters, each choice and each group in a parsed pattern."""
    run = ""  # the plain characters just before this part
    for operation, argument in parts:
        # A brace ends the run, so that `cart{` still offers `cart`.
        if _is_ascii_literal(operation, argument) and chr(argument) not in "{}":
            run += chr(argument)
            continue
        yield _Filter([run])
        if operation is _parser.BRANCH:
            _, branches = argument
            yield _filter_of_choice(branches)
            yield _filter_of_joined_choice(run, branches)
        elif operation is _parser.SUBPATTERN:
            _, added_flags, _, group = argument
            if not added_flags:  # A flag, as in `(?i:cart)`, may change what the characters match.
                yield _best_filter(group)
        run = ""
    yield _Filter([run])


def _filter_of_choice(branches: list[_Parts]) -> _Filter:
    """Return the filter `cart, order` for `cart|order`. Any branch may match, so each adds its best words."""
    words = []
    for branch in branches:
        words += _best_filter(branch).words
    return _Filter(words)


def _filter_of_joined_choice(shared_start: str, branches: list[_Parts]) -> _Filter:
    """Return the filter `load_cart, load_order` for `load_cart|load_order`.

    The parser splits that pattern into the shared start `load_` and the choice `cart|order`, so they are joined again.
    """
    return _Filter([shared_start + _leading_characters(branch) for branch in branches])


def _leading_characters(parts: _Parts) -> str:
    """Return the plain characters with which a parsed pattern starts: `cart` for `cart\\d+`."""
    word = ""
    for operation, argument in parts:
        if not _is_ascii_literal(operation, argument):
            break
        word += chr(argument)
    return word


def _is_ascii_literal(operation: Any, argument: Any) -> bool:
    return operation is _parser.LITERAL and chr(argument).isascii()
