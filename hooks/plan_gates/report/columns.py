"""Text in aligned columns, measured as a terminal shows it."""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate

GAP = "  "


def width_of(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells, text))


def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def cut_end(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    return text[: sum(used < width for used in accumulate(map(_cells, text)))] + "…"


def cut_start(text: str, width: int) -> str:
    """A path's end tells most."""
    return cut_end(text[::-1], width)[::-1]


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(width_of, column)) for column in zip(*rows, strict=True)]


def padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))
