"""Tells whether a change to a Markdown plan leaves the rest of it parsing as before.

No list of harmful changes is ever complete, so this parses both texts and compares them character by character.
The gates read Markdown inside XML-like tags, where a renderer sees only HTML, so each character has two *roles*.
For the `D` of `- **Done**`:

    its rendered role  "List Item Strong Text": the tags around it, as a CommonMark renderer sees them
    its gate role      "text": the kind of block in which the gates see it
"""

import re
import sys
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, Literal, NamedTuple

import pyromark
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.documents.markdown import readable_markdown

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_STRIKETHROUGH
_CONTAINERS = ("List", "NumberedList", "Item", "BlockQuote")
_LEAVES = ("Paragraph", "Heading", "CodeBlock", "HtmlBlock", "Table", "Rule")
_FRONT_MATTER = "FrontMatter"
_MAX_TAGS = 50  # Emphasis can nest without end, and each role names the tags around it.


class Leaf(NamedTuple):
    """A block that holds no other block, such as a paragraph or a whole table."""

    kind: str
    start: int
    end: int


class _Event(NamedTuple):
    """One thing that the parser reports, with its range in characters."""

    kind: Literal["Start", "End", "Content"]
    tag: str  # such as "Heading" for a start or an end, and "Text" or "Code" for content
    start: int
    end: int


class Layout:
    """How a text parses: its leaves, where its HTML starts, and the two roles of each character."""

    def __init__(self, source: Source) -> None:
        self.text = source.text
        self.leaves: list[Leaf] = []
        self.html_starts: set[int] = set()
        self._rendered_roles = [""] * len(self.text)
        self._gate_roles = [""] * len(self.text)
        self._has_valid_yaml = False
        document = readable_markdown(source)
        self.is_readable = document is not None
        if document is None:
            return
        for block in document.blocks:
            _assign(self._gate_roles, block.start, block.end, block.kind)
        body_start = 0
        if document.front_matter:
            yaml_start, yaml_end = document.front_matter
            body_start = yaml_end + len("---")
            self.leaves.append(Leaf(_FRONT_MATTER, 0, body_start))
            _assign(self._gate_roles, 0, body_start, _FRONT_MATTER)
            self._has_valid_yaml = _is_yaml(self.text[yaml_start:yaml_end])
        self._read_body(body_start)

    def _read_body(self, body_start: int) -> None:
        """Find the leaves, the starts of HTML and the rendered roles in the text below the front matter."""
        leaf_finder = _LeafFinder(self.text)
        open_tags = _OpenTags(self.text)
        for event in _events(self.text, body_start):
            leaf_finder.read(event, parent_tag=open_tags.innermost())
            if event.tag in ("HtmlBlock", "InlineHtml"):
                self.html_starts.add(self.text.find("<", event.start))
            if event.kind == "Content":
                _assign(self._rendered_roles, event.start, event.end, open_tags.role_of(event))
            else:
                open_tags.follow(event)
        self.leaves += leaf_finder.leaves

    def is_code(self, offset: int) -> bool:
        """Return whether the offset lies where indentation has a meaning: in a code block or the front matter."""
        return self._gate_roles[offset] in ("code", _FRONT_MATTER)

    def is_kept_in(self, after: "Layout", edits: Sequence[Edit]) -> bool:
        """Return whether each character outside the edits keeps its roles in `after`, the edited text."""
        if not (self.is_readable and after.is_readable):
            return False
        if self._has_valid_yaml and not after._has_valid_yaml:
            return False
        start = 0  # of the next stretch that no edit touches
        shift = 0  # how far the edits so far have moved that stretch
        for edit in sorted(edits):
            if not self._keeps_roles(range(start, edit.start), after, shift):
                return False
            start = edit.end
            shift += growth(edit)
        return self._keeps_roles(range(start, len(self.text)), after, shift)

    def _keeps_roles(self, offsets: range, after: "Layout", shift: int) -> bool:
        """Return whether these characters have the same roles in `after`, where each lies `shift` places later."""
        for offset in offsets:
            character = self.text[offset]
            if character.isspace():  # White space may change its roles freely.
                continue
            if self._rendered_roles[offset] != after._rendered_roles[offset + shift]:
                return False
            # Only a letter must keep its gate role. A marker, such as the `>` of a quote, has none on the first line
            # of a block, but takes the block's role on a later line. Digits are exempt too, as `1.` is a marker.
            if character.isalpha() and self._gate_roles[offset] != after._gate_roles[offset + shift]:
                return False
        return True


class _LeafFinder:
    """Is given the parser's events in order, and collects the leaves."""

    def __init__(self, text: str) -> None:
        self.leaves: list[Leaf] = []
        self._text = text
        self._is_in_item_text = False  # whether the last leaf is a list item's text, which may go on

    def read(self, event: _Event, parent_tag: str | None) -> None:
        """Take in one event. `parent_tag` is the innermost tag that was open before the event."""
        if event.tag in _CONTAINERS:
            self._is_in_item_text = False
        elif event.tag in _LEAVES:
            self._is_in_item_text = False
            if event.kind != "End":
                content = self._text[event.start : event.end].rstrip()
                self.leaves.append(Leaf(event.tag, event.start, event.start + len(content)))
        elif parent_tag == "Item" and event.tag != "TaskListMarker":
            # `_OpenTags` leaves out paragraphs, so an item is the parent of its text in a loose list too.
            self._add_item_text(event)

    def _add_item_text(self, event: _Event) -> None:
        """Gather the pieces of an item's text into one leaf.

        The parser reports no paragraph around that text if the list has no blank lines.
        """
        if self._is_in_item_text:
            self.leaves[-1] = self.leaves[-1]._replace(end=event.end)
        else:
            self.leaves.append(Leaf("Paragraph", event.start, event.end))
            self._is_in_item_text = True


class _OpenTags:
    """Knows which tags are open at the parser's current event.

    Paragraphs are left out: one blank line in a list wraps every item in a paragraph, which changes no meaning.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._tags: list[str] = []  # the outermost first
        self._column = 0  # of the current table cell, from 1

    def innermost(self) -> str | None:
        return self._tags[-1] if self._tags else None

    def role_of(self, content: _Event) -> str:
        """Return the rendered role of a piece of content, such as "List Item Text"."""
        return " ".join([*self._tags[-_MAX_TAGS:], content.tag])

    def follow(self, event: _Event) -> None:
        """Open the tag of a start event, or close that of an end event."""
        if event.tag == "Paragraph":
            return
        if event.kind == "End":
            self._tags.pop()
            return
        if event.tag in ("TableHead", "TableRow"):
            self._column = 0
        elif event.tag == "TableCell":
            self._column += 1
        self._tags.append(self._exact_tag(event))

    def _exact_tag(self, event: _Event) -> str:
        """Return the tag with any detail that affects its meaning, as in "TableCell2", "Fence" or "HtmlBlock<div"."""
        if event.tag == "TableCell":
            return f"TableCell{self._column}"
        if event.tag == "CodeBlock" and self._text.startswith(("```", "~~~"), event.start):
            return "Fence"
        if event.tag == "HtmlBlock":
            html = self._text[event.start : event.end].lstrip()
            opening = re.split(r"[\s>]", html, maxsplit=1)[0]  # `<div` of `<div class="a">`
            return f"HtmlBlock{opening}"
        return event.tag


def growth(edit: Edit) -> int:
    """Return how many characters the edit adds to the text."""
    return len(edit.text) - (edit.end - edit.start)


def _events(text: str, body_start: int) -> Iterator[_Event]:
    """Yield the parser's events for the text from `body_start` on."""
    body = text[body_start:]
    offset_of_byte = _offsets_by_byte(body, body_start)
    events: Any = pyromark.events_with_range(body, options=_OPTIONS)
    for event, place in events:
        start, end = offset_of_byte[place["start"]], offset_of_byte[place["end"]]
        name = _name_of(event)
        if name == "Start":
            tag = _name_of(event["Start"])
            if tag == "List" and event["Start"]["List"] is not None:  # The value is the list's first number.
                tag = "NumberedList"
            yield _Event("Start", tag, start, end)
        elif name == "End":
            yield _Event("End", _name_of(event["End"]), start, end)
        else:
            yield _Event("Content", name, start, end)


def _offsets_by_byte(body: str, body_start: int) -> range | dict[int, int]:
    """Return a table from the parser's offsets, which count the body's bytes, to offsets in the whole text."""
    offsets = range(body_start, body_start + len(body) + 1)
    if body.isascii():
        return offsets
    byte_offsets = accumulate((len(character.encode()) for character in body), initial=0)
    return dict(zip(byte_offsets, offsets, strict=True))


def _name_of(value: str | dict[str, Any]) -> str:
    """Return the name of an event or a tag, which the parser gives as `"Rule"` or as `{"Text": "Done"}`."""
    return value if isinstance(value, str) else next(iter(value))


def _assign(roles: list[str], start: int, end: int, role: str) -> None:
    """Give the role to each character in the range. Equal roles share one string, which saves memory."""
    roles[start:end] = [sys.intern(role)] * (end - start)


def _is_yaml(text: str) -> bool:
    try:
        list(YAML(typ="safe", pure=True).parse(text))
    except YAMLError:
        return False
    return True
