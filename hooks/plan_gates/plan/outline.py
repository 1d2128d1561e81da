"""A document less its samples and comments: what the conventions' readers look at."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.source import Source
from plan_gates.documents.markdown import Block, Markdown
from plan_gates.plan.task import Task, tasks_in

BULLET = r"(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)"
_FENCE_LINE = rf"(?m)^([ \t]*+{BULLET}?)(`{{3,}}+(?!.*`)|~{{3,}}+)(.*)"


class Label(NamedTuple):
    """An id or a name, and where it is written."""

    source: Source
    start: int
    text: str

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]


class Outline:
    """Raises Unreadable. Text is blanked and never removed, so every offset indexes `source.text`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        ragged = list(_ragged_fences(source.text)) if " ```" in source.text or " ~~~" in source.text else []
        self.document = (Source(source.name, _blanked(source.text, ragged)) if ragged else source).parsed(Markdown)
        self.text = self.document.source.text.replace("\xa0", " ")  # pasted text has no-break spaces

    def label(self, match: re.Match[str], group: int | str = 0) -> Label:
        start, end = match.span(group)
        return Label(self.source, start, self.source.text[start:end].rstrip())

    def match(self, pattern: str, block: Block, start: int | None = None) -> re.Match[str] | None:
        """At the start of the block's text, unless another start is given."""
        return re.compile(pattern).match(self.text, block.start if start is None else start, block.end)

    @cached_property
    def tasks(self) -> list[Task]:
        return [task for task in tasks_in(self.document) if task.block.is_item]

    @cached_property
    def without_code(self) -> str:
        """Return the text with its code blocks and its front matter blanked."""
        code = [block.fence or (block.start, block.end) for block in self.document.blocks if block.kind == "code"]
        return _blanked(self.text, [self.document.front_matter or (0, 0), *code])

    @cached_property
    def prose(self) -> str:
        """Return the text with its code blocks, its front matter and its comments blanked."""
        return _blanked(self.without_code, self.document.comments)

    def prose_without(self, *kinds: str) -> str:
        """Such spans become backticks, so that something is still seen to stand there."""
        spans = [(span.start, span.end) for block in self.document.blocks for span in block.spans if span.kind in kinds]
        return _blanked(self.prose, spans, "`")


def _blanked(text: str, ranges: Iterable[tuple[int, int]], filler: str = " ") -> str:
    pieces, done = [], 0
    for start, end in sorted(ranges):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], "\n".join(filler * len(line) for line in text[start:end].split("\n"))]
            done = end
    return "".join(pieces) + text[done:]


def _ragged_fences(text: str) -> Iterator[tuple[int, int]]:
    """Indented fences that hold a line with less indentation. CommonMark ends them there, and their authors do not."""
    opening = None
    for mark in re.finditer(_FENCE_LINE, text):
        if opening is None:
            opening = mark
        elif mark[2].startswith(opening[2]) and not (mark[1] + mark[3]).strip():
            margin = len(opening[1])
            if margin and any(line[:margin].strip() for line in text[opening.end() : mark.start()].split("\n")):
                yield opening.start(2), mark.end()
            opening = None
