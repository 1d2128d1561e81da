"""Tells whether any file has a name, such as `order_total` or `--dry-run`.

All the names of a run are looked for in one pass over the files. A *holder* is a file that has a name.

Two kinds of file prove nothing by holding a name:
- A plan is never searched, since one plan may have copied an invented name from another.
- A *companion*, such as the `design.md` beside a plan, is searched. It counts for other plans, but not for its own.

A name is *settled*, and no longer looked for, once it has a holder that counts for every plan.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial

from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.locations import is_markdown
from plan_gates.facts.contents import Contents
from plan_gates.facts.needles import Needles
from plan_gates.facts.similar_names import SimilarNames

# These files are not read, so a partial clone that lacks them, as it often does, can still be searched in full.
_NEVER_TEXT = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".mp3", ".mp4", ".mov", ".webm", ".wav", ".pdf"),
    *(".ttf", ".otf", ".woff", ".woff2", ".zip", ".gz", ".tgz", ".jar", ".wasm", ".exe", ".dll", ".so", ".dylib"),
)
# A name with more holders is settled even if all are companions, since no single plan has so many of its own.
_MAX_HOLDERS = 50


class Symbols:
    """Searches the repository for names. Call `want` with every name first, since the first `has` does the search."""

    def __init__(self, contents: Contents, is_plan: Callable[[str], bool]) -> None:
        self._is_plan = is_plan
        self._contents = contents
        self._names_by_spelling: dict[bytes, set[str]] = {}
        self._companions: set[str] = set()  # of every plan
        self._likely: dict[str, None] = {}  # an ordered set of the files to search first
        self._similar_names = SimilarNames(contents.snapshot, partial(self._read, contents.now))
        self.is_complete = True  # false once a file could not be read

    def want(self, names: Iterable[str], documents: Iterable[str], likely_files: Iterable[str]) -> None:
        """Add a plan's names to the search. `documents` are the plan and its companions."""
        for name in names:
            for spelling in _spellings_of(name):
                self._names_by_spelling.setdefault(spelling, set()).add(name)
        self._companions.update(documents)
        self._likely.update(dict.fromkeys(likely_files))

    def has(self, name: str, besides: Collection[str] | None = None) -> bool:
        """Return whether a file holds the name or is called by it.

        The text of the files in `besides` does not count. By default, those are the companions of every plan.
        """
        if besides is None:
            besides = self._companions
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
        """The holders of each name that were found before it was settled."""
        holders: dict[str, set[str]] = {}
        settled: set[str] = set()
        needles = Needles(self._names_by_spelling)
        for path, spellings in self._finds(needles):
            if self._contents.is_link(path):  # A link may lead to the plan itself.
                continue
            for name in self._names_spelt(spellings):
                holders.setdefault(name, set()).add(path)
                counts_for_every_plan = path not in self._companions
                if counts_for_every_plan or len(holders[name]) > _MAX_HOLDERS:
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
        """Return the name in the code that is most like this one, if any is similar enough to be a hint."""
        return self._similar_names.most_like(name, likely_files)


def _spellings_of(name: str) -> set[bytes]:
    """Return the name's spellings in lower case. Many parsers make `--dry-run` from a field `dry_run` or `dryRun`."""
    bare = name.lower().removeprefix("--")
    return {bare.replace("-", joint).encode() for joint in ("-", "_", "")}
