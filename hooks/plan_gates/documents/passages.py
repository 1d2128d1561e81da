"""Finds passages of a document, by their lines or by their words."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plan_gates.core.source import Source

_LINE_NUMBER = r"(?<!\S)\d+\|(?: |$)|(?<=\n)\d+\|?\Z"


class Passage(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def first_line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def last_line(self) -> int:
        return self.source.position(self.end)[0]

    def overlaps(self, other: "Passage") -> bool:
        return self.source is other.source and self.start < other.end and other.start < self.end


def file_name(source: Source) -> str:
    """Return the name without its folders, which for a plan outside the repository may name an account."""
    return source.name.rpartition("/")[2]


def lines_of(source: Source) -> list[str]:
    return source.text.removesuffix("\n").split("\n")


def numbered(source: Source) -> str:
    return "\n".join(f"{number}| {line}" for number, line in enumerate(lines_of(source), 1))


def without_line_numbers(quote: str) -> str:
    """Return the quote without the line numbers that a reviewer may have copied from the prompt."""
    return re.sub(_LINE_NUMBER, "", quote, flags=re.MULTILINE)


def on_lines(source: Source, first: int, last: int) -> Passage:
    return Passage(source, source.line_span(first)[0], source.line_span(last)[1])


def occurrences(documents: Sequence[Source], quote: str) -> Iterator[Passage]:
    """Yield each passage with the quote's words. Spacing and JSON's escapes may differ, since models drop both."""
    wanted = _plain(quote)
    for source in documents:
        if wanted and wanted in _plain(source.text):  # far cheaper than compiling a long quote
            pattern = r"\s+".join(re.escape(word).replace('"', r'\\?"') for word in wanted.split())
            yield from (Passage(source, *found.span()) for found in re.finditer(pattern, source.text))


def _plain(text: str) -> str:
    return " ".join(text.replace('\\"', '"').split())
