"""The repository's own TypeScript, JavaScript and Go modules, and the words that each holds."""

import posixpath
import re
from functools import cache, cached_property, lru_cache

from plan_gates.core.locations import is_outside, is_test
from plan_gates.facts.contents import Contents
from plan_gates.facts.needles import stands_whole

_ENDINGS = [
    f"{index}.{each}"
    for index in ("", "/index")
    for each in ("ts", "tsx", "d.ts", "mts", "cts", "js", "jsx", "mjs", "cjs")
]
_MAX_NAMESAKES = 20
_LIKENESS = 60
_FILES_KEPT = 1000
_PASSES_ON_ALL = rb"\bexport\s+(?:type\s+)?\*\s*from|(?:\.\.\.|exports\s*=\s*|__exportStar\()require\("
_EXPORTED = (
    rb"(?m)^(?:export (?:declare |default |async |abstract )*\w+\*? |(?:module\.)?exports\.|function "
    rb"|(?:func|type|var|const) (?=[A-Z])(?!Test|Benchmark)|\t(?=[A-Z]\w* +(?:\w+ +)?= ))(\w+)"
)
_STANDARD_GO = """adler32 aes ascii85 ast asn1 atomic base32 base64 big binary bits bufio build bytes bzip2 cgi cipher
    cmp cmplx color comment constant context cookiejar crc32 crc64 crypto csv debug doc draw driver dwarf ecdh ecdsa
    ed25519 elf elliptic embed encoding errors exec expvar filepath flag flate fmt fnv format fs fstest gif gob gzip
    hash heap hex hmac html http httptest httptrace httputil image importer io iotest ioutil iter jpeg json jsonrpc list
    log macho mail maphash maps math md5 metrics mime multipart net netip os palette parse parser path pe pem pkix
    plugin png pprof printer quick rand reflect regexp ring rpc rsa runtime scanner sha1 sha256 sha512 signal slices
    slog smtp sort sql strconv strings structs subtle sync synctest syntax syscall syslog tabwriter tar template testing
    textproto time tls token trace types unicode unique unsafe url user utf16 utf8 version weak x509 xml zip zlib"""

Module = tuple[str, ...]  # its files, and those of any namesake that may be meant; empty if it is none of ours


class Modules:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._snapshot = contents.snapshot
        self.script = cache(self._script)
        self.go_package = cache(self._go_package)
        self._now, self._before = (lru_cache(maxsize=_FILES_KEPT)(each) for each in (contents.now, contents.before))
        self.may_have = cache(self._may_have)

    def _script(self, specifier: str, importers: Module) -> Module:
        """Resolve it from the files that may import it. Failing that, it is a tail of two or more segments."""
        stem = re.sub(r"\.[cm]?[jt]sx?$", "", specifier)
        folders = map(posixpath.dirname, importers) if stem.startswith(".") else ()
        places = {posixpath.normpath(posixpath.join(folder, stem)) for folder in folders}
        paths = [place + ending for place in places if not is_outside(place) for ending in _ENDINGS]
        tail = re.sub(r"^(?:(?:\.\.?|[@~])/)+", "", stem)
        if not places and "/" in tail:
            paths = [path for end in _ENDINGS for path in (tail + end, *self._snapshot.ending_in(tail + end))]
        files = sorted(filter(self._snapshot.has_file, paths))
        return tuple(files) if len(files) <= _MAX_NAMESAKES else ()

    def _go_package(self, name: str) -> Module:
        folders = () if name in _STANDARD_GO.split() else self._snapshot.by_name.get(name, ())
        ours = [folder for folder in folders if {"vendor", "testdata"}.isdisjoint(folder.split("/"))]
        files = (f"{folder}/{each}" for folder in ours for each in self._snapshot.names_in(folder))
        return tuple(path for path in files if path.endswith(".go"))

    @cached_property
    def go_manifests(self) -> str:
        """The text of every go.mod."""
        paths = self._snapshot.by_name.get("go.mod", ())
        return b"\n".join(self._contents.now(path) or b"" for path in paths).decode(errors="replace")

    def code(self, module: Module) -> bytes | None:
        """None if some of it cannot be read."""
        texts = list(map(self._now, module))
        return None if None in texts else b"\n".join(filter(None, texts))

    def _changed(self, module: Module) -> list[str]:
        """A Go package also had the files that this commit deletes."""
        packages = {posixpath.dirname(path) for path in module if path.endswith(".go")}
        changed = self._contents.changed
        return [
            path for path in changed if path in module or (path.endswith(".go") and posixpath.dirname(path) in packages)
        ]

    def _may_have(self, module: Module, name: str, is_before: bool = False) -> bool | None:
        """Whether it has the word, or passes on all of another module; None if it cannot be read."""
        paths, read = (self._changed(module), self._before) if is_before else (module, self._now)
        word, is_whole = name.encode(), True
        for path in sorted(paths, key=is_test):
            if (code := read(path)) is None:
                is_whole = False
            elif (word in code and stands_whole(word, code)) or (
                not path.endswith(".go") and re.search(_PASSES_ON_ALL, code)
            ):
                return True
        return False if is_whole else None

    def nearest(self, module: Module, name: str) -> str | None:
        from rapidfuzz import fuzz, process

        exported = [each.decode() for each in re.findall(_EXPORTED, self.code(module) or b"")]
        best = process.extractOne(name, exported, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_LIKENESS)
        return best[0] if best else None
