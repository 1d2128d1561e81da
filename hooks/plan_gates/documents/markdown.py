"""A Markdown file as a flat list of blocks that know their place in the outline."""

from bisect import bisect_right
from functools import cached_property
from typing import Any, Literal, NamedTuple

import pyromark

from plan_gates.core.errors import Unreadable
from plan_gates.core.source import MAX_DEPTH, Source
from plan_gates.documents.front_matter import Field, fields_of
from plan_gates.documents.markup import prepare

# Each of these can cost the parser an event, and the gates a block or a span.
MAX_MARKUP = 600_000
MAX_MISSING_CELLS = 100_000
_MARKUP = "\n`*[]<|&\\~>"
_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_STRIKETHROUGH


class Span(NamedTuple):
    """A stretch of a block that is not plain prose. Its range includes its delimiters."""

    kind: Literal["code", "link", "html", "struck"]
    start: int
    end: int


class Block:
    """A heading's text, a paragraph, a list item's text, a table cell, or the content of a code block."""

    level = 0  # of a heading
    language = ""  # of a fence, in lower case
    fence: tuple[int, int] | None = None  # the range of a fenced block, with its markers
    is_item = False
    ticked: bool | None = None  # None unless it is a task
    heading: "Block | None" = None  # the heading above; for a heading, the one above it in the outline
    parent: "Block | None" = None  # the list item that holds it
    lead: "Block | None" = None  # the paragraph just before its list, table or fence
    column: "Block | None" = None  # a cell's header
    row: "list[Block] | None" = None

    def __init__(self, kind: Literal["heading", "text", "cell", "code"], start: int, end: int) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.spans: list[Span] = []

    def span_at(self, offset: int) -> Span | None:
        after = bisect_right(self.spans, offset, key=lambda span: span.start)
        return self.spans[after - 1] if after and offset < self.spans[after - 1].end else None


class Markdown:
    """Raises Unreadable. Every range indexes `source.text`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        if len(source.text) > MAX_MARKUP and sum(map(source.text.count, _MARKUP)) > MAX_MARKUP:
            cause = f"it has over {MAX_MARKUP:,} lines and Markdown delimiters"
            raise Unreadable(source.name, cause, "Split it, or list it under `plans.exclude`.")
        prepared = prepare(source.text)
        _refuse_ragged_tables(source, prepared.text)
        builder = _Builder(source, prepared.text)
        self.front_matter = prepared.front_matter
        self.blocks = builder.build()
        self.comments = sorted(prepared.comments + builder.comments)

    @cached_property
    def headings(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "heading"]

    @cached_property
    def fields(self) -> list[Field]:
        """The lines of the front matter."""
        return fields_of(self.source.text, *self.front_matter) if self.front_matter else []

    def setting(self, key: str) -> str:
        """Return a top-level value of the front matter in lower case, less its quotes and comment. It may be empty."""
        value = next((field.value for field in self.fields if field.key == key and not field.depth), "")
        return value.partition(" #")[0].strip(" \t\"'").lower()

    def block_at(self, offset: int) -> Block | None:
        after = bisect_right(self.blocks, offset, key=lambda block: block.start)
        return self.blocks[after - 1] if after and offset < self.blocks[after - 1].end else None

    def covers(self, offset: int) -> bool:
        """Whether a block or a comment holds the offset. The parser reports link definitions as neither."""
        comment = bisect_right(self.comments, offset, key=lambda each: each[0])
        return bool(self.block_at(offset) or (comment and offset < self.comments[comment - 1][1]))

    def code_around(self, offset: int) -> tuple[int, int] | None:
        """The range of the code block or code span that holds the offset."""
        block = self.block_at(offset)
        if block is None:
            return None
        if block.kind == "code":
            return block.start, block.end
        span = block.span_at(offset)
        return (span.start, span.end) if span and span.kind == "code" else None

    def text_of(self, block: Block) -> str:
        return self.source.text[block.start : block.end]


def readable_markdown(source: Source) -> Markdown | None:
    """Return the parse, or None for a caller that goes on without it. The gates report why there is none."""
    try:
        return source.parsed(Markdown)
    except Unreadable:
        return None


def _refuse_ragged_tables(source: Source, prepared: str) -> None:
    """The parser fills up each short row, so a few kilobytes can ask for millions of cells."""
    if prepared.count("|") * prepared.count("\n") <= MAX_MISSING_CELLS:
        return
    missing = columns = offset = 0
    for line in prepared.split("\n"):
        if not line.strip():
            columns = 0
        elif "|" in line and "-" in line and not line.strip("|-: \t>"):
            columns = max(columns, line.count("|") + 1)
        elif columns and (missing := missing + max(columns - line.count("|") - 1, 0)) > MAX_MISSING_CELLS:
            cause = f"the rows of its tables lack over {MAX_MISSING_CELLS:,} cells"
            raise Unreadable(source.name, cause, "Give each row as many cells as its header.", *source.position(offset))
        offset += len(line) + 1


class _Frame:
    """An open list, item, quote or table."""

    def __init__(self, name: str, parent: Block | None, lead: Block | None) -> None:
        self.name = name
        self.parent = parent
        self.lead = lead
        self.last: Block | None = None  # the latest paragraph directly inside
        self.awaits_text = name == "Item"


class _Builder:
    def __init__(self, source: Source, prepared: str) -> None:
        self.comments: list[tuple[int, int]] = []
        self._source = source
        self._prepared = prepared
        self._blocks: list[Block] = []
        self._frames = [_Frame("Document", None, None)]
        self._current: Block | None = None
        self._heading: Block | None = None
        self._header: list[Block] = []
        self._row: list[Block] = []

    def build(self) -> list[Block]:
        events: Any = pyromark.events_with_range(self._prepared, options=_OPTIONS)
        for event, place in events:
            if type(event) is str:
                if event == "Rule":
                    self._current = self._frames[-1].last = None
                continue
            if "Text" in event:  # most events are, and most of those just lengthen a block
                if self._current is not None and 0 <= self._current.end <= place["end"]:
                    self._current.end = place["end"]
                else:
                    self._extend(place["start"], place["end"])
                continue
            start, end = place["start"], place["end"]
            [(name, value)] = event.items()
            if name == "Code":
                self._extend(start, end).spans.append(Span("code", start, end))
            elif name == "Start":
                tag, details = (value, None) if type(value) is str else next(iter(value.items()))
                self._start(tag, details, start, end)
            elif name == "End":
                self._end(value if type(value) is str else next(iter(value)))
            elif name == "InlineHtml":
                self._extend(start, end).spans.append(Span("html", start, end))
                if value.startswith("<!--"):
                    self.comments.append((start, end))
            elif name == "TaskListMarker":
                self._open("text", end).ticked = value
        for block in self._blocks:
            block.end = max(block.start, block.end)
        return self._blocks

    def _start(self, tag: str, details: Any, start: int, end: int) -> None:
        if tag in ("Emphasis", "Strong"):
            self._extend(start, end)
        elif tag in ("Link", "Image", "Strikethrough"):
            self._extend(start, end).spans.append(Span("struck" if tag == "Strikethrough" else "link", start, end))
        elif tag in ("List", "Item", "BlockQuote", "Table"):
            self._open_frame(tag, start)
        elif tag == "Heading":
            level = int(details["level"][1])
            while self._heading and self._heading.level >= level:
                self._heading = self._heading.heading
            self._heading = self._open("heading", end)
            self._heading.level = level
            self._frames[-1].last = None
        elif tag == "CodeBlock":
            block = self._open("code", end)
            block.lead, self._frames[-1].last = self._frames[-1].last, None
            if details != "Indented":
                block.language = next(iter(details["Fenced"].lower().replace(",", " ").split()), "").strip("{.}")
                block.fence = (start, end)
        elif tag in ("TableHead", "TableRow"):
            self._row = []
            self._header = self._row if tag == "TableHead" else self._header
        elif tag == "TableCell":
            cell = self._open("cell", end)
            cell.row = self._row
            cell.column = self._header[len(self._row)] if len(self._row) < len(self._header) else None
            self._row.append(cell)
        else:
            self._current = None
            if tag == "HtmlBlock":
                self._read_html_block(start, end)

    def _read_html_block(self, start: int, end: int) -> None:
        """Only a list item or a quote can still open with HTML. What follows a comment there is prose."""
        closing = self._prepared.find("-->", start, end) if self._prepared.startswith("<!--", start) else -1
        if closing >= 0:
            self.comments.append((start, closing + 3))
            start = closing + 3
        self._extend(start, end)

    def _open_frame(self, tag: str, start: int) -> None:
        outer = self._frames[-1]
        self._current = None
        self._frames.append(_Frame(tag, outer.parent, outer.lead if tag == "Item" else outer.last))
        outer.last = None
        if len(self._frames) > MAX_DEPTH and sum(frame.name != "Item" for frame in self._frames) > MAX_DEPTH + 1:
            cause = f"its lists or quotes are nested over {MAX_DEPTH} deep"
            raise Unreadable(self._source.name, cause, "Flatten them.", *self._source.position(start))

    def _end(self, tag: str) -> None:
        if tag in ("List", "Item", "BlockQuote", "Table"):
            self._frames.pop()
        if tag not in ("Emphasis", "Strong", "Link", "Image", "Strikethrough"):
            self._current = None

    def _open(self, kind: Literal["heading", "text", "cell", "code"], start: int) -> Block:
        """A block that is empty until `_extend` gives it text."""
        frame = self._frames[-1]
        block = self._current = Block(kind, start, -1)
        block.heading, block.parent, block.lead = self._heading, frame.parent, frame.lead
        if kind == "text":
            frame.last = block
            if frame.awaits_text:
                block.is_item = True
                frame.parent, frame.lead = block, None
        frame.awaits_text = False
        self._blocks.append(block)
        return block

    def _extend(self, start: int, end: int) -> Block:
        block = self._current or self._open("text", start)
        if block.end < 0:
            block.start = start
        if end > block.end:
            block.end = end
        return block
