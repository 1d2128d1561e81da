"""Tells whether any file has a name, such as `order_total` or `--dry-run`.

All the names of a run are looked for in one pass over the files. A holder is a file that has a name. A plan and its
siblings are not believed about that plan's names, so a name is settled only once some other file holds it.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.locations import is_markdown
from plan_gates.facts.contents import Contents
from plan_gates.facts.needles import Needles, words_in

# These are large, and so the files that a partial clone most often lacks. It need not have them.
_NEVER_TEXT = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".mp3", ".mp4", ".mov", ".webm", ".wav", ".pdf"),
    *(".ttf", ".otf", ".woff", ".woff2", ".zip", ".gz", ".tgz", ".jar", ".wasm", ".exe", ".dll", ".so", ".dylib"),
)
_MAX_HOLDERS = 50  # No plan has so many siblings, so one of this many holders counts for any plan.
# How much code is searched for a near miss: beside the plan's files, and then in the whole repository.
_NEAR_BYTES = 256 * 1024
_WIDER_BYTES = 3 * 1024 * 1024
_BYTES_OF_EACH_FILE = 256 * 1024
_WORD_LISTS_KEPT = 8
_LEAST_LIKENESS = 80  # of 100, for a word to be offered as a hint
# These two pick from a text that has one word on each line.
_FLAG = r"(?m)^--.{1,80}$"  # --dry-run
_IDENTIFIER = (  # `order_total` or `orderTotal`, but not `total`, which may be a word of a comment
    r"(?ma)^"
    r"(?=.{1,80}?(?:_|[a-z][A-Z])|[a-z][A-Z])"  # It has an inner underscore, or a capital after a small letter.
    r"\w{1,80}+$"
)


class Symbols:
    """Searches the repository for names. Call `want` with every name first, since the first `has` does the search."""

    def __init__(self, contents: Contents, is_plan: Callable[[str], bool]) -> None:
        self._is_plan = is_plan  # One plan may have copied an invented name from another, so none is searched.
        self._contents = contents
        self._names_by_spelling: dict[bytes, set[str]] = {}
        self._documents: set[str] = set()
        self._likely: dict[str, None] = {}  # an ordered set of the files to search first
        self._cached_words_near = lru_cache(maxsize=_WORD_LISTS_KEPT)(self._words_near)
        self._cached_candidates = lru_cache(maxsize=_WORD_LISTS_KEPT)(self._candidates)
        self.is_complete = True  # false once a file could not be read

    def want(self, names: Iterable[str], documents: Iterable[str], likely_files: Iterable[str]) -> None:
        """Add a plan's names to the search. `documents` are the plan and its siblings."""
        for name in names:
            for spelling in _spellings_of(name):
                self._names_by_spelling.setdefault(spelling, set()).add(name)
        self._documents.update(documents)
        self._likely.update(dict.fromkeys(likely_files))

    def has(self, name: str, besides: Collection[str] | None = None) -> bool:
        """Return whether a file holds the name or is called by it.

        The text of the files in `besides` does not count. By default, those are the documents of every plan.
        """
        if besides is None:
            besides = self._documents
        if any(holder not in besides for holder in self._holders.get(name, ())):
            return True
        return name.lower() in self._module_names

    @cached_property
    def _module_names(self) -> set[str]:
        """The names that files and folders go by: `test_cart.py` gives `test_cart` and `cart`."""
        names = set()
        for file_name in self._contents.snapshot.by_name:
            if not is_markdown(file_name):
                stem = file_name.partition(".")[0].lower()
                names.add(stem)
                names.add(stem.removeprefix("test_").removesuffix("_test"))
        return names

    @cached_property
    def _holders(self) -> dict[str, set[str]]:
        """The holders of each name. They are not all listed, since the search for a name ends once it is settled."""
        holders: dict[str, set[str]] = {}
        settled: set[str] = set()
        needles = Needles(self._names_by_spelling)
        for path, spellings in self._finds(needles):
            if self._contents.is_link(path):  # A link may lead to the plan itself.
                continue
            for name in self._names_spelt(spellings):
                holders.setdefault(name, set()).add(path)
                if path not in self._documents or len(holders[name]) > _MAX_HOLDERS:
                    settled.add(name)
                    self._stop_looking_for(name, needles, settled)
            if not needles.left:
                break
        return holders

    def _names_spelt(self, spellings: set[bytes]) -> set[str]:
        return {name for spelling in spellings for name in self._names_by_spelling[spelling]}

    def _stop_looking_for(self, name: str, needles: Needles, settled: set[str]) -> None:
        """Take a settled name's spellings out of the running search.

        A spelling that two names share, as `--dry-run` and `dry_run` do, stays until both are settled.
        """
        for spelling in _spellings_of(name):
            if settled.issuperset(self._names_by_spelling[spelling]):
                needles.left.discard(spelling)

    def _finds(self, needles: Needles) -> Iterator[tuple[str, set[bytes]]]:
        """Yield each file with the needles that it holds: the likely files, the rest, and then earlier versions."""
        contents = self._contents
        yield from needles.finds_in(self._read(contents.now, self._likely))
        yield from needles.finds_in(self._read(contents.now, self._the_rest()))
        yield from needles.finds_in(self._read(contents.before, contents.changed))

    def _the_rest(self) -> list[str]:
        """Return the other files. Code comes before Markdown, and the nearer to a likely file, the sooner."""
        folders = {path.rpartition("/")[0] for path in self._likely}
        top_folders = {folder.partition("/")[0] for folder in folders}

        def distance(path: str) -> tuple[bool, bool, bool]:
            is_in_another_folder = path.rpartition("/")[0] not in folders
            is_in_another_top_folder = path.partition("/")[0] not in top_folders
            return is_markdown(path), is_in_another_folder, is_in_another_top_folder

        return sorted((path for path in self._contents.snapshot.files if path not in self._likely), key=distance)

    def _read(self, read: Callable[[str], bytes | None], paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Yield each file that is worth searching, with its content."""
        for path in paths:
            if path == BASELINE_FILE or path.lower().endswith(_NEVER_TEXT) or self._is_plan(path):
                continue
            data = read(path)
            if data is None:
                self.is_complete = False
            elif data:
                yield path, data

    def nearest(self, name: str, likely_files: Sequence[str]) -> str | None:
        """Return the word that is most like the name: from near the likely files, or else from anywhere."""
        if likely_files and (word := self._most_like(name, near=tuple(likely_files))):
            return word
        return self._most_like(name, near=None)

    def _most_like(self, name: str, near: tuple[str, ...] | None) -> str | None:
        from rapidfuzz import fuzz, process

        pattern = _FLAG if name.startswith("--") else _IDENTIFIER
        words = self._cached_candidates(near, pattern)
        best = process.extractOne(name, words, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_LEAST_LIKENESS)
        return best[0] if best else None

    def _candidates(self, near: tuple[str, ...] | None, pattern: str) -> list[str]:
        return re.findall(pattern, self._cached_words_near(near))

    def _words_near(self, near: tuple[str, ...] | None) -> str:
        """Return the words of the files in `near` and of their neighbours. None stands for the whole repository."""
        snapshot = self._contents.snapshot
        if near is None:
            return self._words_of(snapshot.files, _WIDER_BYTES)
        paths = list(near)
        for folder in dict.fromkeys(map(posixpath.dirname, near)):
            paths += [posixpath.join(folder, name) for name in snapshot.names_in(folder)]
        return self._words_of(dict.fromkeys(paths), _NEAR_BYTES)

    def _words_of(self, paths: Iterable[str], bytes_left: int) -> str:
        """Return the distinct words of the files, one on each line. Reading stops when the bytes are used up."""
        code_files = (path for path in paths if not is_markdown(path))
        words: dict[bytes, None] = {}
        for _, data in self._read(self._contents.now, code_files):
            head = data[:_BYTES_OF_EACH_FILE]
            words.update(dict.fromkeys(words_in(head)))
            bytes_left -= len(head)
            if bytes_left <= 0:
                break
        return b"\n".join(words).decode()


def _spellings_of(name: str) -> set[bytes]:
    """Return the name's spellings in lower case. Many parsers make `--dry-run` from a field `dry_run` or `dryRun`."""
    bare = name.lower().removeprefix("--")
    return {bare.replace("-", joint).encode() for joint in ("-", "_", "")}
