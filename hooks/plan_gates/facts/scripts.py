"""Whether any manifest defines a script or a target."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from plan_gates.core.locations import is_outside
from plan_gates.facts.contents import Contents, text_of
from plan_gates.facts.manifests import Manifest, read_justfile, read_makefile, read_package

_LIKENESS = 60


class Kind(NamedTuple):
    noun: str  # what it defines
    file_names: tuple[str, ...]  # the usual one first
    read: Callable[[str], Manifest | None]
    generators: tuple[str, ...] = ()  # files from which a build writes one that git does not hold


_PACKAGE = Kind("script", ("package.json",), read_package)
KINDS = dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _PACKAGE) | {
    "make": Kind("target", ("Makefile", "makefile", "GNUmakefile"), read_makefile, ("CMakeLists.txt", "Makefile.am")),
    "just": Kind("recipe", ("justfile", "Justfile", "JUSTFILE", ".justfile"), read_justfile),
}


class Scripts:
    """The manifests of one kind, in the given folders or in all. They are read only until a name is found."""

    def __init__(self, contents: Contents, kind: Kind, folders: frozenset[str] | None = None) -> None:
        self._folders = folders
        self._contents = contents
        self.kind = kind
        self._names: set[str] = set()
        self._programs: set[str] = set()
        self._is_open = False
        self.unreadable: str | None = None  # the first manifest that is
        present = self._manifests_among(contents.snapshot.files, kind.file_names)
        self._has_any = bool(present)
        self._unread = chain(self._read(contents.now, present), self._read_the_rest())

    def lacks(self, name: str, may_be_program: bool) -> bool:
        """False too if the repository has no such manifest, or has one that may define anything."""
        while self._has_any and not self._is_open:
            if name in self._names or (may_be_program and name in self._programs):
                break
            manifest = next(self._unread, None)
            if manifest is None:
                return True
            self._names.update(manifest.names)
            self._programs.update(manifest.programs)
            self._is_open = manifest.is_open
        return False

    def nearest(self, name: str) -> str | None:
        from rapidfuzz import fuzz, process

        best = process.extractOne(name, sorted(self._names), scorer=fuzz.ratio, score_cutoff=_LIKENESS)
        return best[0] if best else None

    def _manifests_among(self, paths: Iterable[str], names: tuple[str, ...]) -> list[str]:
        """Return the manifests, with the root's first."""
        found = (path for path in paths if path.endswith(names) and path.rpartition("/")[2] in names)
        found = (path for path in found if self._folders is None or posixpath.dirname(path) in self._folders)
        return sorted(found, key=lambda path: path.count("/"))

    def _read_the_rest(self) -> Iterator[Manifest]:
        contents, kind = self._contents, self.kind
        if kind.generators and self._manifests_among(contents.snapshot.files, kind.generators):
            yield Manifest(is_open=True)
        yield from self._read(contents.before, self._manifests_among(contents.changed, kind.file_names))

    def _read(self, read: Callable[[str], bytes | None], paths: list[str]) -> Iterator[Manifest]:
        """Each manifest, and what it includes."""
        queue, seen = [(path, posixpath.dirname(path)) for path in paths], set(paths)
        for path, home in queue:
            text = text_of(read(path))
            manifest = None if text is None else self.kind.read(text)
            if manifest is None:
                self.unreadable = self.unreadable or path
                continue
            yield manifest
            for name in manifest.includes:
                # make looks from the folder that it runs in, and just from the importing file's.
                places = (posixpath.normpath(posixpath.join(each, name)) for each in (home, posixpath.dirname(path)))
                included = next(filter(self._is_tracked, places), None)
                if included is None:
                    yield Manifest(is_open=True)
                elif included not in seen:
                    seen.add(included)
                    queue.append((included, home))

    def _is_tracked(self, path: str) -> bool:
        return not is_outside(path) and self._contents.snapshot.has_file(path)
