"""Finds the files that mention what moves, at a cost that does not grow with the number of moves."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from plan_gates.core.locations import is_markdown, nfc
from plan_gates.facts.needles import words_in
from plan_gates.status.close.links import decoded

_NO_WORD = b""  # stands for a name without an ASCII letter or digit, which any text may hold


def without_extension(name: str) -> str:
    """Return `docs/plans/tax` for `docs/plans/tax.md`, as a site's menu may name it. A folder's name stays whole."""
    return posixpath.splitext(name)[0] if is_markdown(name) else name


class StemFinder:
    """Looks for many names at once, by their *stems*: `tax` is the stem of `docs/plans/tax.md`."""

    def __init__(self, names: Iterable[str]) -> None:
        self._stems_by_word: defaultdict[bytes, set[str]] = defaultdict(set)
        for name in names:
            stem = nfc(posixpath.basename(without_extension(name)))
            longest_word = max(_words(stem), key=len, default=_NO_WORD)
            self._stems_by_word[longest_word].add(stem)

    def stems_in(self, text: str) -> list[str]:
        """Return the stems that the text holds, plainly or with a link's escapes."""
        plain = decoded(text)
        words = filter(self._stems_by_word.__contains__, {_NO_WORD, *_words(plain)})
        return [stem for word in words for stem in self._stems_by_word[word] if stem in plain]


def _words(text: str) -> list[bytes]:
    return words_in(text.encode(errors="replace"))
