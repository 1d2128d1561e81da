"""Checks the line, symbol or heading that a plan cites in a file."""

import re
from functools import cached_property, lru_cache

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_markdown
from plan_gates.core.source import MAX_BYTES, Source, decode_source
from plan_gates.core.text import counted
from plan_gates.documents.markdown import Markdown
from plan_gates.repo.snapshot import Snapshot


class _Cited:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.lines = source.text.count("\n") + (source.text[-1:] not in "\n")

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self._source.text))

    def has_word(self, word: str) -> bool:
        """A word with `*` in it, as in `test_cart_*`, stands for any that starts in the same way."""
        start, star, _ = word.partition("*")
        return any(each.startswith(start) for each in self.words) if star else word in self.words

    @cached_property
    def anchors(self) -> set[str]:
        """Return the anchors that GitHub makes from the headings, and those that the author set."""
        document = Markdown(self._source)
        anchors = set(re.findall(r"""(?:\{#|\b(?:id|name)=["'])([\w.:-]+)""", self._source.text.lower()))
        for heading in document.headings:
            title = re.sub(r"\]\([^()]*\)|<[^<>]*>|\s\{#[^{}]*\}", "", document.text_of(heading)[:1000].lower())
            anchors.add(re.sub(r"[^\w -]", "", title).replace(" ", "-"))
        return anchors


class Citations:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._cited = lru_cache(maxsize=32)(self._read)

    def _read(self, path: str) -> _Cited | None:
        data = self._snapshot.read(path, MAX_BYTES)
        try:
            return None if data is None or len(data) == MAX_BYTES else _Cited(decode_source(data, path))
        except Unreadable:
            return None

    def what_is_lacking(self, path: str, suffix: str) -> str | None:
        """The end of a sentence that starts with the file's name; None if all is well, or if it is not text."""
        file = self._cited(path)
        if file is None:
            return None
        if lines := re.match(r"(?::L?|#L)(\d{1,9})(?:[-–]L?(\d{1,9}))?", suffix):
            first, last = map(int, lines.groups("0"))
            # Editors show an empty line after the last line end, and ranges often take it in.
            is_there = first <= file.lines and last <= file.lines + 1
            return None if is_there else f"has {counted(file.lines, 'line')}, so no line {max(first, last)}"
        if symbol := re.match(r"::([\w.:*]+)", suffix):
            lacking = [word for word in re.findall(r"\w[\w*]*", symbol[1]) if not file.has_word(word)]
            return f"has no `{lacking[0]}`" if lacking else None
        if suffix.startswith("#") and len(suffix) > 1 and is_markdown(path):
            anchor = suffix[1:].lower()
            try:
                found = not {anchor, re.sub(r"-\d+$", "", anchor)}.isdisjoint(file.anchors) or anchor == "top"
            except Unreadable:
                return None
            return None if found else f"has no heading `{suffix}`"
        return None
