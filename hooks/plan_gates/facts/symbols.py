"""Whether any file has a name, for all the names of a run in one pass."""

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
_MAX_HOLDERS = 50  # more than a plan has siblings
# How much code is searched for a near miss: of that beside the plan's files, and then of the whole repository.
_NEAR_BYTES, _WIDER_BYTES = 256 * 1024, 3 * 1024 * 1024
_LIKENESS = 80
_FLAG = r"(?m)^--.{1,80}$"
_IDENTIFIER = r"(?ma)^(?=.{1,80}?(?:_|[a-z][A-Z])|[a-z][A-Z])\w{1,80}+$"  # a word of a comment would be a poor guess


class Symbols:
    """Tell it every name first. The first question then starts the search."""

    def __init__(self, contents: Contents, is_plan: Callable[[str], bool]) -> None:
        self._is_plan = is_plan  # one plan may have copied an invented name from another, so none is searched
        self._contents = contents
        self._spellings: dict[bytes, set[str]] = {}
        self._documents: set[str] = set()
        self._likely: dict[str, None] = {}
        self._words_in = lru_cache(maxsize=8)(self._read_words)
        self._choices = lru_cache(maxsize=8)(lambda near, pattern: re.findall(pattern, self._words_in(near)))
        self.is_complete = True  # false once a file could not be read

    def want(self, names: Iterable[str], documents: Iterable[str], likely_files: Iterable[str]) -> None:
        """`documents` are a plan and its siblings, whose own word for a name will not count."""
        for name in names:
            for spelling in _spellings_of(name):
                self._spellings.setdefault(spelling, set()).add(name)
        self._documents.update(documents)
        self._likely.update(dict.fromkeys(likely_files))

    def has(self, name: str, besides: Collection[str] | None = None) -> bool:
        """Whether a file other than those has the name; by default, other than any plan's documents."""
        besides = self._documents if besides is None else besides
        return any(holder not in besides for holder in self._holders.get(name, ())) or name.lower() in self._modules

    @cached_property
    def _modules(self) -> set[str]:
        """A module, or its tests, may go by a name that no text has."""
        stems = (name.partition(".")[0].lower() for name in self._contents.snapshot.by_name if not is_markdown(name))
        return {each for stem in stems for each in (stem, stem.removeprefix("test_").removesuffix("_test"))}

    @cached_property
    def _holders(self) -> dict[str, set[str]]:
        """For each name, enough of the files that have it to answer for every plan."""
        holders: dict[str, set[str]] = {}
        settled: set[str] = set()
        needles = Needles(self._spellings)
        for path, found in self._finds(needles):
            if self._contents.is_link(path):  # it may lead to the plan itself
                continue
            for name in {name for needle in found for name in self._spellings[needle]}:
                holders.setdefault(name, set()).add(path)
                if path not in self._documents or len(holders[name]) > _MAX_HOLDERS:
                    settled.add(name)
                    # `--dry-run` and `dry_run` share a spelling, which is needed until both are found.
                    needles.left -= {each for each in _spellings_of(name) if self._spellings[each] <= settled}
            if not needles.left:
                break
        return holders

    def _finds(self, needles: Needles) -> Iterator[tuple[str, set[bytes]]]:
        """Yield each file that holds some needles, the likeliest first. The commit before comes last."""
        contents = self._contents
        yield from needles.finds_in(self._read(contents.now, self._likely))
        yield from needles.finds_in(self._read(contents.now, self._the_rest()))
        yield from needles.finds_in(self._read(contents.before, contents.changed))

    def _the_rest(self) -> list[str]:
        folders = {path.rpartition("/")[0] for path in self._likely}
        tops = {folder.partition("/")[0] for folder in folders}

        def distance(path: str) -> tuple[bool, bool, bool]:
            return is_markdown(path), path.rpartition("/")[0] not in folders, path.partition("/")[0] not in tops

        return sorted((path for path in self._contents.snapshot.files if path not in self._likely), key=distance)

    def _read(self, read: Callable[[str], bytes | None], paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        for path in paths:
            is_left_out = path == BASELINE_FILE or path.lower().endswith(_NEVER_TEXT) or self._is_plan(path)
            data = b"" if is_left_out else read(path)
            if data is None:
                self.is_complete = False
            elif data:
                yield path, data

    def nearest(self, name: str, likely_files: Sequence[str]) -> str | None:
        from rapidfuzz import fuzz, process

        pattern = _FLAG if name.startswith("--") else _IDENTIFIER
        for near in (tuple(likely_files), ()) if likely_files else ((),):
            words: list[str] = self._choices(near, pattern)
            if best := process.extractOne(name, words, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_LIKENESS):
                return best[0]
        return None

    def _read_words(self, near: tuple[str, ...]) -> str:
        """Return each word, a line each, of those files and their folders or, with none, of the first of all files."""
        snapshot, room = self._contents.snapshot, _NEAR_BYTES if near else _WIDER_BYTES
        folders = dict.fromkeys(map(posixpath.dirname, near))
        beside = (posixpath.join(folder, name) for folder in folders for name in snapshot.names_in(folder))
        paths = dict.fromkeys([*near, *beside]) if near else snapshot.files
        words: dict[bytes, None] = {}
        for _, data in self._read(self._contents.now, (path for path in paths if not is_markdown(path))):
            words |= dict.fromkeys(words_in(data[:_NEAR_BYTES]))
            if (room := room - min(len(data), _NEAR_BYTES)) <= 0:
                break
        return b"\n".join(words).decode()


def _spellings_of(name: str) -> set[bytes]:
    """Many parsers make `--dry-run` from a field called `dry_run` or `dryRun`."""
    bare = name.lower().removeprefix("--")
    return {bare.replace("-", joint).encode() for joint in ("-", "_", "")}
