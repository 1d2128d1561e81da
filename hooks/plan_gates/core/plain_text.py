"""Makes a model's or a plan's words safe to write into a document."""

import re

from plan_gates.core.text import printable

# Hebrew and Arabic prose needs the direction marks. Unlike an override, they cannot reverse a word.
_KEPT = r"([\n\u200e\u200f\u061c])"


def legible(text: str) -> str:
    """Return the text with its control characters spelt out and its lines kept."""
    return "".join(piece if number % 2 else printable(piece) for number, piece in enumerate(re.split(_KEPT, text)))


def one_line(text: str) -> str:
    return legible(" ".join(text.split()))
