"""Tells whether any manifest defines a script, such as the `build` of `npm run build` or `make build`.

A manifest is a package.json, a Makefile or a justfile. It is called open if it may define names that cannot be listed,
as when it includes a file that the repository lacks.
"""

import posixpath
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from plan_gates.core.locations import is_outside
from plan_gates.facts.contents import Contents, text_of
from plan_gates.facts.manifests import Manifest, read_justfile, read_makefile, read_package

_LEAST_LIKENESS = 60  # of 100, for a name to be offered as a hint


class ManifestKind(NamedTuple):
    """A kind of manifest, and how to read one."""

    noun: str  # what it defines
    file_names: tuple[str, ...]  # the usual one first
    read: Callable[[str], Manifest | None]
    generators: tuple[str, ...] = ()  # files, such as CMakeLists.txt, from which a build generates the manifest


_PACKAGE = ManifestKind("script", ("package.json",), read_package)
# The kind of manifest that each program reads.
KINDS = {
    "npm": _PACKAGE,
    "pnpm": _PACKAGE,
    "yarn": _PACKAGE,
    "bun": _PACKAGE,
    "make": ManifestKind(
        "target", ("Makefile", "makefile", "GNUmakefile"), read_makefile, ("CMakeLists.txt", "Makefile.am")
    ),
    "just": ManifestKind("recipe", ("justfile", "Justfile", "JUSTFILE", ".justfile"), read_justfile),
}


class Scripts:
    """The manifests of one kind, in the given folders or in all. They are read only until a name is found."""

    def __init__(self, contents: Contents, kind: ManifestKind, folders: frozenset[str] | None = None) -> None:
        self._folders = folders
        self._contents = contents
        self.kind = kind
        self._names: set[str] = set()
        self._programs: set[str] = set()
        self._has_met_an_open_one = False
        self.unreadable: str | None = None  # the path of the first manifest that could not be read
        present = self._files_among(contents.snapshot.files, kind.file_names)
        self._has_any = bool(present)
        self._unread = self._manifests(present)

    def lacks(self, name: str, may_be_program: bool) -> bool:
        """Return whether it is sure that no manifest defines the name.

        It is never sure if there is no manifest, or an open one. With `may_be_program`, the name may also be that of
        a program which a manifest brings, as in `yarn tsc`.
        """
        if not self._has_any:
            return False
        while not self._may_be_defined(name, may_be_program):
            manifest = next(self._unread, None)
            if manifest is None:
                return True
            self._names.update(manifest.names)
            self._programs.update(manifest.programs)
            if manifest.is_open:
                self._has_met_an_open_one = True
        return False

    def _may_be_defined(self, name: str, may_be_program: bool) -> bool:
        """Return whether the manifests that have been read so far may define the name."""
        if self._has_met_an_open_one or name in self._names:
            return True
        return may_be_program and name in self._programs

    def nearest(self, name: str) -> str | None:
        """Return the defined name that is most like this one, if any is near enough.

        Call this after `lacks` has returned True, since only then have all the manifests been read.
        """
        from rapidfuzz import fuzz, process

        best = process.extractOne(name, sorted(self._names), scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
        return best[0] if best else None

    def _files_among(self, paths: Iterable[str], names: tuple[str, ...]) -> list[str]:
        """Return the paths in the chosen folders that have one of the file names, with the root's first."""
        found = [path for path in paths if path.endswith(names) and posixpath.basename(path) in names]
        if self._folders is not None:
            found = [path for path in found if posixpath.dirname(path) in self._folders]
        return sorted(found, key=lambda path: path.count("/"))

    def _manifests(self, present: list[str]) -> Iterator[Manifest]:
        """Yield every manifest that may define a name: today's, a generated one, and those before this commit."""
        contents, kind = self._contents, self.kind
        yield from self._read(contents.now, present)
        if kind.generators and self._files_among(contents.snapshot.files, kind.generators):
            yield Manifest(is_open=True)
        # A plan may name a script that its own commit renames or removes.
        yield from self._read(contents.before, self._files_among(contents.changed, kind.file_names))

    def _read(self, read: Callable[[str], bytes | None], paths: list[str]) -> Iterator[Manifest]:
        """Yield the manifest at each path, and then those that they include."""
        seen = set(paths)
        # Each file waits with `home`, the folder of the manifest from which the includes began.
        queue = deque((path, posixpath.dirname(path)) for path in paths)
        while queue:
            path, home = queue.popleft()
            text = text_of(read(path))
            manifest = None if text is None else self.kind.read(text)
            if manifest is None:
                self.unreadable = self.unreadable or path
                continue
            yield manifest
            for name in manifest.includes:
                included = self._included_file(name, home, path)
                if included is None:
                    yield Manifest(is_open=True)
                elif included not in seen:
                    seen.add(included)
                    queue.append((included, home))

    def _included_file(self, name: str, home: str, includer: str) -> str | None:
        """Return the tracked file that an include names. `make` looks in `home`, and `just` beside the includer."""
        for folder in (home, posixpath.dirname(includer)):
            path = posixpath.normpath(posixpath.join(folder, name))
            if not is_outside(path) and self._contents.snapshot.has_file(path):
                return path
        return None
