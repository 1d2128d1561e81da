"""Finds the rewrites that would make two paths of one statement read the same. Such paths are "twins".

"Change `/Users/sam/shop/a.py` to `a.py`" must not become "Change `a.py` to `a.py`".
"""

import posixpath
import re
from bisect import bisect_left

from plan_gates.gates.leaks.mentions import Mention
from plan_gates.gates.leaks.path_text import WORD


class Twins:
    """Compares the paths of one file. `new_texts` has what each mention would become, in the order of the text."""

    def __init__(self, text: str, new_texts: dict[Mention, str]) -> None:
        self._text = text
        self._new_texts = new_texts
        self._mentions = list(new_texts)

    def has_a_twin(self, mention: Mention, with_a_tilde: str) -> bool:
        """Whether another path of the statement has, or would get, the mention's new text or its `~/…` spelling.

        "Change `/Users/sam/shop/a.py` to `~/shop/a.py`" is about the spelling too, even if the new text is `a.py`.
        """
        spellings = {_normal(self._new_texts[mention]), _normal(with_a_tilde)}
        return self._statement_has_one_of(spellings, mention) or self._another_leak_becomes_one_of(spellings, mention)

    def _statement_has_one_of(self, spellings: set[str], mention: Mention) -> bool:
        start, end = mention.statement
        words = re.findall(WORD, f"{self._text[start : mention.start]} {self._text[mention.end : end]}")
        return any(_normal(word.lstrip("@").rstrip(".!?")) in spellings for word in words)

    def _another_leak_becomes_one_of(self, spellings: set[str], mention: Mention) -> bool:
        """Whether a leak of the same statement, which is written differently, would get one of these spellings."""
        start, end = mention.statement
        first = bisect_left(self._mentions, start, key=lambda each: each.start)
        last = bisect_left(self._mentions, end, key=lambda each: each.start)
        written = self._as_written(mention)
        for other in self._mentions[first:last]:
            if _normal(self._new_texts[other]) in spellings and self._as_written(other) != written:
                return True
        return False

    def _as_written(self, mention: Mention) -> str:
        return _normal(self._text[mention.start : mention.end])


def _normal(path: str) -> str:
    """Return the path in a normal form, for comparing."""
    return posixpath.normpath(path.replace("\\", "/"))
