"""Finds where a review's comment can stand in the plan."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from plan_gates.core.findings import Edit
from plan_gates.documents.markdown import Block
from plan_gates.documents.source import Source
from plan_gates.review.plain_text import one_line
from plan_gates.review.subject import blocks_of


class CommentPlaces:
    """A comment goes after the block that it is about, where it breaks no code, table or heading."""

    def __init__(self, source: Source, is_html: bool) -> None:
        self._text = source.text
        self._is_html = is_html
        self._comments: dict[tuple[int, str], list[str]] = {}
        self._blocks = [] if is_html else blocks_of(source)

    def add(self, start: int | None, end: int | None, text: str) -> None:
        # Nothing in it may end the comment, split a table's cell, or silence a gate.
        safe = one_line(text).replace("<!--", "<! --").replace("|", "¦")
        comment = "<!-- " + re.sub(r"(--!?)>", r"\1 >", safe) + " -->"
        self._comments.setdefault(self._place(start, end), []).append(comment)

    def _place(self, start: int | None, end: int | None) -> tuple[int, str]:
        """The offset, and what goes before each comment there."""
        last = max(end - 1, start) if end is not None and start is not None else -1
        if self._is_html and last >= 0 and (following_tag := self._text.find("<", last)) >= 0:
            return following_tag, ""
        found = bisect_right(self._blocks, last, key=lambda block: block.start)
        block = self._blocks[found - 1] if found else None
        if block is None or (block.kind == "code" and not block.fence) or self._is_past(block, last):
            return len(self._text), "\n"
        if block.kind in ("text", "cell"):
            return block.end, " "
        opening, closing = block.fence or (block.start, block.end)
        margin = re.match(r"[ \t>]*", self._text[self._text.rfind("\n", 0, opening) + 1 : opening])
        line_end = self._text.find("\n", closing - 1)
        return len(self._text) if line_end < 0 else line_end, f"\n{margin[0] if margin else ''}"

    def _is_past(self, block: Block, offset: int) -> bool:
        """Marks that close a block on its last line, such as a table's bar, still belong to it."""
        return self._text.find("\n", block.fence[1] if block.fence else block.end, offset) >= 0

    def insertions(self, edits: list[Edit]) -> Iterator[Edit]:
        for (offset, gap), comments in self._comments.items():
            before = bisect_right(edits, Edit(offset, offset, ""))
            offset = max(offset, edits[before - 1].end) if before else offset  # never inside a replaced passage
            text = "".join(gap + comment for comment in dict.fromkeys(comments))
            yield Edit(offset, offset, text + "\n" * (offset == len(self._text) and gap == "\n"))
