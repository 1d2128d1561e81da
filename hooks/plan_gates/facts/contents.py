"""What the files hold, in the state that is judged and in the commit before it."""

import os
from contextlib import suppress
from functools import cached_property

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_outside, nfc
from plan_gates.core.source import decode_source
from plan_gates.repo.git_program import GitFailed
from plan_gates.repo.snapshot import is_blob
from plan_gates.repo.workspace import Workspace

_FIRST_READ = 256 * 1024  # enough for most files, and to tell that a large one is not text
# The snapshot hashes each file that it reads. Past this many, it is cheaper to ask git which ones differ.
_FEW_READS = 200
_LARGEST = 256 * 1024 * 1024


class Contents:
    """Bytes are empty where there is no text to search, and None where there is some that cannot be read."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.snapshot = workspace.snapshot
        self._reads = 0

    def now(self, path: str) -> bytes | None:
        self._reads += 1
        is_on_disk = self._reads > _FEW_READS and self._unstaged is not None and path not in self._unstaged
        data = self._workspace.disk.read(path, _FIRST_READ) if is_on_disk and not self._workspace.view.to_ref else None
        data = self.snapshot.read(path, _FIRST_READ) if data is None else data
        if data is None:
            return None if self._is_a_file(path) else b""
        if len(data) == _FIRST_READ and _is_text(data):
            data = self.snapshot.read(path, _LARGEST)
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
        """It follows a rename. This may load pygit2, so ask only after a miss."""
        change = self._workspace.change
        if is_outside(path) or change.earlier_id(path) is None:
            return b""
        data = change.earlier_content(path)
        return data if data is None or _is_text(data) else b""

    def is_unchanged(self, path: str, data: bytes) -> bool:
        blob_id = None if is_outside(path) else self._workspace.change.earlier_id(path)
        return blob_id is not None and is_blob(data, blob_id)

    @cached_property
    def _unstaged(self) -> set[str] | None:
        """The files that are not on the disk as they are in the index; None if git cannot tell."""
        if repository := self._workspace.repository:
            with suppress(GitFailed):
                modified = repository.git.fields("ls-files", "-z", "--modified")
                return set(map(nfc, [*modified, *self._workspace.texts]))
        return None

    @cached_property
    def changed(self) -> list[str]:
        """The files that may have held something else before. A renamed one goes by its new path."""
        workspace = self._workspace
        paths = {*workspace.change.differences, *map(nfc, workspace.texts)}
        paths.update(self._unstaged or () if workspace.view.working_tree else ())
        return sorted(path for path in paths if not workspace.change.moves.get(path) and not self._is_submodule(path))

    def _is_submodule(self, path: str) -> bool:
        entry = self.snapshot.entry(path)
        return entry is not None and entry.is_submodule


def _is_text(data: bytes) -> bool:
    """As git tells."""
    return data.find(b"\0", 0, 8000) < 0


def text_of(data: bytes | None) -> str | None:
    """None if it could not be read, or is not UTF-8."""
    with suppress(Unreadable):
        return None if data is None else decode_source(data, "").text
    return None
