"""The files of one state of the project: the index, a commit or the disk, with unsaved texts on top."""

import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from plan_gates.core.locations import nfc
from plan_gates.repo.disk import Disk
from plan_gates.repo.links import through_links
from plan_gates.repo.listing import Entry, Listing, SortedPaths

if TYPE_CHECKING:
    from plan_gates.repo.repository import Repository

# Of a larger file, a reader that wants only the start takes the disk's word for it.
_ALWAYS_VERIFIED = 256 * 1024


class Snapshot(ABC):
    """Paths are relative to the root, normalised, in NFC, and never leave the root."""

    def __init__(self, disk: Disk, texts: Mapping[str, bytes], repository: "Repository | None") -> None:
        self.disk = disk
        self._repository = repository
        self._texts = {nfc(name): text for name, text in texts.items()}
        self._unsaved = SortedPaths(self._texts)

    @property
    @abstractmethod
    def _saved(self) -> SortedPaths: ...

    @abstractmethod
    def _read(self, path: str, limit: int, is_searched: bool) -> bytes | None: ...

    def entry(self, path: str) -> Entry | None:
        """What git records of the file."""
        return None

    def real_path(self, path: str) -> str | None:
        """Return the path with each tracked link followed; None if one leaves the repository or loops."""
        return through_links(path, self.link_text)

    def link_text(self, path: str) -> str | None:
        """Return the target of a link as git stores it; None if git records no link there."""
        entry = self.entry(path)
        if self._repository is None or entry is None or not entry.is_link:
            return None
        return os.fsdecode(self._repository.blob(entry.blob_id) or b"")

    def retype(self, name: str, text: bytes) -> None:
        """Another text for a file that already has an unsaved one, so that every listing still holds."""
        self._texts[nfc(name)] = text

    def holds(self, path: str) -> bool:
        """Whether there is such a file or folder."""
        return not path or self._saved.has(path) or self._unsaved.has(path)

    def has_file(self, path: str) -> bool:
        return self._saved.has_file(path) or path in self._texts

    def names_in(self, folder: str) -> list[str]:
        return sorted({*self._saved.names_in(folder), *self._unsaved.names_in(folder)})

    def read(self, path: str, limit: int, is_searched: bool = False) -> bytes | None:
        """The start of a file; None for a folder, and for anything that a link puts outside the repository."""
        return self._texts[path][:limit] if path in self._texts else self._read(path, limit, is_searched)

    @cached_property
    def files(self) -> list[str]:
        return sorted({*self._saved.files, *self._texts}) if self._texts else self._saved.files

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """Every file and folder, by its last segment. In a large repository, ask only after a lookup has missed."""
        names: dict[str, list[str]] = {}
        folders = {""}
        for path in dict.fromkeys(self.files):
            folder, _, name = path.rpartition("/")
            names.setdefault(name, []).append(path)
            while folder not in folders:
                folders.add(path := folder)
                folder, _, name = path.rpartition("/")
                names.setdefault(name, []).append(path)
        return names

    def ending_in(self, tail: str) -> list[str]:
        tail = f"/{tail}"
        return sorted(path for path in self.by_name.get(tail.rpartition("/")[2], ()) if path.endswith(tail))

    def first_starting(self, prefix: str) -> str | None:
        return self._saved.first_starting(prefix) or self._unsaved.first_starting(prefix)


class GitSnapshot(Snapshot):
    """The index, or a commit."""

    _repository: "Repository"

    def __init__(self, disk: Disk, texts: Mapping[str, bytes], repository: "Repository", commit: str | None) -> None:
        super().__init__(disk, texts, repository)
        self._commit = commit

    @cached_property
    def _saved(self) -> Listing:
        return self._repository.tree(self._commit) if self._commit else self._repository.index

    def entry(self, path: str) -> Entry | None:
        return self._saved.entry(path)

    def _read(self, path: str, limit: int, is_searched: bool) -> bytes | None:
        entry = self.entry(path)
        if entry is None or entry.is_link:
            target = self.real_path(path)
            if target == path:  # git has no link on the way, but the disk may
                target = self.disk.link_target(path)
            return self.read(target, limit) if target else None
        if entry.is_submodule:
            return None
        # The disk nearly always has the very blob, and is the quickest to read.
        reach = max(limit, _ALWAYS_VERIFIED)
        data = self.disk.read(entry.name, reach + 1)
        is_trusted = data is not None and len(data) > reach and self._commit is None
        if data is None or not (is_trusted or entry.is_in_conflict or is_blob(data, entry.blob_id)):
            data = (self._repository.searched_blob if is_searched else self._repository.blob)(entry.blob_id)
        return None if data is None else data[:limit]


class DiskSnapshot(Snapshot):
    """The working tree, staged or not, and what a sparse checkout leaves out of it."""

    @cached_property
    def _saved(self) -> SortedPaths:
        if self._repository is None:
            return SortedPaths(map(nfc, self.disk.walk()))
        rows = self._repository.git.fields("ls-files", "-z", "-t", "--deleted", "--others", "--exclude-standard")
        files = {*self._repository.index.files, *self._repository.intended} ^ {nfc(row[2:].rstrip("/")) for row in rows}
        return SortedPaths(files)

    def entry(self, path: str) -> Entry | None:
        return self._repository.index.entry(path) if self._repository else None

    def _is_sparse(self, path: str) -> bool:
        first = self._repository and self._repository.index.first_starting(f"{path}/")
        entry = self.entry(first or path)
        return entry is not None and entry.is_sparse

    def holds(self, path: str) -> bool:
        return not path or self.disk.spelling(path) is not None or self._unsaved.has(path) or self._is_sparse(path)

    def has_file(self, path: str) -> bool:
        if (spelling := self.disk.spelling(path)) is not None:
            return os.path.isfile(os.path.join(self.disk.root, spelling))
        return path in self._texts or (self.entry(path) is not None and self._is_sparse(path))

    def names_in(self, folder: str) -> list[str]:
        staged = self._repository.index.names_in(folder) if self._repository else ()
        on_disk = self.disk.entries(folder)
        sparse = (name for name in staged if name not in on_disk and self._is_sparse(posixpath.join(folder, name)))
        return sorted({*on_disk, *sparse, *self._unsaved.names_in(folder)})

    def _read(self, path: str, limit: int, is_searched: bool) -> bytes | None:
        data = self.disk.read(path, limit)
        if data is None and self._repository and (entry := self.entry(path)) and entry.is_sparse and not entry.is_link:
            data = self._repository.blob(entry.blob_id)
        return None if data is None else data[:limit]


def blob_ids(data: bytes, algorithm: str = "sha1") -> list[str]:
    """The ids that git gives the content: with its line-end filter, and then without."""
    import hashlib

    forms = (data.replace(b"\r\n", b"\n"), data) if b"\r" in data else (data,)
    return [
        hashlib.new(algorithm, b"blob %d\0%s" % (len(each), each), usedforsecurity=False).hexdigest() for each in forms
    ]


def is_blob(data: bytes, blob_id: str) -> bool:
    return blob_id in blob_ids(data, "sha1" if len(blob_id) == 40 else "sha256")
