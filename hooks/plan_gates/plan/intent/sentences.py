"""The words around a path, with other paths and code taken out."""

import re
from collections.abc import Sequence
from functools import lru_cache

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.intent.grammar import THING

_REACH = 400  # characters of context on either side
_FILLER = "\x01"
_RUN_OF_FILLERS = re.compile(f"{_FILLER}{_FILLER}*")  # this spelling lets the search skip to the first
_SENTENCE_END = re.compile(r"[.!?](?<!e\.g.)(?<!i\.e.)(?<!etc.)(?<!vs.)(?<!\d.)[*_]*\s|。|\n(?=[ \t]*(?:[A-Z@]|\*\*))")


class Sentences:
    def __init__(self, text: str, claims: Sequence[PathClaim]) -> None:
        self._text = text
        self._by_block: dict[Block, list[PathClaim]] = {}
        for claim in claims:
            self._by_block.setdefault(claim.block, []).append(claim)
        self._masked: dict[Block, str] = {}
        self._around = lru_cache(maxsize=1024)(self._read_around)

    def start_of(self, block: Block) -> str:
        return _plain(self._mask(block)[:_REACH])

    def prose_of(self, block: Block) -> str:
        return _plain(self._mask(block)[: 10 * _REACH])

    def last_of(self, block: Block) -> str:
        return _plain(_SENTENCE_END.split(self._mask(block)[-_REACH:].rstrip(" .*"))[-1])

    def around(self, claim: PathClaim) -> tuple[str, str]:
        """The words before and after the path, in lower case."""
        return ("", "") if claim.block.kind == "code" else self._around(claim.block, claim.outer)

    def _read_around(self, block: Block, outer: tuple[int, int]) -> tuple[str, str]:
        masked, start, end = self._mask(block), outer[0] - block.start, outer[1] - block.start
        before = _SENTENCE_END.split(masked[max(start - _REACH, 0) : start] + "a")[-1][:-1]
        if start > _REACH and before.count(_FILLER) > _REACH // 2:  # a long list: its verb is at the very start
            before = f"{masked[: masked.find(_FILLER)][-_REACH:]}{before[before.find(_FILLER) :]}"
        after = _SENTENCE_END.split(masked[end : end + _REACH], maxsplit=1)[0]
        return _plain(before), _plain(after)

    def _mask(self, block: Block) -> str:
        """The block with its code and paths blanked, so that the words in them are not taken for cues."""
        if block not in self._masked:
            ranges = {span[1:] for span in block.spans} | {each.outer for each in self._by_block.get(block, ())}
            pieces, done = [], block.start
            for start, end in sorted(ranges):
                if end > done:
                    start = max(start, done)
                    filler = " " if self._text.startswith("<", start) else _FILLER
                    pieces += [self._text[done:start], filler * (end - start)]
                    done = end
            self._masked[block] = "".join(pieces) + self._text[done : block.end]
        return self._masked[block]


def _plain(masked: str) -> str:
    return _RUN_OF_FILLERS.sub(THING, masked).replace("\n", " ").replace("*", "").lower()
