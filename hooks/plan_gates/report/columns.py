"""Measures, cuts and pads text by the columns that it takes in a terminal."""

import unicodedata
from collections.abc import Sequence

_INVISIBLE_CATEGORIES = ("Mn", "Me", "Cf")  # combining marks, and characters that only format


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(map(_width_of_character, text))


def _width_of_character(character: str) -> int:
    if unicodedata.category(character) in _INVISIBLE_CATEGORIES:
        return 0
    is_wide = unicodedata.east_asian_width(character) in ("W", "F")
    return 2 if is_wide else 1


def cut_end(text: str, width: int) -> str:
    """Return the text, with an ellipsis in place of an end that does not fit in the width."""
    if width_of(text) <= width:
        return text
    kept = ""
    used = 0
    for character in text:
        used += _width_of_character(character)
        if used >= width:  # The last column is for the ellipsis.
            break
        kept += character
    return f"{kept}…"


def cut_start(text: str, width: int) -> str:
    """Return the text, with an ellipsis in place of a start that does not fit. This suits a path."""
    return cut_end(text[::-1], width)[::-1]


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(width_of, column)) for column in zip(*rows, strict=True)]


def padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))
