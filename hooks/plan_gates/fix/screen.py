"""What the walk shows and asks. All of it passes through `printable`, so no plan can command the terminal."""

import shutil
import textwrap
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from plan_gates.api import Finding
from plan_gates.core.source import Source
from plan_gates.core.text import printable

BOLD, RED, YELLOW, GREEN = "1", "1;31", "1;33", "32"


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
        """Raises EOFError when the input ends."""
        print(self._painted(question, BOLD), end=" ", flush=True)
        return " ".join(input().split())

    def choose(self, options: Sequence[Option]) -> int:
        """Return the index of the option that the user picks. Enter alone picks none."""
        replies = {str(index + 1): index for index in range(len(options))}
        replies |= {option.letter: index for index, option in enumerate(options) if option.letter}
        for number, option in enumerate(options, 1):
            self.say(f"  {number}  {option.title}" + (f" ({option.letter})" if option.letter else ""))
            for line in option.preview:
                self.say(f"       {line}", GREEN)
        letters = "".join(f",{option.letter}" for option in options if option.letter)
        while (reply := self.ask(f"Choose [1-{len(options)}{letters}]:").lower()) not in replies:
            self.say(f"Type a number from 1 to {len(options)}, and press Enter.")
        return replies[reply]

    def show(self, place: str, finding: Finding, source: Source | None, blocks: bool) -> None:
        style = RED if blocks else YELLOW
        self.say()
        print(self._painted(place, BOLD), self._painted(finding.kind, style), "[blocks]" if blocks else "[warns]")
        self._say_wrapped(finding.message)
        if source:
            self._show_line(finding, source, style)
        for line in (finding.fix or "").splitlines():
            self._say_wrapped(line)

    def _say_wrapped(self, text: str) -> None:
        columns = shutil.get_terminal_size().columns - 1
        for line in textwrap.wrap(printable(text), max(columns, 20), break_long_words=False, break_on_hyphens=False):
            self.say(line)

    def _show_line(self, finding: Finding, source: Source, style: str) -> None:
        """A long line is cut on both sides of the token, so that the marks stay under it."""
        line = source.text[slice(*source.line_span(finding.line))].replace("\t", " ")
        start, end = finding.column - 1, finding.column - 1 + finding.width
        gutter = f"  {finding.line} | "
        room = max(shutil.get_terminal_size().columns - len(gutter) - 1, 20)
        token = _cut(printable(line[start:end]), room)
        before, after = printable(line[:start].lstrip()), printable(line[end:])
        spare = room - _width(token)
        before = _cut(before[::-1], max(spare // 2, spare - _width(after)))[::-1]
        after = _cut(after, spare - _width(before))
        print(f"{gutter}{before}{self._painted(token, style)}{after}")
        print(f"{'| ':>{len(gutter)}}{' ' * _width(before)}{self._painted('^' * max(_width(token), 1), style)}")

    def _painted(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{printable(text)}\x1b[0m" if style and self._has_colour else printable(text)


def _width(text: str) -> int:
    """Return how many columns the text takes."""
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text if not unicodedata.combining(each))


def _cut(text: str, columns: int) -> str:
    if _width(text) <= columns:
        return text
    text = text[:columns]
    while text and _width(text) >= columns:
        text = text[:-1]
    return f"{text}…" if columns else ""
