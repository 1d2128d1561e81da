"""Tells whether a change to a Markdown plan leaves the rest of it parsing as before.

No list of harmful changes is ever complete, so this parses both texts and compares them character by character.
What it compares is each character's *role*: the tags around the character. In `- **Done**`, the role of the `D` is
"List Item Strong Text".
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
    """How a text parses: its leaves, where its HTML starts, and the role of each character.

    The text is read twice, since the gates read Markdown inside XML-like tags, where a renderer sees only HTML.
    """

    def __init__(self, source: Source) -> None:
        self.text = source.text
        self.leaves: list[Leaf] = []
        self.html_starts: set[int] = set()
        self._rendered_roles = [""] * len(self.text)  # as a CommonMark renderer sees each character
        self._gate_roles = [""] * len(self.text)  # the kind of block in which the gates see each character
        self._has_valid_yaml = False
        document = readable_markdown(source)
        self.is_readable = document is not None
        if document is None:
            return
        for block in document.blocks:
            _assign(self._gate_roles, block.start, block.end, block.kind)
        body_start = 0
        if document.front_matter:
            start, end = document.front_matter
            body_start = end + len("---")
            self.leaves.append(Leaf(_FRONT_MATTER, 0, body_start))
            _assign(self._gate_roles, 0, body_start, _FRONT_MATTER)
            self._has_valid_yaml = _is_yaml(self.text[start:end])
        body = _BodyReader(self.text, self._rendered_roles)
        for event in _events(self.text, body_start):
            body.read(event)
        self.leaves += body.leaves
        self.html_starts = body.html_starts

    def is_code(self, offset: int) -> bool:
        """Return whether the offset lies where indentation has a meaning: in a code block or the front matter."""
        return self._gate_roles[offset] in ("code", _FRONT_MATTER)

    def is_kept_in(self, after: "Layout", edits: Sequence[Edit]) -> bool:
        """Return whether each character outside the edits has the same role in `after`, the edited text."""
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
        return all(self._has_same_role(offset, after, offset + shift) for offset in offsets)

    def _has_same_role(self, offset: int, after: "Layout", moved: int) -> bool:
        """Return whether the character at `offset` has the same role in `after`, where it lies at `moved`."""
        character = self.text[offset]
        if self._rendered_roles[offset] != after._rendered_roles[moved]:
            return character.isspace()  # White space may change its role freely.
        if not character.isalpha():  # A gate's block also spans the markers between its lines, so only letters count.
            return True
        return self._gate_roles[offset] == after._gate_roles[moved]


class _BodyReader:
    """Follows the parser's events. It collects the leaves and the starts of HTML, and fills in `roles`."""

    def __init__(self, text: str, roles: list[str]) -> None:
        self.leaves: list[Leaf] = []
        self.html_starts: set[int] = set()
        self._text = text
        self._roles = roles
        self._open_tags: list[str] = []
        self._column = 0  # of the current table cell, from 1
        self._is_in_item_text = False

    def read(self, event: _Event) -> None:
        self._note_leaf(event)
        if event.tag in ("HtmlBlock", "InlineHtml"):
            self.html_starts.add(self._text.find("<", event.start))
        # A blank line anywhere in a list wraps every item in a paragraph, which changes no meaning.
        if event.tag != "Paragraph":
            self._note_role(event)

    def _note_leaf(self, event: _Event) -> None:
        is_directly_in_item = self._open_tags[-1:] == ["Item"]
        if event.tag in _CONTAINERS:
            self._is_in_item_text = False
        elif event.tag in _LEAVES:
            self._is_in_item_text = False
            if event.kind != "End":
                content = self._text[event.start : event.end].rstrip()
                self.leaves.append(Leaf(event.tag, event.start, event.start + len(content)))
        elif is_directly_in_item and event.tag != "TaskListMarker":
            self._add_item_text(event)

    def _add_item_text(self, event: _Event) -> None:
        """Gather the pieces of an item's text into one leaf. In a tight list, the parser reports no paragraph."""
        if self._is_in_item_text:
            self.leaves[-1] = self.leaves[-1]._replace(end=event.end)
        else:
            self.leaves.append(Leaf("Paragraph", event.start, event.end))
            self._is_in_item_text = True

    def _note_role(self, event: _Event) -> None:
        if event.kind == "Start":
            if event.tag in ("TableHead", "TableRow"):
                self._column = 0
            elif event.tag == "TableCell":
                self._column += 1
            self._open_tags.append(self._exact_tag(event))
        elif event.kind == "End":
            self._open_tags.pop()
        else:
            role = " ".join([*self._open_tags[-_MAX_TAGS:], event.tag])
            _assign(self._roles, event.start, event.end, role)

    def _exact_tag(self, event: _Event) -> str:
        """Return the tag with enough detail that text in another column, or other code or HTML, has another role."""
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
    roles[start:end] = [sys.intern(role)] * (end - start)


def _is_yaml(text: str) -> bool:
    try:
        list(YAML(typ="safe", pure=True).parse(text))
    except YAMLError:
        return False
    return True
