"""A Markdown text as a CommonMark renderer sees it: a series of events.

`# Cart` gives three: the start of a "Heading", the content "Text", and the end of the "Heading".
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any, Literal, NamedTuple

import pyromark

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_STRIKETHROUGH


class Event(NamedTuple):
    """One thing that the parser reports, with its range in characters."""

    kind: Literal["Start", "End", "Content"]
    tag: str  # such as "Heading" for a start or an end, and "Text" or "Code" for content
    start: int
    end: int


def events_of(text: str, body_start: int) -> Iterator[Event]:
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
            yield Event("Start", tag, start, end)
        elif name == "End":
            yield Event("End", _name_of(event["End"]), start, end)
        else:
            yield Event("Content", name, start, end)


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
