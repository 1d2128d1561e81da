"""Looks for many words at once."""

import re
from collections.abc import Callable, Iterable, Iterator

_FEW = 32  # up to here, a search for each is quicker than splitting the text into words
_BATCH_BYTES = 128 * 1024  # a long text is searched twice as fast as many short ones
_WORD_BYTES = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
# This table for `bytes.translate` turns every other byte into a space.
_SEPARATORS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))


def words_in(data: bytes) -> list[bytes]:
    """The runs of ASCII letters, digits, `_` and `-`."""
    return data.translate(_SEPARATORS).split()


def holds_any(names: Iterable[str]) -> Callable[[bytes], object]:
    """A quick test of whether a file may have one of the names: it looks for the first word of each."""
    return Needles(name.lower().replace(".", ":").partition(":")[0].encode() for name in names).found_in


def _batches(files: Iterable[tuple[str, bytes]]) -> Iterator[list[tuple[str, bytes]]]:
    batch, size = [], 0
    for file in files:
        batch.append(file)
        _, data = file
        size += len(data)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


class Needles:
    """Looks for whole words. The needles are in lower case, and made of letters, digits, `_` and `-`."""

    def __init__(self, needles: Iterable[bytes]) -> None:
        self.left = set(needles)

    def stop_looking_for(self, needles: set[bytes]) -> None:
        """Take the needles out of the search, even one that `finds_in` has begun."""
        self.left.difference_update(needles)

    def finds_in(self, files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, set[bytes]]]:
        """Each file that holds some of `left`, with those."""
        for batch in _batches(files):
            if self.found_in(b"\n".join(data for _, data in batch)):
                yield from ((path, found) for path, data in batch if (found := self.found_in(data)))

    def found_in(self, data: bytes) -> set[bytes]:
        """Return the needles, among those that are left, which the data holds in any letter case."""
        data = data.lower()
        if len(self.left) <= _FEW:
            return {needle for needle in self.left if needle in data and stands_whole(needle, data)}
        words = set(words_in(data.replace(b"-", b" "))) | {b""}
        joined = (needle for needle in self.left if b"-" in needle and words.issuperset(needle.split(b"-")))
        return (self.left & words) | {needle for needle in joined if stands_whole(needle, data)}


def stands_whole(needle: bytes, data: bytes) -> bool:
    """Return whether the data has the needle as a whole word."""
    # The pattern starts with the needle, and only then looks behind it, since that makes the search a fast one.
    return bool(re.search(rb"%b(?<!\w%b)(?!\w)" % (re.escape(needle), re.escape(needle)), data))
