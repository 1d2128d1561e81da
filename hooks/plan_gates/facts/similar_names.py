"""Finds a name in the code that a missing one may be a slip for, such as `order_total` for `order_totals`."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from plan_gates.core.locations import is_markdown
from plan_gates.facts.needles import words_in
from plan_gates.repo.snapshot import Snapshot

# How much code is read: beside the plan's files, and then in the whole repository.
_NEIGHBOURHOOD_BYTES = 256 * 1024
_REPOSITORY_BYTES = 3 * 1024 * 1024
_BYTES_OF_EACH_FILE = 256 * 1024
_VOCABULARIES_KEPT = 8
_LEAST_LIKENESS = 80  # of 100, for a word to be offered as a hint
# These two pick from a text that has one word on each line.
_FLAG = r"(?m)^--.{1,80}$"  # --dry-run
_IDENTIFIER = (  # `order_total` or `orderTotal`, but not `total`, which may be a word of a comment
    r"(?ma)^"
    r"(?=.{1,80}?(?:_|[a-z][A-Z])"  # Past its first character, it has an underscore or a pair such as `rT`,
    r"|[a-z][A-Z])"  # or it starts with such a pair, as `xAxis` does.
    r"\w{1,80}+$"
)


class _Vocabulary:
    """The distinct words of some files."""

    def __init__(self, words: Iterable[bytes]) -> None:
        self._one_on_each_line = b"\n".join(words).decode()

    @cached_property
    def _flags(self) -> list[str]:
        return re.findall(_FLAG, self._one_on_each_line)

    @cached_property
    def _identifiers(self) -> list[str]:
        return re.findall(_IDENTIFIER, self._one_on_each_line)

    def most_like(self, name: str) -> str | None:
        """Return the flag that is most like a flag, or the identifier that is most like any other name."""
        from rapidfuzz import fuzz, process

        words = self._flags if name.startswith("--") else self._identifiers
        best = process.extractOne(name, words, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_LEAST_LIKENESS)
        return best[0] if best else None


class SimilarNames:
    """Looks for similar names in a bounded amount of code."""

    def __init__(self, snapshot: Snapshot, read: Callable[[Iterable[str]], Iterator[tuple[str, bytes]]]) -> None:
        """`read` takes paths, and yields those that are worth searching, each with its content."""
        self._snapshot = snapshot
        self._read = read
        self._cached_vocabulary_around = lru_cache(maxsize=_VOCABULARIES_KEPT)(self._vocabulary_around)

    def most_like(self, name: str, likely_files: Sequence[str]) -> str | None:
        """Return the word that is most like the name: from the likely files' folders, or else from anywhere."""
        if likely_files:
            word = self._cached_vocabulary_around(tuple(likely_files)).most_like(name)
            if word:
                return word
        return self._vocabulary_of_repository.most_like(name)

    def _vocabulary_around(self, files: tuple[str, ...]) -> _Vocabulary:
        """Return the words of the files, and then of the other files in their folders."""
        paths = list(files)
        for folder in dict.fromkeys(map(posixpath.dirname, files)):
            paths += [posixpath.join(folder, name) for name in self._snapshot.names_in(folder)]
        return self._vocabulary_of(dict.fromkeys(paths), _NEIGHBOURHOOD_BYTES)

    @cached_property
    def _vocabulary_of_repository(self) -> _Vocabulary:
        return self._vocabulary_of(self._snapshot.files, _REPOSITORY_BYTES)

    def _vocabulary_of(self, paths: Iterable[str], bytes_left: int) -> _Vocabulary:
        """Return the words of the files, other than Markdown. Reading stops when the bytes are used up."""
        code_files = (path for path in paths if not is_markdown(path))
        words: dict[bytes, None] = {}  # an ordered set
        for _, data in self._read(code_files):
            head = data[:_BYTES_OF_EACH_FILE]
            words.update(dict.fromkeys(words_in(head)))
            bytes_left -= len(head)
            if bytes_left <= 0:
                break
        return _Vocabulary(words)
