"""Finds the repository's own TypeScript, JavaScript and Go modules, and tells whether one has a name.

So for `import { total } from "./cart"`, it finds `cart.ts` and looks for `total` there.
"""

import posixpath
import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache

from plan_gates.core.locations import is_outside, is_test
from plan_gates.facts.contents import Contents
from plan_gates.facts.needles import stands_whole

_EXTENSIONS = ("ts", "tsx", "d.ts", "mts", "cts", "js", "jsx", "mjs", "cjs")
# An import of `./cart` may mean `cart.ts`, `cart/index.ts` and so on.
_ENDINGS = [f"{index}.{extension}" for index in ("", "/index") for extension in _EXTENSIONS]
_MAX_NAMESAKES = 20  # An import that could mean more files than this is left unresolved.
_LEAST_LIKENESS = 60  # of 100, for a name to be offered as a hint
_FILES_KEPT = 1000  # how many files' contents are cached
_SCRIPT_EXTENSION = r"\.[cm]?[jt]sx?$"  # `.js`, `.tsx` or `.mjs`
_RELATIVE_OR_ALIAS = r"^(?:(?:\.\.?|[@~])/)+"  # the start of `../../lib/cart` or `@/lib/cart`
_REEXPORTS_ALL = (
    rb"\bexport\s+(?:type\s+)?\*\s*from"  # export * from "./cart"
    rb"|(?:\.\.\.|exports\s*=\s*|__exportStar\()require\("  # module.exports = require("./cart")
)
# Matches a line that exports a name, and captures the name.
_EXPORTED = (
    rb"(?m)^(?:"
    rb"export (?:declare |default |async |abstract )*\w+\*? "  # export async function total
    rb"|(?:module\.)?exports\."  # exports.total
    rb"|function "  # function total
    rb"|(?:func|type|var|const) (?=[A-Z])(?!Test|Benchmark)"  # Go: func Total
    rb"|\t(?=[A-Z]\w* +(?:\w+ +)?= )"  # Go, inside `const (...)`: Limit = 3
    rb")(\w+)"
)
_STANDARD_GO = """adler32 aes ascii85 ast asn1 atomic base32 base64 big binary bits bufio build bytes bzip2 cgi cipher
    cmp cmplx color comment constant context cookiejar crc32 crc64 crypto csv debug doc draw driver dwarf ecdh ecdsa
    ed25519 elf elliptic embed encoding errors exec expvar filepath flag flate fmt fnv format fs fstest gif gob gzip
    hash heap hex hmac html http httptest httptrace httputil image importer io iotest ioutil iter jpeg json jsonrpc list
    log macho mail maphash maps math md5 metrics mime multipart net netip os palette parse parser path pe pem pkix
    plugin png pprof printer quick rand reflect regexp ring rpc rsa runtime scanner sha1 sha256 sha512 signal slices
    slog smtp sort sql strconv strings structs subtle sync synctest syntax syscall syslog tabwriter tar template testing
    textproto time tls token trace types unicode unique unsafe url user utf16 utf8 version weak x509 xml zip zlib"""

# The files that an import may mean. It is empty if the import is not of this repository.
Module = tuple[str, ...]


class Modules:
    """Resolves imports to files, and looks for names in those files. The answers are cached."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._snapshot = contents.snapshot
        self.script_files = cache(self._script_files)
        self.go_package = cache(self._go_package)
        self.may_have = cache(self._may_have)
        self._now = lru_cache(maxsize=_FILES_KEPT)(contents.now)
        self._before = lru_cache(maxsize=_FILES_KEPT)(contents.before)

    def _script_files(self, specifier: str, importers: tuple[str, ...]) -> Module:
        """Return the files that a JavaScript or TypeScript import may mean.

        A relative import counts from the folders of `importers`, the files in which it may stand. Any other import,
        and one with no known importer, is looked for at the end of every path.
        """
        stem = re.sub(_SCRIPT_EXTENSION, "", specifier)
        if stem.startswith(".") and importers:
            paths = _paths_from(importers, stem)
        else:
            paths = self._paths_ending_in(re.sub(_RELATIVE_OR_ALIAS, "", stem))
        files = sorted(filter(self._snapshot.has_file, paths))
        if len(files) > _MAX_NAMESAKES:
            return ()
        return tuple(files)

    def _paths_ending_in(self, tail: str) -> list[str]:
        """Return the paths that `lib/cart` may mean. A single name gets none, since it may be a package's."""
        if "/" not in tail:
            return []
        paths = []
        for ending in _ENDINGS:
            paths.append(tail + ending)
            paths.extend(self._snapshot.ending_in(tail + ending))
        return paths

    def _go_package(self, name: str) -> Module:
        """Return the Go files in every folder of that name, unless the standard library has such a package."""
        if name in _STANDARD_GO.split():
            return ()
        files = []
        for folder in self._snapshot.by_name.get(name, ()):
            parts = folder.split("/")
            if "vendor" in parts or "testdata" in parts:
                continue
            files += [f"{folder}/{file}" for file in self._snapshot.names_in(folder) if file.endswith(".go")]
        return tuple(files)

    @cached_property
    def go_manifests(self) -> str:
        """The text of every go.mod."""
        paths = self._snapshot.by_name.get("go.mod", ())
        return b"\n".join(self._contents.now(path) or b"" for path in paths).decode(errors="replace")

    def code(self, module: Module) -> bytes | None:
        """Return the text of all the module's files, or None if one of them cannot be read."""
        texts = list(map(self._now, module))
        if None in texts:
            return None
        return b"\n".join(filter(None, texts))

    def _may_have(self, module: Module, name: str, is_before: bool = False) -> bool | None:
        """Return whether the module may export the name, or None if the answer could lie in an unreadable file.

        With `is_before`, the question is put to the earlier versions of the files that this commit changes.
        """
        if is_before:
            return _any_may_export(self._changed_files_of(module), self._before, name)
        return _any_may_export(module, self._now, name)

    def _changed_files_of(self, module: Module) -> list[str]:
        """Return the module's files that this commit changes. For a Go package, that includes the deleted ones."""
        go_folders = {posixpath.dirname(path) for path in module if path.endswith(".go")}

        def is_in_go_package(path: str) -> bool:
            return path.endswith(".go") and posixpath.dirname(path) in go_folders

        return [path for path in self._contents.changed if path in module or is_in_go_package(path)]

    def nearest(self, module: Module, name: str) -> str | None:
        """Return the module's export that is most like the name, if any is near enough."""
        from rapidfuzz import fuzz, process

        exported = [each.decode() for each in re.findall(_EXPORTED, self.code(module) or b"")]
        best = process.extractOne(name, exported, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_LEAST_LIKENESS)
        return best[0] if best else None


def _paths_from(importers: Module, stem: str) -> list[str]:
    """Return the paths that a relative import, such as `../cart`, may mean in any of the importing files."""
    places = {posixpath.normpath(posixpath.join(posixpath.dirname(file), stem)) for file in importers}
    paths = []
    for place in places:
        if not is_outside(place):
            paths += [place + ending for ending in _ENDINGS]
    return paths


def _any_may_export(paths: Iterable[str], read: Callable[[str], bytes | None], name: str) -> bool | None:
    """Return whether a file has the name or re-exports a whole module, or None if only an unreadable file might."""
    word = name.encode()
    could_read_all = True
    for path in sorted(paths, key=is_test):  # Tests come last, as the least likely to have the name.
        code = read(path)
        if code is None:
            could_read_all = False
            continue
        if word in code and stands_whole(word, code):
            return True
        if not path.endswith(".go") and re.search(_REEXPORTS_ALL, code):
            return True
    return False if could_read_all else None
