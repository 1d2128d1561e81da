"""Follows the XML-like elements of a plan, such as `<task>...</task>`, line by line.

An element's *margin* is the indentation of the first line of content after a tag. That much of each later line's
indentation is only layout, and the rest is Markdown's own.
"""

import re

# Matches `<task id="1">`, `</task>` and `<img src="a.png" />`.
TAG = r"<(?P<slash>/?)(?P<name>[A-Za-z][\w-]*)(?:\s[^<>\n]*)?>"
# Matches `</task>`.
_CLOSING_TAG = r"</(?P<name>[A-Za-z][\w-]*)>"
_VOID_TAGS = frozenset({"br", "hr", "img", "input", "meta", "link", "source"})  # HTML never closes these.
# How many open elements are searched for the one that a closing tag ends, so that the work stays in proportion.
_INNERMOST_ELEMENTS = 20


class Elements:
    """Knows which of a document's elements are open, and the margin of the current one."""

    def __init__(self, text: str) -> None:
        self.open_names: list[str] = []  # the outermost first
        self._ever_closed = set(re.findall(_CLOSING_TAG, text))
        self._margin = 0
        self._next_line_sets_margin = False

    def is_markup(self, tag: re.Match[str]) -> bool:
        """Whether the tag is a real one, and no placeholder such as `<name>`, which nothing closes."""
        name = tag["name"]
        return name in self._ever_closed or name.lower() in _VOID_TAGS or tag.group().endswith("/>")

    def is_open(self, name: str) -> bool:
        return name in self.open_names[-_INNERMOST_ELEMENTS:]

    def follow(self, tag: re.Match[str]) -> None:
        """Open or close the tag's element, and start a new margin."""
        name = tag["name"]
        if tag["slash"]:
            self._close(name)
        elif name in self._ever_closed and not tag.group().endswith("/>"):
            self.open_names.append(name)
        self._margin = 0
        self._next_line_sets_margin = bool(self.open_names)  # Outside all elements there is no margin.

    def _close(self, name: str) -> None:
        """Close the element, and any that were left open inside it."""
        if not self.is_open(name):
            return
        while self.open_names[-1] != name:
            self.open_names.pop()
        self.open_names.pop()

    def follow_content(self, indent: int) -> None:
        """Take in a line of content that has this much indentation."""
        if self._next_line_sets_margin:
            self._margin = indent
            self._next_line_sets_margin = False

    def margin_within(self, indent: int) -> int:
        """Return how much of a line's indentation is margin."""
        return min(indent, self._margin)
