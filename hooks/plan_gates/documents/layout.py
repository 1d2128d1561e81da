"""Tells whether a change to a Markdown plan leaves the rest of it parsing as before.

No list of harmful changes is ever complete, so this parses both texts and compares them character by character.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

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
    """This is a block that holds no other block, such as a paragraph or a whole table."""

    kind: str
    start: int
    end: int


class Layout:
    """This holds each character's role, for a CommonMark renderer and for the gates, which also read inside tags."""

    def __init__(self, source: Source) -> None:
        self.text = source.text
        self.leaves: list[Leaf] = []
        self.html_starts: set[int] = set()
        self._roles = [""] * len(self.text)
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
            start, end = document.front_matter
            body_start = end + len("---")
            self.leaves.append(Leaf(_FRONT_MATTER, 0, body_start))
            _assign(self._gate_roles, 0, body_start, _FRONT_MATTER)
            self._has_valid_yaml = _is_yaml(self.text[start:end])
        self._read_body(body_start)

    def is_code(self, offset: int) -> bool:
        """Return whether the offset lies where indentation has a meaning: in a code block or the front matter."""
        return self._gate_roles[offset] in ("code", _FRONT_MATTER)

    def is_kept_in(self, after: "Layout", edits: Sequence[Edit]) -> bool:
        """Return whether each character outside the edits has the same role in `after`, the edited text."""
        if not (self.is_readable and after.is_readable):
            return False
        if self._has_valid_yaml and not after._has_valid_yaml:
            return False
        start = shift = 0
        for edit in [*sorted(edits), Edit(len(self.text), len(self.text), "")]:
            if not all(self._has_same_role(offset, after, offset + shift) for offset in range(start, edit.start)):
                return False
            start, shift = edit.end, shift + growth(edit)
        return True

    def _has_same_role(self, offset: int, after: "Layout", moved: int) -> bool:
        if self._roles[offset] != after._roles[moved]:
            return self.text[offset].isspace()
        # A gate's block also spans the markers between its lines, so only its letters count.
        return self._gate_roles[offset] == after._gate_roles[moved] or not self.text[offset].isalpha()

    def _read_body(self, body_start: int) -> None:
        open_tags: list[str] = []
        column = 0
        is_in_bare_text = False  # The text of an item in a tight list has no paragraph around it.
        for kind, tag, start, end in _events(self.text, body_start):
            if tag in _CONTAINERS or tag in _LEAVES:
                is_in_bare_text = False
                if tag in _LEAVES and kind != "End":
                    self.leaves.append(Leaf(tag, start, start + len(self.text[start:end].rstrip())))
            elif open_tags[-1:] == ["Item"] and tag != "TaskListMarker":
                first = self.leaves.pop().start if is_in_bare_text else start
                self.leaves.append(Leaf("Paragraph", first, end))
                is_in_bare_text = True
            if tag in ("HtmlBlock", "InlineHtml"):
                self.html_starts.add(self.text.find("<", start))
            if tag == "Paragraph":
                continue  # A blank line anywhere in a list wraps every item in one, which changes no meaning.
            if kind == "Start":
                column = 0 if tag in ("TableHead", "TableRow") else column + (tag == "TableCell")
                # Text that moves to another column, or to another kind of code or HTML, has changed its role.
                if tag == "TableCell":
                    tag += str(column)
                elif tag == "CodeBlock" and self.text.startswith(("```", "~~~"), start):
                    tag = "Fence"
                elif tag == "HtmlBlock":
                    tag += re.split(r"[\s>]", self.text[start:end].lstrip(), maxsplit=1)[0]
                open_tags.append(tag)
            elif kind == "End":
                open_tags.pop()
            else:
                _assign(self._roles, start, end, " ".join([*open_tags[-_MAX_TAGS:], tag]))


def growth(edit: Edit) -> int:
    """Return how many characters the edit adds to the text."""
    return len(edit.text) - (edit.end - edit.start)


def _events(text: str, start: int) -> Iterator[tuple[str, str, int, int]]:
    """Yield the parser's events from `start` on: Start, End or Content, then the tag and its range in characters."""
    body = text[start:]
    byte_offsets = accumulate((len(character.encode()) for character in body), initial=0)
    offsets = range(start, len(text) + 1)
    offset_of = offsets if body.isascii() else dict(zip(byte_offsets, offsets, strict=True))
    events: Any = pyromark.events_with_range(body, options=_OPTIONS)
    for event, place in events:
        name = _name_of(event)
        kind, tag = (name, _name_of(event[name])) if name in ("Start", "End") else ("Content", name)
        if kind == "Start" and tag == "List" and event[name][tag] is not None:
            tag = "NumberedList"
        yield kind, tag, offset_of[place["start"]], offset_of[place["end"]]


def _name_of(value: str | dict[str, Any]) -> str:
    return value if isinstance(value, str) else next(iter(value))


def _assign(roles: list[str], start: int, end: int, role: str) -> None:
    roles[start:end] = [sys.intern(role)] * (end - start)


def _is_yaml(text: str) -> bool:
    try:
        list(YAML(typ="safe", pure=True).parse(text))
    except YAMLError:
        return False
    return True
