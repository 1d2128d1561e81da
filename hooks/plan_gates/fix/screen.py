"""What the walk shows and asks. All of it passes through `printable`, so no plan can command the terminal."""

import shutil
import textwrap
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from plan_gates.api import Finding
from plan_gates.core.source import Source
from plan_gates.core.text import printable

BOLD, RED, YELLOW, GREEN = "1", "1;31", "1;33", "32"  # the terminal's codes for these styles
_FEWEST_COLUMNS = 20  # A narrower terminal is treated as this wide.


class Option(NamedTuple):
    title: str
    letter: str = ""  # which chooses it too, whatever its number is
    preview: Sequence[str] = ()  # the lines that it would write


class Screen:
    def __init__(self, has_colour: bool) -> None:
        self._has_colour = has_colour

    def say(self, line: str = "", style: str = "") -> None:
        print(self._painted(line, style), flush=True)

    def ask(self, question: str) -> str:
        """Return the user's reply, with its spaces tidied. Raises EOFError when the input ends."""
        print(self._painted(question, BOLD), end=" ", flush=True)
        return " ".join(input().split())

    def choose(self, options: Sequence[Option]) -> int:
        """Show a menu, and return the index of the option that the user picks. Enter alone picks none."""
        replies = {}  # the index that each valid reply stands for
        letters = ""
        for index, option in enumerate(options):
            number = str(index + 1)
            replies[number] = index
            entry = f"  {number}  {option.title}"
            if option.letter:
                replies[option.letter] = index
                letters += f",{option.letter}"
                entry += f" ({option.letter})"
            self.say(entry)
            for line in option.preview:
                self.say(f"       {line}", GREEN)
        while True:
            reply = self.ask(f"Choose [1-{len(options)}{letters}]:").lower()
            if reply in replies:
                return replies[reply]
            self.say(f"Type a number from 1 to {len(options)}, and press Enter.")

    def show(self, place: str, finding: Finding, source: Source | None, blocks: bool) -> None:
        """Show a finding: its place and kind, its message, its line of the file, and its advice."""
        style = RED if blocks else YELLOW
        self.say()
        print(self._painted(place, BOLD), self._painted(finding.kind, style), "[blocks]" if blocks else "[warns]")
        self._say_wrapped(finding.message)
        if source:
            self._show_line(finding, source, style)
        for line in (finding.fix or "").splitlines():
            self._say_wrapped(line)

    def _say_wrapped(self, text: str) -> None:
        for line in textwrap.wrap(printable(text), _room_after(""), break_long_words=False, break_on_hyphens=False):
            self.say(line)

    def _show_line(self, finding: Finding, source: Source, style: str) -> None:
        """Show the finding's line, with marks under the token.

        12 | Modify `src/cart.py` first.
           |         ^^^^^^^^^^^
        """
        gutter = f"  {finding.line} | "
        before, token, after = _around_the_token(finding, source, _room_after(gutter))
        print(f"{gutter}{before}{self._painted(token, style)}{after}")
        marks = "^" * max(_width(token), 1)
        print("| ".rjust(len(gutter)) + " " * _width(before) + self._painted(marks, style))

    def _painted(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{printable(text)}\x1b[0m" if style and self._has_colour else printable(text)


def _room_after(gutter: str) -> int:
    """Return how many columns a line has for its text. The terminal's last column is left free."""
    return max(shutil.get_terminal_size().columns - len(gutter) - 1, _FEWEST_COLUMNS)


def _around_the_token(finding: Finding, source: Source, room: int) -> tuple[str, str, str]:
    """Return the text before the token, the token, and the text after it, cut so that they fit in the room together."""
    line_start, line_end = source.line_span(finding.line)
    line = source.text[line_start:line_end].replace("\t", " ")
    start = finding.column - 1
    end = start + finding.width
    token = _cut(printable(line[start:end]), room)
    before = printable(line[:start].lstrip())
    after = printable(line[end:])
    spare = room - _width(token)
    room_before = max(spare // 2, spare - _width(after))  # half, or more if the text after the token is short
    before = _cut_at_start(before, room_before)
    return before, token, _cut(after, spare - _width(before))


def _width(text: str) -> int:
    """Return how many columns the text takes."""
    return sum(map(_width_of_character, text))


def _width_of_character(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    is_wide = unicodedata.east_asian_width(character) in ("W", "F")
    return 2 if is_wide else 1


def _cut_at_start(text: str, columns: int) -> str:
    return _cut(text[::-1], columns)[::-1]


def _cut(text: str, columns: int) -> str:
    """Return the text, with an ellipsis in place of an end that does not fit in the columns."""
    if _width(text) <= columns:
        return text
    text = text[:columns]
    while text and _width(text) >= columns:  # One column must stay free for the ellipsis.
        text = text[:-1]
    return f"{text}…" if columns else ""
