"""Finds the *leaves* of a Markdown text: the blocks that hold no other block."""

from collections.abc import Iterable
from typing import NamedTuple

from plan_gates.documents.events import Event

_CONTAINERS = ("List", "NumberedList", "Item", "BlockQuote")
_LEAVES = ("Paragraph", "Heading", "CodeBlock", "HtmlBlock", "Table", "Rule")


class Leaf(NamedTuple):
    """A block that holds no other block, such as a paragraph or a whole table."""

    kind: str
    start: int
    end: int


def leaves_in(text: str, events: Iterable[Event]) -> list[Leaf]:
    """Return the leaves, in order.

    The parser reports no paragraph in the items of a list without blank lines, so the text of every item is gathered
    into a "Paragraph" here. In a list with blank lines, such text is therefore listed twice.
    """
    leaves: list[Leaf] = []
    open_tags: list[str] = []  # other than paragraphs; the innermost last
    is_in_item_text = False  # whether the last leaf is an item's text, which may go on
    for event in events:
        is_directly_in_item = open_tags[-1:] == ["Item"]
        if event.tag in _CONTAINERS:
            is_in_item_text = False
        elif event.tag in _LEAVES:
            is_in_item_text = False
            if event.kind != "End":
                content = text[event.start : event.end].rstrip()
                leaves.append(Leaf(event.tag, event.start, event.start + len(content)))
        elif is_directly_in_item and event.tag != "TaskListMarker":
            start = leaves.pop().start if is_in_item_text else event.start
            leaves.append(Leaf("Paragraph", start, event.end))
            is_in_item_text = True
        _open_or_close(open_tags, event)
    return leaves


def _open_or_close(open_tags: list[str], event: Event) -> None:
    if event.tag == "Paragraph":
        return
    if event.kind == "Start":
        open_tags.append(event.tag)
    elif event.kind == "End":
        open_tags.pop()
