"""Where a plan has a word, and in what."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from plan_gates.core.source import Source
from plan_gates.documents.markdown import Block

_WORD = r"[A-Za-z0-9_]+(?:-[A-Za-z0-9_]+)*+"


def is_withdrawn(block: Block, offset: int) -> bool:
    """Whether the offset is struck out, or in a comment or a tag."""
    after = bisect_right(block.spans, offset, key=lambda span: span.start)
    around = block.spans[max(after - 20, 0) : after]  # struck text may hold code spans of its own
    return any(span.kind in ("struck", "html") and offset < span.end for span in around)


class Mentions:
    """An index of the text's words, so that the work does not grow with the number of names asked for."""

    def __init__(self, source: Source) -> None:
        self._text = source.text
        self._offsets: dict[str, list[int]] = {}
        for word in re.finditer(_WORD, source.text):
            self._offsets.setdefault(word[0], []).append(word.start())

    def of(self, name: str) -> Iterator[int]:
        """Each offset at which the name stands whole. It may have several words, as `test:e2e` has."""
        rarest = min(re.finditer(_WORD, name), key=lambda word: len(self._offsets.get(word[0], ())))
        starts = (offset - rarest.start() for offset in self._offsets.get(rarest[0], ()))
        return (start for start in starts if start >= 0 and self._text.startswith(name, start))
