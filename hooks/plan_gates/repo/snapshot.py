"""The files of one state of the project: the index, a commit or the disk, with unsaved texts on top.

An *unsaved text* stands in for a file, as an editor's buffer does. A *blob* is a file's content as git stores it.
A *sparse* file is one that git tracks, but that a sparse checkout leaves off the disk.
"""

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

# A file of up to this size is read whole, even if only its start is wanted, so that it can be compared with its blob.
_WHOLE_READ_BYTES = 256 * 1024
_SHA_1_LENGTH = 40  # in hexadecimal digits


class Snapshot(ABC):
    """Lists and reads files. Paths are relative to the root, normalised, in NFC, and never leave the root."""

    def __init__(self, disk: Disk, texts: Mapping[str, bytes], repository: "Repository | None") -> None:
        self.disk = disk
        self._repository = repository
        self._texts = {nfc(name): text for name, text in texts.items()}
        self._unsaved = SortedPaths(self._texts)

    @property
    @abstractmethod
    def _saved(self) -> SortedPaths:
        """The files, apart from the unsaved texts."""

    @abstractmethod
    def _read(self, path: str, limit: int, is_searched: bool) -> bytes | None:
        """Do what `read` does, for a file that has no unsaved text."""

    def entry(self, path: str) -> Entry | None:
        """Return what git records of the file; None if git does not track it."""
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
        """Replace an unsaved text. The file must have one already, since the lists of files are not made again."""
        self._texts[nfc(name)] = text

    def holds(self, path: str) -> bool:
        """Whether there is such a file or folder. The empty path is the root."""
        return not path or self._saved.has(path) or self._unsaved.has(path)

    def has_file(self, path: str) -> bool:
        return self._saved.has_file(path) or path in self._texts

    def names_in(self, folder: str) -> list[str]:
        return sorted({*self._saved.names_in(folder), *self._unsaved.names_in(folder)})

    def read(self, path: str, limit: int, is_searched: bool = False) -> bytes | None:
        """Return a file's first `limit` bytes; None for a folder, and for what a link puts outside the repository.

        Pass `is_searched` when reading many files for a search: blobs then come from a reader that is quicker in bulk.
        """
        if path in self._texts:
            return self._texts[path][:limit]
        return self._read(path, limit, is_searched)

    @cached_property
    def files(self) -> list[str]:
        return sorted({*self._saved.files, *self._texts}) if self._texts else self._saved.files

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """Every file and folder, by its last segment. In a large repository, ask only after a lookup has missed."""
        names: dict[str, list[str]] = {}
        listed_folders = {""}
        for path in dict.fromkeys(self.files):  # The index lists a file in conflict several times.
            folder, _, name = path.rpartition("/")
            names.setdefault(name, []).append(path)
            while folder not in listed_folders:
                listed_folders.add(folder)
                above, _, name = folder.rpartition("/")
                names.setdefault(name, []).append(folder)
                folder = above
        return names

    def ending_in(self, tail: str) -> list[str]:
        """Return the longer paths that end in these segments, such as `src/shop/cart.py` for `shop/cart.py`."""
        ending = f"/{tail}"
        namesakes = self.by_name.get(posixpath.basename(tail), ())
        return sorted(path for path in namesakes if path.endswith(ending))

    def first_starting(self, prefix: str) -> str | None:
        """Return a file whose path starts with the prefix; None if there is none."""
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
        # A path with no entry may still lead through a link: if `docs` is one, git has no entry for `docs/a.md`.
        if entry is None or entry.is_link:
            target = self._linked_file(path)
            return self.read(target, limit) if target else None
        if entry.is_submodule:
            return None
        data = self._copy_on_disk(entry, limit)
        if data is None:
            read_blob = self._repository.searched_blob if is_searched else self._repository.blob
            data = read_blob(entry.blob_id)
        return None if data is None else data[:limit]

    def _linked_file(self, path: str) -> str | None:
        """Return where the links on the path lead; None if there are none, or if they leave the repository.

        If `docs` is a link to `site/docs`, then `docs/a.md` leads to `site/docs/a.md`.
        """
        by_tracked_links = self.real_path(path)
        if by_tracked_links != path:
            return by_tracked_links
        return self.disk.link_target(path)  # The disk may have a link that git does not track.

    def _copy_on_disk(self, entry: Entry, limit: int) -> bytes | None:
        """Return the file from the disk, which is quicker than asking git; None if it may differ from the blob."""
        most_bytes = max(limit, _WHOLE_READ_BYTES)
        data = self.disk.read(entry.name, most_bytes + 1)  # The extra byte shows whether the file is longer.
        if data is None:
            return None
        if entry.is_in_conflict:  # The index has no one blob for such a file.
            return data
        # The start of a longer file cannot be checked against the blob's id. It is trusted for the index, which the
        # disk nearly always matches, and not for a commit, which may be of any age.
        is_only_the_start = len(data) > most_bytes
        is_index = self._commit is None
        if is_only_the_start and is_index:
            return data
        return data if is_blob(data, entry.blob_id) else None


class DiskSnapshot(Snapshot):
    """The working tree, staged or not, and what a sparse checkout leaves out of it.

    `files` omits what git ignores. `holds`, `has_file` and `names_in` ask the disk, and so find ignored files too.
    """

    @cached_property
    def _saved(self) -> SortedPaths:
        if self._repository is None:
            return SortedPaths(map(nfc, self.disk.walk()))
        marked_to_add = self._repository.intended  # by `git add -N`
        tracked = {*self._repository.index.files, *marked_to_add}
        # A row is `R gone.py` for a deleted file, `? new.py` for an untracked one, or `? lib/` for a nested repository.
        rows = self._repository.git.fields("ls-files", "-z", "-t", "--deleted", "--others", "--exclude-standard")
        # The name is enough to tell those apart: a listed file that git tracks is deleted, and any other is untracked.
        deleted_or_untracked = {nfc(row[len("R ") :].rstrip("/")) for row in rows}
        still_there = tracked - deleted_or_untracked
        untracked = deleted_or_untracked - tracked
        return SortedPaths([*still_there, *untracked])

    def entry(self, path: str) -> Entry | None:
        return self._repository.index.entry(path) if self._repository else None

    def _is_sparse(self, path: str) -> bool:
        """Whether the path is a sparse file, or a folder of them.

        The index marks only files as sparse, so a folder's first file answers for the folder.
        """
        if self._repository is None:
            return False
        first_inside = self._repository.index.first_starting(f"{path}/")
        entry = self.entry(first_inside or path)
        return entry is not None and entry.is_sparse

    def holds(self, path: str) -> bool:
        if not path or self._is_on_disk(path):
            return True
        return self._unsaved.has(path) or self._is_sparse(path)

    def _is_on_disk(self, path: str) -> bool:
        return self.disk.spelling(path) is not None

    def has_file(self, path: str) -> bool:
        spelling = self.disk.spelling(path)  # The disk may store an accent in another Unicode form.
        if spelling is not None:
            return os.path.isfile(os.path.join(self.disk.root, spelling))
        if path in self._texts:
            return True
        is_tracked_file = self.entry(path) is not None  # A folder has no entry.
        return is_tracked_file and self._is_sparse(path)

    def names_in(self, folder: str) -> list[str]:
        staged = self._repository.index.names_in(folder) if self._repository else ()
        names = {*self.disk.entries(folder), *self._unsaved.names_in(folder)}
        for name in staged:
            if name not in names and self._is_sparse(posixpath.join(folder, name)):
                names.add(name)
        return sorted(names)

    def _read(self, path: str, limit: int, is_searched: bool) -> bytes | None:
        data = self.disk.read(path, limit)
        if data is None:
            data = self._sparse_content(path)
        return None if data is None else data[:limit]

    def _sparse_content(self, path: str) -> bytes | None:
        """Return the blob of a regular file that a sparse checkout leaves out; None for any other path."""
        if self._repository is None:
            return None
        entry = self.entry(path)
        if entry is None or entry.is_link or not entry.is_sparse:
            return None
        return self._repository.blob(entry.blob_id)


def blob_ids(data: bytes, algorithm: str = "sha1") -> list[str]:
    """Return the ids that git may give the content: first with CRLF turned into LF, and then as it is."""
    import hashlib

    forms = [data]
    if b"\r" in data:
        forms.insert(0, data.replace(b"\r\n", b"\n"))
    ids = []
    for form in forms:
        header = b"blob %d\0" % len(form)
        ids.append(hashlib.new(algorithm, header + form, usedforsecurity=False).hexdigest())
    return ids


def is_blob(data: bytes, blob_id: str) -> bool:
    """Whether the content is that of the blob with this id."""
    algorithm = "sha1" if len(blob_id) == _SHA_1_LENGTH else "sha256"
    return blob_id in blob_ids(data, algorithm)
