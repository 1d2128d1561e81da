"""A document less its samples and comments: what the conventions' readers look at."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.source import Source
from plan_gates.documents.markdown import Block, Markdown
from plan_gates.plan.task import Task, tasks_in

BULLET = r"(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)"  # matches "- " and "12. "
# Matches a line that opens or closes a fence, such as "  - ```python" or "~~~".
_FENCE_LINE = (
    rf"(?m)^(?P<margin>[ \t]*+{BULLET}?)"
    r"(?P<marker>`{3,}+(?!.*`)|~{3,}+)"  # A later backtick on the line would make it a code span.
    r"(?P<language>.*)"
)


class Label(NamedTuple):
    """An id or a name, and where it is written."""

    source: Source
    start: int
    text: str

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]


class Outline:
    """A parsed document, with views of its text in which code, comments or spans are blanked.

    Text is blanked and never removed, so every offset indexes `source.text`. Raises Unreadable.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        # The document's own source has the same offsets, but any fence that CommonMark would end early is blanked.
        self.document = _without_ragged_fences(source).parsed(Markdown)
        self.text = self.document.source.text.replace("\xa0", " ")  # pasted text has no-break spaces

    def label(self, match: re.Match[str], group: int | str = 0) -> Label:
        """Return what the match, or one of its groups, covers in the source."""
        start, end = match.span(group)
        return Label(self.source, start, self.source.text[start:end].rstrip())

    def match(self, pattern: str, block: Block, start: int | None = None) -> re.Match[str] | None:
        """Match the pattern within the block: at the start of its text, unless another start is given."""
        return re.compile(pattern).match(self.text, block.start if start is None else start, block.end)

    @cached_property
    def tasks(self) -> list[Task]:
        """Return the list items that have a checkbox. Headings that have one are left out."""
        return [task for task in tasks_in(self.document) if task.block.is_item]

    @cached_property
    def without_code(self) -> str:
        """Return the text with its code blocks and its front matter blanked."""
        ranges = [block.fence or (block.start, block.end) for block in self.document.blocks if block.kind == "code"]
        if self.document.front_matter:
            ranges.append(self.document.front_matter)
        return _blanked(self.text, ranges)

    @cached_property
    def prose(self) -> str:
        """Return the text with its code blocks, its front matter and its comments blanked."""
        return _blanked(self.without_code, self.document.comments)

    def prose_without(self, *kinds: str) -> str:
        """Return the prose with backticks over the spans of these kinds, so that something still stands there."""
        spans = [(span.start, span.end) for block in self.document.blocks for span in block.spans if span.kind in kinds]
        return _blanked(self.prose, spans, "`")


def _blanked(text: str, ranges: Iterable[tuple[int, int]], filler: str = " ") -> str:
    """Return the text with the filler in place of each character in the ranges. Line breaks are kept."""
    pieces = []
    done = 0
    for start, end in sorted(ranges):
        if end > done:
            start = max(start, done)
            blank_lines = [filler * len(line) for line in text[start:end].split("\n")]
            pieces += [text[done:start], "\n".join(blank_lines)]
            done = end
    return "".join(pieces) + text[done:]


def _without_ragged_fences(source: Source) -> Source:
    """Return the source with its ragged fences blanked.

    A fence is ragged if it is indented, and holds a line with less indentation. CommonMark ends the fence at that
    line and reads the rest of the sample as prose, which its author did not mean.
    """
    may_have_an_indented_fence = " ```" in source.text or " ~~~" in source.text
    if not may_have_an_indented_fence:
        return source
    ragged = list(_ragged_fences(source.text))
    if not ragged:
        return source
    return Source(source.name, _blanked(source.text, ragged))


def _ragged_fences(text: str) -> Iterator[tuple[int, int]]:
    """Yield the range of each ragged fence, from its opening marker to its closing one."""
    opening = None
    for fence_line in re.finditer(_FENCE_LINE, text):
        if opening is None:
            opening = fence_line
        elif _closes(fence_line, opening):
            content = text[opening.end() : fence_line.start()]
            if _has_text_in_margin(content, width=len(opening["margin"])):
                yield opening.start("marker"), fence_line.end()
            opening = None


def _closes(fence_line: re.Match[str], opening: re.Match[str]) -> bool:
    """Whether the line holds nothing but a marker like the opening one, and at least as long."""
    is_bare = not fence_line["margin"].strip() and not fence_line["language"].strip()
    return is_bare and fence_line["marker"].startswith(opening["marker"])


def _has_text_in_margin(content: str, width: int) -> bool:
    return width > 0 and any(line[:width].strip() for line in content.split("\n"))
