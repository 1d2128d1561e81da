"""What the files hold, in the state that is judged and in the commit before it."""

import os
from contextlib import suppress
from functools import cached_property

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_outside, nfc
from plan_gates.core.source import decode_source
from plan_gates.repo.workspace import Workspace

_FIRST_READ = 256 * 1024  # enough for most files, and to tell that a large one is not text
_LARGEST = 256 * 1024 * 1024


class Contents:
    """Bytes are empty where there is no text to search, and None where there is some that cannot be read."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.snapshot = workspace.snapshot

    def now(self, path: str) -> bytes | None:
        data = self.snapshot.read(path, _FIRST_READ, is_searched=True)
        if data is None:
            return None if self._is_a_file(path) else b""
        if len(data) == _FIRST_READ and _is_text(data):
            data = self.snapshot.read(path, _LARGEST, is_searched=True)
        if data is None or len(data) == _LARGEST:
            return None
        return data if _is_text(data) else b""

    def _is_a_file(self, path: str) -> bool:
        if entry := self.snapshot.entry(path):
            return not (entry.is_link or entry.is_submodule) and self.snapshot.has_file(path)
        return self.snapshot.has_file(path) and not self.is_link(path)

    def is_link(self, path: str) -> bool:
        entry = self.snapshot.entry(path)
        return entry.is_link if entry else os.path.islink(self._workspace.path(path))

    def before(self, path: str) -> bytes | None:
        """What the file held before this commit, following a rename. This loads pygit2, so ask only after a miss."""
        repository, blob_id = self._workspace.repository, self._workspace.change.earlier_id(path)
        data = repository.searched_blob(blob_id) if repository and blob_id else b""
        return data if data is None or _is_text(data) else b""

    @cached_property
    def changed(self) -> list[str]:
        """The files that may have held something else before. A renamed one goes by its new path."""
        workspace = self._workspace
        paths = {*workspace.change.differences, *map(nfc, workspace.texts)}
        if workspace.repository and workspace.view.working_tree:
            paths.update(map(nfc, workspace.repository.git.fields("ls-files", "-z", "--modified")))
        inside = (path for path in paths if not is_outside(path) and not workspace.change.moves.get(path))
        return sorted(path for path in inside if not self._is_submodule(path))

    def _is_submodule(self, path: str) -> bool:
        entry = self.snapshot.entry(path)
        return entry is not None and entry.is_submodule


def _is_text(data: bytes) -> bool:
    """Tell text from binary data as git does, by a NUL near the start."""
    return data.find(b"\0", 0, 8000) < 0


def text_of(data: bytes | None) -> str | None:
    """None if it could not be read, or is not UTF-8."""
    with suppress(Unreadable):
        return None if data is None else decode_source(data, "").text
    return None
