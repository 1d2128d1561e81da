"""Tells whether any file has a name, such as `order_total` or `--dry-run`.

    symbols.want(["order_total"], documents=["plan.md", "design.md"], likely_files=["src/cart.py"])
    symbols.has("order_total")    # true if src/cart.py, or any other code, has that word

A plan's *documents* are the plan itself and those that go with it, such as a design.md. They may only repeat a name
that the plan invented, so they prove nothing for that plan. No plan is searched at all, since one plan may have copied
an invented name from another.

All the names of a run are looked for in one pass over the files. A *holder* is a file whose text has a name.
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
# More holders than this prove a name even if all are documents, since no single plan has so many of its own.
_MAX_HOLDERS = 50


class Symbols:
    """Searches the repository for names. Call `want` with every name first, since the first `has` does the search."""

    def __init__(self, contents: Contents, is_plan: Callable[[str], bool]) -> None:
        self._is_plan = is_plan
        self._contents = contents
        self._names_by_spelling: dict[bytes, set[str]] = {}
        self._documents: set[str] = set()  # of every plan
        self._likely: dict[str, None] = {}  # an ordered set of the files to search first
        self._similar_names = SimilarNames(contents.snapshot, partial(self._read, contents.now))
        self.is_complete = True  # false once a file could not be read

    def want(self, names: Iterable[str], documents: Iterable[str], likely_files: Iterable[str]) -> None:
        """Add a plan's names to the search. The `likely_files` are searched first."""
        for name in names:
            for spelling in _spellings_of(name):
                self._names_by_spelling.setdefault(spelling, set()).add(name)
        self._documents.update(documents)
        self._likely.update(dict.fromkeys(likely_files))

    def has(self, name: str) -> bool:
        """Return whether the repository has the name, outside the documents of all plans."""
        return self.has_outside(name, self._documents)

    def has_outside(self, name: str, documents: Collection[str]) -> bool:
        """Return whether the name has a holder besides these documents, or names a module, as `cart` does cart.py."""
        if any(holder not in documents for holder in self._holders.get(name, ())):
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
        """The holders of each name. The search ends as soon as every name has enough of them."""
        tally = _Tally(self._names_by_spelling, self._documents)
        needles = Needles(self._names_by_spelling)
        for path, spellings in self._finds(needles):
            if self._contents.is_link(path):  # A link may lead to the plan itself.
                continue
            finished_spellings = tally.add(path, spellings)
            needles.stop_looking_for(finished_spellings)
            if not needles.left:
                break
        return tally.holders

    def _finds(self, needles: Needles) -> Iterator[tuple[str, set[bytes]]]:
        """Yield each file with the spellings that it holds: the likely files, the rest, then earlier versions."""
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


class _Tally:
    """Collects the holders of each name until the name is *settled*, which means that more would change no answer."""

    def __init__(self, names_by_spelling: dict[bytes, set[str]], documents: set[str]) -> None:
        self.holders: dict[str, set[str]] = {}
        self._names_by_spelling = names_by_spelling
        self._documents = documents
        self._settled: set[str] = set()

    def add(self, path: str, spellings: set[bytes]) -> set[bytes]:
        """Record that the file holds these spellings, and return the spellings that need no more searching."""
        names = {name for spelling in spellings for name in self._names_by_spelling[spelling]}
        finished: set[bytes] = set()
        for name in names:
            holders = self.holders.setdefault(name, set())
            holders.add(path)
            counts_for_every_plan = path not in self._documents
            if counts_for_every_plan or len(holders) > _MAX_HOLDERS:
                self._settled.add(name)
                finished.update(filter(self._is_finished, _spellings_of(name)))
        return finished

    def _is_finished(self, spelling: bytes) -> bool:
        """Whether every name with this spelling is settled. Two may share one, as `--dry-run` and `dry_run` do."""
        return self._settled.issuperset(self._names_by_spelling[spelling])


def _spellings_of(name: str) -> set[bytes]:
    """Return the name's spellings in lower case. Many parsers make `--dry-run` from a field `dry_run` or `dryRun`."""
    bare = name.lower().removeprefix("--")
    return {bare.replace("-", joint).encode() for joint in ("-", "_", "")}
