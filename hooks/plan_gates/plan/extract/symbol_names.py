"""Reads the name of a function, class, flag or variable at a given place in a plan.

`total()`, `cart_size`, `Cart.addItem` and `--dry-run` are names. A plain word (`total`), a file (`my_cart.py`) and a
placeholder (`fooBar`) are not. Throughout, `text` is the whole plan, and each offset counts from its start.
"""

import re
from typing import NamedTuple

from plan_gates.documents.markdown import Block
from plan_gates.plan.extract.shape import has_extension
from plan_gates.plan.wording import SHAPES

_SHORTEST_NAME = 3
_LONGEST_NAME = 200
_LONGEST_SPAN = 2 * _LONGEST_NAME  # leaves room for a call's arguments

_FLAG = r"--(?P<flag>[A-Za-z][A-Za-z0-9_-]++)"  # matches `--dry-run`
_PREFIX = r"\$\{?|@|\(\*?\w+\)\."  # matches `$`, `${`, `@` and Go's receiver `(*Cart).`
_IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]*+"  # matches `cart_size2`
# Matches `total`, `Cart.total` and `cart->total`. In each, the group `last` is `total`.
_QUALIFIED = rf"(?P<qualified>(?:{_IDENTIFIER}(?:\.|::|->|#))*(?P<last>{_IDENTIFIER}))"
# Matches `--dry-run`, `Cart.total`, `Cart::total` and `${CART_SIZE}`.
_NAME = rf"{_FLAG}|(?:{_PREFIX})?{_QUALIFIED}\}}?"
_SNAKE_OR_CAMEL_CASE = "[A-Za-z0-9]_+[A-Za-z0-9]|[a-z][A-Z]"  # finds the joint in `cart_size` and `cartSize`
_WORD_OF_A_NAME = "[A-Z]?[a-z]+|[A-Z]+"  # matches `get`, `Cart` and `ID` in `getCartID`
_NON_ASCII_LETTER = "[\xc0-\u052f]"  # Latin with accents, Greek and Cyrillic


class Name(NamedTuple):
    """A name, and where the plan has it."""

    text: str  # the last part of a dotted name, less any `$` or `--`
    start: int  # of that part
    is_flag: bool
    outer: tuple[int, int]  # the code span or the word that holds the name


def name_at(text: str, block: Block, start: int) -> Name | None:
    """Return the name that begins at `start`, with or without backticks."""
    if text.startswith("`", start):
        return name_in_span(text, block, start)
    found = re.compile(_NAME).match(text, start, min(block.end, start + _LONGEST_NAME))
    if found is None:
        return None
    end = found.end()
    if text.startswith(("/", "-", "\\", "<", "{", "(s)"), end):  # a path, a compound, a template or a plural
        return None
    if re.compile(_NON_ASCII_LETTER).match(text, end):  # the word goes on
        return None
    return _name_from(found, found.span(), is_call=text.startswith("(", end))


def name_in_span(text: str, block: Block, offset: int) -> Name | None:
    """Return the name in the code span at the offset, if that span is a name, a call, or a flag with its value."""
    span = block.span_at(offset)
    if span is None or span.kind != "code":
        return None
    if span.end - span.start > _LONGEST_SPAN:
        return None
    name_start = span.start
    while name_start < span.end and text[name_start] in "` ":
        name_start += 1
    found = re.compile(_NAME).match(text, name_start, span.end)
    if found is None:
        return None
    rest = text[found.end() : span.end].rstrip("` ")
    is_call = rest.startswith("(") or text.startswith("()", span.end)
    is_flag_with_value = found["flag"] and rest.startswith((" ", "="))
    if not rest or is_call or is_flag_with_value:
        return _name_from(found, (span.start, span.end), is_call=is_call)
    return None


def _name_from(found: re.Match[str], outer: tuple[int, int], *, is_call: bool) -> Name | None:
    """Return the name in a match of `_NAME`, unless the match may be a plain word, a file or a placeholder."""
    is_flag = bool(found["flag"])
    if not (is_flag or is_call or _is_spelt_as_code(found["qualified"])):
        return None
    group = "flag" if is_flag else "last"
    name = found[group]
    if len(name) < _SHORTEST_NAME or _is_placeholder(name):
        return None
    return Name(name, found.start(group), is_flag, outer)


def _is_spelt_as_code(name: str) -> bool:
    """Whether the name is in snake_case or camelCase, and is no file's name."""
    return not has_extension(name) and bool(re.search(_SNAKE_OR_CAMEL_CASE, name))


def _is_placeholder(name: str) -> bool:
    """Whether the name stands for others, as `fooBar` and the prefixes `--with-` and `CART_` do."""
    if name.endswith("-"):
        return True
    if name.endswith("_") and not name.startswith("_"):
        return True
    return any(word.lower() in SHAPES["placeholders"] for word in re.findall(_WORD_OF_A_NAME, name))
