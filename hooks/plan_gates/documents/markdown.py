"""A Markdown file as a flat list of blocks that know their place in the outline.

    ## Steps
    Change these:
    - the cart
      - `src/cart.py`

This has four blocks. The `heading` of the last three is "Steps". The `lead` of "the cart" is "Change these:", and the
`parent` of the last block is "the cart".
"""

from bisect import bisect_right
from functools import cached_property
from typing import Any, Literal, NamedTuple

import pyromark

from plan_gates.core.errors import Unreadable
from plan_gates.core.source import MAX_DEPTH, Source
from plan_gates.documents.front_matter import Field, fields_of
from plan_gates.documents.markup import prepare

# Each of these characters can cost the parser an event, and the gates a block or a span.
_MARKUP = "\n`*[]<|&\\~>"
MAX_MARKUP = 600_000
# The parser fills up each short row of a table, so a few kilobytes can ask for millions of cells.
MAX_MISSING_CELLS = 100_000

_CONTAINER_TAGS = ("List", "Item", "BlockQuote", "Table")
_INLINE_TAGS = ("Emphasis", "Strong", "Link", "Image", "Strikethrough")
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
    row: "list[Block] | None" = None  # the cells of a cell's row

    def __init__(self, kind: Literal["heading", "text", "cell", "code"], start: int, end: int) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.spans: list[Span] = []

    def span_at(self, offset: int) -> Span | None:
        after = bisect_right(self.spans, offset, key=lambda span: span.start)
        if after and offset < self.spans[after - 1].end:
            return self.spans[after - 1]
        return None


class Markdown:
    """A parsed Markdown file, whose ranges all index `source.text`. Making one may raise Unreadable."""

    def __init__(self, source: Source) -> None:
        self.source = source
        _refuse_too_much_markup(source)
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
        for field in self.fields:
            if field.key == key and field.depth == 0:
                value, _, _ = field.value.partition(" #")
                return value.strip(" \t\"'").lower()
        return ""

    def block_at(self, offset: int) -> Block | None:
        after = bisect_right(self.blocks, offset, key=lambda block: block.start)
        if after and offset < self.blocks[after - 1].end:
            return self.blocks[after - 1]
        return None

    def covers(self, offset: int) -> bool:
        """Whether a block or a comment holds the offset."""
        if self.block_at(offset):
            return True
        after = bisect_right(self.comments, offset, key=lambda comment: comment[0])
        if not after:
            return False
        _, comment_end = self.comments[after - 1]
        return offset < comment_end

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


def _refuse_too_much_markup(source: Source) -> None:
    if len(source.text) <= MAX_MARKUP:
        return
    if sum(source.text.count(character) for character in _MARKUP) > MAX_MARKUP:
        cause = f"it has over {MAX_MARKUP:,} lines and Markdown delimiters"
        raise Unreadable(source.name, cause, "Split it, or list it under `plans.exclude`.")


def _refuse_ragged_tables(source: Source, prepared: str) -> None:
    """Raise Unreadable if the parser would have to add too many cells to rows that are shorter than their header."""
    # At worst, all the pipes are in one header, and every line is an empty row below it.
    most_that_can_be_missing = prepared.count("|") * prepared.count("\n")
    if most_that_can_be_missing <= MAX_MISSING_CELLS:
        return
    missing = 0
    columns = 0  # of the current table; 0 outside one
    offset = 0
    for line in prepared.split("\n"):
        cells = line.count("|") + 1
        if not line.strip():
            columns = 0
        elif _is_delimiter_row(line):
            columns = max(columns, cells)
        elif cells < columns:
            missing += columns - cells
        if missing > MAX_MISSING_CELLS:
            cause = f"the rows of its tables lack over {MAX_MISSING_CELLS:,} cells"
            raise Unreadable(source.name, cause, "Give each row as many cells as its header.", *source.position(offset))
        offset += len(line) + 1


def _is_delimiter_row(line: str) -> bool:
    """Whether the line is like `| --- | :-: |`, which stands below a table's header."""
    return "|" in line and "-" in line and not line.strip("|-: \t>")


class _Container:
    """The document, or a list, quote or table that is open. Each block inside it gets this `parent` and this `lead`."""

    def __init__(self, tag: str, parent: Block | None, lead: Block | None) -> None:
        self.tag = tag
        self._parent = parent
        self._lead = lead
        self._paragraph_just_before: Block | None = None  # None if anything else came last

    def parent_and_lead(self) -> tuple[Block | None, Block | None]:
        """Return what the next block inside this container gets."""
        return self._parent, self._lead

    def add(self, block: Block) -> None:
        """Take in the next block, and give it its parent and its lead."""
        block.parent, block.lead = self.parent_and_lead()
        if block.kind == "code":
            block.lead = self._paragraph_just_before
        self._paragraph_just_before = block if block.kind == "text" else None

    def add_rule(self) -> None:
        """Take in a horizontal rule, which parts a paragraph from what follows."""
        self._paragraph_just_before = None

    def add_container(self, tag: str) -> "_Container":
        """Open a container inside this one, and return it."""
        parent, own_lead = self.parent_and_lead()
        paragraph = self._paragraph_just_before
        self._paragraph_just_before = None
        if tag == "Item":  # All the items of a list share the list's lead.
            return _Item(parent, own_lead)
        return _Container(tag, parent, lead=paragraph)


class _Item(_Container):
    """A list item that is open. If its first block is text, that text is the parent of all else in the item."""

    def __init__(self, parent: Block | None, lead: Block | None) -> None:
        super().__init__("Item", parent, lead)
        self._first_block: Block | None = None

    def parent_and_lead(self) -> tuple[Block | None, Block | None]:
        if self._first_block and self._first_block.is_item:
            return self._first_block, None
        return super().parent_and_lead()

    def add(self, block: Block) -> None:
        super().add(block)
        if self._first_block is None:
            self._first_block = block
            block.is_item = block.kind == "text"


class _Builder:
    """Turns the parser's events into blocks.

    An event is a bare name, such as "Rule", or a name with a value, such as `{"Text": "the cart"}` or
    `{"Start": "Item"}`. A block's range grows with each piece of text, and so leaves out markers such as `## `.
    """

    def __init__(self, source: Source, prepared: str) -> None:
        self.comments: list[tuple[int, int]] = []
        self._source = source
        self._prepared = prepared
        self._blocks: list[Block] = []
        self._containers = [_Container("Document", None, None)]  # the innermost last
        self._current: Block | None = None  # the block that the next text belongs to; if None, it starts a paragraph
        self._current_has_text = False
        self._heading: Block | None = None  # the latest one
        self._header: list[Block] = []  # the cells of the latest table's first row
        self._row: list[Block] = []

    def build(self) -> list[Block]:
        events: Any = pyromark.events_with_range(self._prepared, options=_OPTIONS)
        for event, place in events:
            if type(event) is str:
                if event == "Rule":
                    self._current = None
                    self._containers[-1].add_rule()
            elif "Text" in event:
                self._add_text(place["start"], place["end"])
            else:
                self._read_markup(event, place["start"], place["end"])
        return self._blocks

    def _read_markup(self, event: dict[str, Any], start: int, end: int) -> None:
        [(name, value)] = event.items()
        if name == "Code":
            self._add_span(Span("code", start, end))
        elif name == "Start":
            tag, details = _tag_and_details(value)
            self._start(tag, details, start, end)
        elif name == "End":
            tag, _ = _tag_and_details(value)
            self._end(tag)
        elif name == "InlineHtml":
            self._add_span(Span("html", start, end))
            if value.startswith("<!--"):
                self.comments.append((start, end))
        elif name == "TaskListMarker":
            task = self._open_block("text", if_empty_at=end)
            task.ticked = value

    def _start(self, tag: str, details: Any, start: int, end: int) -> None:
        """Handle the start of an element. The range is that of the whole element."""
        if tag in _CONTAINER_TAGS:
            self._open_container(tag, start)
        elif tag in ("Emphasis", "Strong"):
            self._add_text(start, end)
        elif tag in ("Link", "Image"):
            self._add_span(Span("link", start, end))
        elif tag == "Strikethrough":
            self._add_span(Span("struck", start, end))
        elif tag == "Heading":
            self._open_heading(int(details["level"].removeprefix("H")), end)
        elif tag == "CodeBlock":
            self._open_code_block(details, start, end)
        elif tag == "TableHead":
            self._row = []
            self._header = self._row
        elif tag == "TableRow":
            self._row = []
        elif tag == "TableCell":
            self._open_cell(end)
        elif tag == "HtmlBlock":
            self._read_html_block(start, end)
        else:  # such as "Paragraph": the next text starts a new block
            self._current = None

    def _end(self, tag: str) -> None:
        if tag in _CONTAINER_TAGS:
            self._containers.pop()
        if tag not in _INLINE_TAGS:
            self._current = None

    def _open_container(self, tag: str, start: int) -> None:
        self._containers.append(self._containers[-1].add_container(tag))
        self._current = None
        if len(self._containers) > MAX_DEPTH:  # a quick overestimate, which spares the exact count
            self._refuse_deep_nesting(start)

    def _refuse_deep_nesting(self, offset: int) -> None:
        """Raise Unreadable if too many containers are open. A list and its item count as one level."""
        levels = [each for each in self._containers if each.tag not in ("Document", "Item")]
        if len(levels) > MAX_DEPTH:
            cause = f"its lists or quotes are nested over {MAX_DEPTH} deep"
            raise Unreadable(self._source.name, cause, "Flatten them.", *self._source.position(offset))

    def _open_heading(self, level: int, end: int) -> None:
        # Go up the outline, to the heading that the new one lies under.
        while self._heading and self._heading.level >= level:
            self._heading = self._heading.heading
        self._heading = self._open_block("heading", if_empty_at=end)
        self._heading.level = level

    def _open_code_block(self, details: Any, start: int, end: int) -> None:
        block = self._open_block("code", if_empty_at=end)
        if details != "Indented":
            block.language = _language_in(details["Fenced"])
            block.fence = (start, end)

    def _open_cell(self, end: int) -> None:
        cell = self._open_block("cell", if_empty_at=end)
        cell.row = self._row
        position = len(self._row)
        if position < len(self._header):
            cell.column = self._header[position]
        self._row.append(cell)

    def _read_html_block(self, start: int, end: int) -> None:
        """Read a block of HTML as prose, less a comment that opens it. `prepare` leaves these in items and quotes."""
        self._current = None
        if self._prepared.startswith("<!--", start):
            closing = self._prepared.find("-->", start, end)
            if closing >= 0:
                comment_end = closing + len("-->")
                self.comments.append((start, comment_end))
                start = comment_end
        self._add_text(start, end)

    def _open_block(self, kind: Literal["heading", "text", "cell", "code"], if_empty_at: int) -> Block:
        """Start a block, and return it. Until it gets text, its range is the empty one at `if_empty_at`."""
        block = Block(kind, if_empty_at, if_empty_at)
        block.heading = self._heading
        self._containers[-1].add(block)
        self._blocks.append(block)
        self._current = block
        self._current_has_text = False
        return block

    def _add_text(self, start: int, end: int) -> Block:
        """Stretch the current block, or else a new paragraph, over the range. Return that block."""
        block = self._current or self._open_block("text", start)
        if not self._current_has_text:
            block.start, block.end = start, end
            self._current_has_text = True
        elif end > block.end:
            block.end = end
        return block

    def _add_span(self, span: Span) -> None:
        block = self._add_text(span.start, span.end)
        block.spans.append(span)


def _tag_and_details(value: str | dict[str, Any]) -> tuple[str, Any]:
    """Split what the parser tells of an element, which is like `"Item"` or like `{"Heading": {"level": "H2"}}`."""
    if isinstance(value, str):
        return value, None
    [(tag, details)] = value.items()
    return tag, details


def _language_in(info: str) -> str:
    """Return the language that a fence names: `rust` for "Rust,ignore", and `python` for "{.python}"."""
    words = info.lower().replace(",", " ").split()
    return words[0].strip("{.}") if words else ""
