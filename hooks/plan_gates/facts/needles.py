"""Looks for many fixed strings at once."""

from collections.abc import Callable, Iterable, Iterator

_FEW = 32  # up to here, a search for each is quicker than splitting the text into words
_BATCH_BYTES = 128 * 1024  # a long text is searched twice as fast as many short ones
_HEAD = 3  # the letters by which a needle is looked up
_SEPARATORS = bytes(
    byte if chr(byte).isascii() and (chr(byte).isalnum() or byte in b"_-") else 32 for byte in range(256)
)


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
        if (size := size + len(file[1])) >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


class Needles:
    """Looks for needles that are in lower case, and made of the characters of a word."""

    def __init__(self, needles: Iterable[bytes]) -> None:
        self.left = set(needles)
        self._lengths: dict[bytes, set[int]] = {}
        for needle in self.left:
            self._lengths.setdefault(needle[:_HEAD], set()).add(len(needle))
        self._short = {needle for needle in self.left if len(needle) < _HEAD}
        self._barren: set[bytes] = set()  # words that hold none

    def finds_in(self, files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, set[bytes]]]:
        """Each file that holds some of `left`, with those."""
        for batch in _batches(files):
            if self.found_in(b"\n".join(data for _, data in batch)):
                yield from ((path, found) for path, data in batch if (found := self.found_in(data)))

    def found_in(self, data: bytes) -> set[bytes]:
        """Return the needles, among those that are left, which the data holds in any letter case."""
        data = data.lower()
        if len(self.left) <= _FEW:
            return {needle for needle in self.left if needle in data}
        found = {needle for needle in self._short & self.left if needle in data}
        for word in set(words_in(data)) - self._barren:
            if inside := self._inside(word):
                found |= inside
            else:
                self._barren.add(word)
        return found

    def _inside(self, word: bytes) -> set[bytes]:
        pieces = (
            word[start : start + length]
            for start in range(len(word))
            for length in self._lengths.get(word[start : start + _HEAD], ())
        )
        return self.left.intersection(pieces)
