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
MAX_DEPTH = 100
_NULS_OF_A_WIDER_ENCODING = r"(?s)(?:\0.?){4}|\0\n?\Z|\A.?\0"
_LINE_END = r"\r\n|\r|\n"


class Source:
    """`text` has LF line ends and no byte order mark; every offset counts its characters."""

    def __init__(self, name: str, saved_text: str, has_bom: bool = False) -> None:
        self.name = name
        self.saved_text = saved_text
        self.has_bom = has_bom
        self.text = saved_text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in saved_text else saved_text
        self._parsed: dict[Any, Any] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets the text without its parses."""
        return Source, (self.name, self.saved_text, self.has_bom)

    def parsed(self, parser: "Callable[[Source], T]") -> T:
        """What the parser makes of it, once for all the gates of a run."""
        if parser not in self._parsed:
            self._parsed[parser] = parser(self)
        return cast("T", self._parsed[parser])

    def forget_parses(self) -> None:
        """They point back at this, so only the garbage collector could otherwise free them."""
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
        """A copy with the edits made and every other byte kept. Of two edits that overlap, the first wins."""
        line_ends = re.findall(_LINE_END, self.saved_text) or ["\n"]
        extra = [0, *accumulate(len(end) - 1 for end in line_ends)]
        pieces, done = [], 0
        for edit in sorted(set(edits)):
            first, last = self.position(edit.start)[0] - 1, self.position(edit.end)[0] - 1
            start, end = edit.start + extra[first], edit.end + extra[last]
            if start >= done:
                line_end = line_ends[min(first, len(line_ends) - 1)]
                pieces += [self.saved_text[done:start], edit.text.replace("\n", line_end)]
                done = end
        return Source(self.name, "".join(pieces) + self.saved_text[done:], self.has_bom)

    def rewritten(self, text: str) -> "Source":
        """A copy with this text, in which the lines that stay keep their own line ends."""
        from difflib import SequenceMatcher

        old, new = (re.findall(r"[^\n]*\n|[^\n]+", each) for each in (self.text, text))
        starts = [0, *accumulate(map(len, old))]
        steps = SequenceMatcher(None, old, new).get_opcodes()
        return self.edited(
            Edit(starts[a], starts[b], "".join(new[c:d])) for step, a, b, c, d in steps if step != "equal"
        )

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
