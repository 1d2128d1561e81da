"""Tells whether a change to a Markdown plan leaves the rest of it parsing as before.

No list of harmful changes is ever complete, so this parses both texts and compares them character by character.
The gates read Markdown inside XML-like tags, where a renderer sees only HTML, so each character has two *roles*.
For the `D` of `- **Done**`:

    its rendered role  "List Item Strong Text": the tags around it, as a CommonMark renderer sees them
    its gate role      "text": the kind of block in which the gates see it
"""

import re
import sys
from collections.abc import Sequence

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.documents.events import Event, events_of
from plan_gates.documents.leaves import Leaf, leaves_in
from plan_gates.documents.markdown import readable_markdown

_FRONT_MATTER = "FrontMatter"
_MAX_TAGS = 50  # Emphasis can nest without end, and each role names the tags around it.


class Layout:
    """How a text parses. `is_kept_in` compares the roles of two layouts.

    Two more results of the parse are kept for the review, which writes HTML comments into a plan. `leaves` has the
    blocks, such as paragraphs, between which a comment can go. `html_starts` has the offset of each `<` that opens
    HTML, and so shows whether a comment came out as one.
    """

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
        events = list(events_of(self.text, body_start))
        self.leaves += leaves_in(self.text, events)
        open_tags = _OpenTags(self.text)
        for event in events:
            if event.tag in ("HtmlBlock", "InlineHtml"):
                self.html_starts.add(self.text.find("<", event.start))
            if event.kind == "Content":
                _assign(self._rendered_roles, event.start, event.end, open_tags.role_of(event))
            else:
                open_tags.follow(event)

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
            # Only letters are compared, as a marker's gate role depends on its line. In "> a\n> b", the block runs
            # from `a` to `b`, so it takes in the second `>` and not the first. Digits can be markers too, as in `1.`.
            if character.isalpha() and self._gate_roles[offset] != after._gate_roles[offset + shift]:
                return False
        return True


class _OpenTags:
    """Knows which tags are open at the parser's current event.

    Paragraphs are left out: one blank line in a list wraps every item in a paragraph, which changes no meaning.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._tags: list[str] = []  # the outermost first
        self._column = 0  # of the current table cell, from 1

    def role_of(self, content: Event) -> str:
        """Return the rendered role of a piece of content, such as "List Item Text"."""
        return " ".join([*self._tags[-_MAX_TAGS:], content.tag])

    def follow(self, event: Event) -> None:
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

    def _exact_tag(self, event: Event) -> str:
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


def _assign(roles: list[str], start: int, end: int, role: str) -> None:
    """Give the role to each character in the range. Equal roles share one string, which saves memory."""
    roles[start:end] = [sys.intern(role)] * (end - start)


def _is_yaml(text: str) -> bool:
    try:
        list(YAML(typ="safe", pure=True).parse(text))
    except YAMLError:
        return False
    return True
