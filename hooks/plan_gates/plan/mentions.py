"""Where a plan has a word, and in what."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from plan_gates.core.source import Source
from plan_gates.documents.markdown import Block

_WORD = r"[A-Za-z0-9_]+(?:-[A-Za-z0-9_]+)*+"
_MAX_SEARCHES = 200


def is_withdrawn(block: Block, offset: int) -> bool:
    """Whether the offset is struck out, or in a comment or a tag."""
    after = bisect_right(block.spans, offset, key=lambda span: span.start)
    around = block.spans[max(after - 20, 0) : after]  # struck text may hold code spans of its own
    return any(span.kind in ("struck", "html") and offset < span.end for span in around)


class Mentions:
    """Searches for the first few names, and then indexes the text's words, so that the work stays linear."""

    def __init__(self, source: Source) -> None:
        self._text = source.text
        self._searches = 0

    def of(self, name: str) -> Iterator[int]:
        """Each offset at which the name stands whole. It may have several words, as `test:e2e` has."""
        words = list(re.finditer(_WORD, name))
        offsets = [self._offsets_of(word[0]) for word in words]
        word, found = min(zip(words, offsets, strict=True), key=lambda each: len(each[1]))
        starts = (offset - word.start() for offset in found)
        return (start for start in starts if start >= 0 and self._text.startswith(name, start))

    def _offsets_of(self, word: str) -> list[int]:
        self._searches += 1
        if self._searches > _MAX_SEARCHES or self._text.count(word) > _MAX_SEARCHES:
            return self._index.get(word, [])
        offsets, start = [], -1
        while (start := self._text.find(word, start + 1)) >= 0:
            before, after = self._text[max(start - 2, 0) : start], self._text[start + len(word) : start + len(word) + 2]
            if not re.search(r"(?a)\w-?\Z", before) and not re.match(r"(?a)-?\w", after):
                offsets.append(start)
        return offsets

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        offsets: dict[str, list[int]] = {}
        for word in re.finditer(_WORD, self._text):
            offsets.setdefault(word[0], []).append(word.start())
        return offsets
