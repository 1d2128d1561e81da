"""A file's text, with positions."""

import codecs
import os
import re
import stat
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeVar, cast

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Edit

T = TypeVar("T")
MAX_BYTES = 10 * 1024 * 1024
MAX_DEPTH = 100  # of nested lists, quotes or JSON values; a deeper file is refused
_NULS_OF_A_WIDER_ENCODING = r"""(?sx)
    (?:\0.?){4}   # four NULs close together, as in "P\0l\0a\0n\0"
    | \0\n?\Z     # a NUL at the end, as in "計画\n\0"
    | \A.?\0      # a NUL at the start, as in "\0#"
"""
_LINE_END = r"\r\n|\r|\n"
# Matches "one\n" and then "two" in "one\ntwo".
_LINE = r"[^\n]*\n|[^\n]+"


class Source:
    """A file's text. `saved_text` has the file's own line ends, and `text` has LF. Every offset counts in `text`.

    Neither has the byte order mark.
    """

    def __init__(self, name: str, saved_text: str, has_bom: bool = False) -> None:
        self.name = name
        self.saved_text = saved_text
        self.has_bom = has_bom
        self.text = saved_text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in saved_text else saved_text
        self._parsed: dict[Any, Any] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the text without its parses, for another process."""
        return Source, (self.name, self.saved_text, self.has_bom)

    def parsed(self, parser: "Callable[[Source], T]") -> T:
        """Return what the parser makes of this source. Each parser runs once, for all the gates of a run."""
        if parser not in self._parsed:
            self._parsed[parser] = parser(self)
        return cast("T", self._parsed[parser])

    def forget_parses(self) -> None:
        """Drop the parses, and call `forget()` on each that has that method, for it to drop what it holds.

        The parses point back at this source, so otherwise only the garbage collector could free them.
        """
        for parse in self._parsed.values():
            if forget := getattr(parse, "forget", None):
                forget()
        self._parsed.clear()

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line_span(self, line: int) -> tuple[int, int]:
        """The offsets of a line, less its line end."""
        return self._line_starts[line - 1], self._line_starts[line] - 1

    def edited(self, edits: Iterable[Edit]) -> "Source":
        """Return a copy with the edits made and every other byte kept. Of two edits that overlap, the first wins."""
        line_ends = re.findall(_LINE_END, self.saved_text) or ["\n"]
        # Each CRLF is one character in `text` and two in `saved_text`, so an offset moves by the CRLFs above its line.
        crlfs_above = [0, *accumulate(len(line_end) - 1 for line_end in line_ends)]
        pieces = []
        copied_to = 0  # This and `start` are offsets in `saved_text`. Those of an edit are in `text`.
        for edit in sorted(set(edits)):
            first_line = self._line_index(edit.start)
            start = edit.start + crlfs_above[first_line]
            if start < copied_to:
                continue
            # New lines end as the edited line does. The last line has no end, and follows the one above.
            line_end = line_ends[min(first_line, len(line_ends) - 1)]
            pieces.append(self.saved_text[copied_to:start])
            pieces.append(edit.text.replace("\n", line_end))
            copied_to = edit.end + crlfs_above[self._line_index(edit.end)]
        pieces.append(self.saved_text[copied_to:])
        return Source(self.name, "".join(pieces), self.has_bom)

    def _line_index(self, offset: int) -> int:
        """Return the offset's line, counted from 0."""
        line, _ = self.position(offset)
        return line - 1

    def rewritten(self, text: str) -> "Source":
        """Return a copy with this text, in which the lines that stay keep their own line ends."""
        from difflib import SequenceMatcher

        old_lines = re.findall(_LINE, self.text)
        new_lines = re.findall(_LINE, text)
        line_starts = [0, *accumulate(map(len, old_lines))]
        edits = []
        for step, old_from, old_to, new_from, new_to in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
            if step != "equal":
                replacement = "".join(new_lines[new_from:new_to])
                edits.append(Edit(line_starts[old_from], line_starts[old_to], replacement))
        return self.edited(edits)

    def to_bytes(self) -> bytes:
        return self.saved_text.encode("utf-8-sig" if self.has_bom else "utf-8")


def read_source(path: str, name: str) -> Source:
    """Read the file at `path`, which findings call `name`. Raises Unreadable."""
    return decode_source(read_bytes(path, name), name)


def read_bytes(path: str, name: str) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(name, "it is not a regular file", "Name a text file.")
        _refuse_a_large_file(status.st_size, name)
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except FileNotFoundError as error:
        raise Unreadable(name, "the file does not exist", "Check the name and the working directory.") from error
    except OSError as error:
        cause = f"it cannot be opened ({error.strerror})"
        raise Unreadable(name, cause, "Check its name and its permissions.") from error


def _refuse_a_large_file(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise Unreadable(name, "it is over 10 MiB", "Split it, or list it under `plans.exclude`.")


def decode_source(data: bytes, name: str) -> Source:
    """Turn a file's bytes into a Source. Raises Unreadable if they are too many, or are not UTF-8 text."""
    _refuse_a_large_file(len(data), name)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        before = Source(name, error.object[: error.start].decode())
        cause = f"it is not UTF-8 (byte 0x{error.object[error.start]:02x})"
        raise Unreadable(name, cause, "Save it as UTF-8.", *before.position(len(before.text))) from error
    source = Source(name, text, data.startswith(codecs.BOM_UTF8))
    # UTF-16 without a mark decodes, and would hide everything in it. A code sample may well hold one stray NUL.
    if "\0" in text and re.search(_NULS_OF_A_WIDER_ENCODING, text):
        cause = "it is not UTF-8 text (it holds NUL bytes, as UTF-16 and binary files do)"
        raise Unreadable(name, cause, "Save it as UTF-8.", *source.position(source.text.index("\0")))
    return source
