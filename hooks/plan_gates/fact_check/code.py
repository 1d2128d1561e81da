"""The tracked files as a reviewer may see them. All that is sent of the code is read through here."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from plan_gates.core.locations import nfc
from plan_gates.core.source import Source
from plan_gates.core.text import printable
from plan_gates.fact_check.masking import masked
from plan_gates.fact_check.secret_files import has_a_secret_name, holds_a_private_key
from plan_gates.repo.workspace import Workspace

_MAX_BYTES = 2 * 1024 * 1024


class Withheld(Exception):
    """A file may not be sent. The message says why, in words that follow the file's name."""


class Code:
    """The text that git has in the workspace's snapshot, masked. A file goes by its masked name."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._snapshot = workspace.snapshot
        self._sources: dict[str, Source] = {}
        self._contents: dict[str, bytes] = {}
        self._unsearchable: set[str] = set()

    @cached_property
    def _paths(self) -> dict[str, str]:
        """Return each file's path, by its masked name."""
        paths = self._snapshot.files
        # A path may hold a secret too. Masking keeps the lines, so all paths are masked in one call, a path to a line.
        names = self.masked(Source("", "\n".join(map(printable, paths)))).text.split("\n")
        return dict(zip(names, paths, strict=False))  # With no paths, there is still one empty name.

    @cached_property
    def names(self) -> list[str]:
        return list(self._paths)

    def names_of(self, paths: Iterable[str]) -> list[str]:
        names = {path: name for name, path in self._paths.items()}
        return [names[path] for path in paths if path in names]

    def masked(self, source: Source) -> Source:
        return masked(source, self._workspace.config.allowed_accounts)

    def source(self, name: str) -> Source:
        """Return the masked file. Raises Withheld."""
        if name not in self._sources:
            content = self._content(name)
            if has_a_secret_name(self._paths[name]):
                raise Withheld("is withheld, as its name suggests a secret")
            source = Source(name, content.decode("utf-8-sig", errors="replace"))
            if holds_a_private_key(source.text):
                raise Withheld("is withheld, as it holds a private key")
            self._sources[name] = self.masked(source)
        return self._sources[name]

    def sources_with(self, names: Iterable[str], words: list[bytes], any_case: bool) -> Iterator[Source]:
        """Yield those of the files that may be sent, and that had one of the words before they were masked.

        This spares a search the masking of all the other files. With `any_case`, the words must be in lower case.
        """
        for name in names:
            if name in self._unsearchable:
                continue
            try:
                content = self._content(name)
                if any_case:
                    content = content.lower()
                if any(map(content.__contains__, words)):
                    yield self.source(name)
            except Withheld:
                self._unsearchable.add(name)

    def _content(self, name: str) -> bytes:
        """Return the file's bytes, if it is ordinary tracked text. Raises Withheld."""
        if name in self._contents:
            return self._contents[name]
        path = self._paths.get(name)
        entry = self._snapshot.entry(path) if path else None
        if path is None or entry is None:
            raise Withheld("is no file that git tracks")
        if entry.is_link or entry.is_submodule:
            raise Withheld("is a link or a submodule, which is never followed")
        if entry.is_in_conflict:
            raise Withheld("has a merge conflict")
        if path in self._ignored:
            raise Withheld("is withheld, as git is told to ignore it")
        content = self._snapshot.read(path, _MAX_BYTES, is_searched=True)
        if content is None:
            raise Withheld("is tracked, but this partial clone lacks its content")
        if len(content) == _MAX_BYTES or b"\0" in content:
            raise Withheld("is binary, or over 2 MiB")
        self._contents[name] = content
        return content

    @cached_property
    def _ignored(self) -> set[str]:
        """Return the files that were added in spite of a rule that ignores them."""
        repository, ref = self._workspace.repository, self._workspace.view.to_ref
        assert repository
        tree = [f"--with-tree={repository.git.commit_id(ref)}"] if ref else []
        return set(map(nfc, repository.git.fields("ls-files", "-z", "-c", "-i", "--exclude-standard", *tree)))
