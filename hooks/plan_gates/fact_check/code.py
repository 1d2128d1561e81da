"""The files that may be sent to a model. All evidence is read through here."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import nfc
from plan_gates.core.source import Source, decode_source
from plan_gates.fact_check.secrets import has_a_secret_name, holds_a_private_key
from plan_gates.facts.needles import words_in
from plan_gates.repo.workspace import Workspace

_MAX_BYTES = 2 * 1024 * 1024
_NOT_WORTH_A_SEARCH = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third_party|dist)/"
    r"|(?:\.(?:min\.\w+|map|lock|sum|svg|png|jpe?g|gif|webp|ico|pdf|woff2?|[ct]sv|jsonl|log|snap)|-lock\.\w+)$"
)


class Code:
    """The tracked text of the workspace's snapshot, as git has it, less links, ignored files and likely secrets."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.snapshot = workspace.snapshot
        self._sources: dict[str, Source | None] = {}
        self.is_complete = True  # until a file turns out to be one that a partial clone lacks

    @cached_property
    def _ignored(self) -> set[str]:
        """Return the files that were added in spite of a rule that ignores them."""
        repository, ref = self._workspace.repository, self._workspace.view.to_ref
        assert repository
        tree = [f"--with-tree={repository.git.commit_id(ref)}"] if ref else []
        return set(map(nfc, repository.git.fields("ls-files", "-z", "-c", "-i", "--exclude-standard", *tree)))

    def _bytes(self, path: str) -> bytes | None:
        entry = self.snapshot.entry(path)
        if entry is None or entry.is_link or entry.is_submodule or entry.is_in_conflict or path in self._ignored:
            return None
        data = self.snapshot.read(path, _MAX_BYTES, is_searched=True)
        self.is_complete &= data is not None
        return None if data is None or len(data) == _MAX_BYTES or b"\0" in data else data

    def source(self, path: str) -> Source | None:
        """Return the file, or None if it may not be sent."""
        if path not in self._sources:
            self._sources[path] = None
            if not has_a_secret_name(path) and (data := self._bytes(path)) is not None:
                with suppress(Unreadable):
                    source = decode_source(data, path)
                    self._sources[path] = None if holds_a_private_key(source.text) else source
        return self._sources[path]

    def holders(self, names: Collection[str], is_left_out: Callable[[str], bool]) -> dict[str, list[str]]:
        """Return the paths of the files that have each name. Only `source` tells whether one may be sent."""
        spellings = {(dashes + name).encode(): name for name in names for dashes in ("", "--")}
        wanted, holders = set(spellings), {name: list[str]() for name in names}
        for path in self.snapshot.files if names else ():
            if not (_NOT_WORTH_A_SEARCH.search(path) or is_left_out(path)):
                for name in {spellings[word] for word in wanted.intersection(words_in(self._bytes(path) or b""))}:
                    holders[name].append(path)
        return holders
