"""Tells roughly where a file is program code, in which a bare word is a variable and not a literal."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.locations import is_markdown
from plan_gates.fact_check.secret_files import is_program

# Matches a string with its quotes, in most languages.
STRING = r"""
      \"{3} (?s:.{0,20000}?) \"{3} | '{3} (?s:.{0,20000}?) '{3}
    | " (?:[^"\\\n]|\\(?s:.)){0,5000}+ " | ' (?:[^'\\\n]|\\.){0,5000}+ '
    | ` [^`]{0,20000}+ `
"""
_STRING_OR_COMMENT = re.compile(rf"{STRING} | (?<!\S)(?:\#|//).* | /\*(?s:.{{0,5000}}?)\*/", re.VERBOSE)
# Matches a fenced block of Markdown, with its language and its content.
_FENCE = re.compile(r"(?ms)^[ \t]*+(?P<mark>`{3,}+|~{3,}+) ?(?P<language>\w*)[^\n]*\n(?P<code>.*?)(?:(?P=mark)|\Z)")
_LANGUAGES = {"python", "typescript", "javascript", "rust", "golang", "kotlin", "ruby", "csharp", "elixir"}


class RegionKind(Enum):
    CODE = auto()
    TEXT = auto()  # prose, or a program's string or comment
    SETTINGS = auto()  # YAML, INI, shell and whatever else may have values with no quotes


class Region(NamedTuple):
    start: int
    kind: RegionKind


class Regions:
    def __init__(self, file_name: str, text: str) -> None:
        self._file_name = file_name
        self._text = text

    def at(self, offset: int) -> tuple[RegionKind, int]:
        """Return the kind of the region that holds the offset, and where that region ends."""
        following = bisect_right(self._regions, offset, key=lambda region: region.start)
        end = self._regions[following].start if following < len(self._regions) else len(self._text)
        return self._regions[following - 1].kind, end

    @cached_property
    def _regions(self) -> list[Region]:
        if is_program(self._file_name):
            return list(self._of_program(0, len(self._text)))
        if is_markdown(self._file_name):
            return list(self._of_markdown())
        return [Region(0, RegionKind.SETTINGS)]

    def _of_program(self, start: int, end: int) -> Iterator[Region]:
        yield Region(start, RegionKind.CODE)
        for found in _STRING_OR_COMMENT.finditer(self._text, start, end):
            yield Region(found.start() + 1, RegionKind.TEXT)  # The opening quote belongs to the code.
            is_string = found[0].startswith(('"', "'", "`"))
            end_of_text = found.end() - 1 if is_string else found.end()  # So does the closing quote.
            yield Region(end_of_text, RegionKind.CODE)

    def _of_markdown(self) -> Iterator[Region]:
        yield Region(0, RegionKind.TEXT)
        for fence in _FENCE.finditer(self._text):
            language = fence["language"].lower()
            if language in _LANGUAGES or is_program(f".{language}"):
                yield from self._of_program(*fence.span("code"))
            else:
                yield Region(fence.start("code"), RegionKind.SETTINGS)
            yield Region(fence.end("code"), RegionKind.TEXT)
