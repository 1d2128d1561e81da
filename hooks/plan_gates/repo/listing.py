"""A sorted list of files, searched by bisection, so that a large repository costs little more than a small one."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from typing import NamedTuple

from plan_gates.core.locations import nfc

_ID_COLUMN = len("H 100644 ")


class Entry(NamedTuple):
    name: str  # as git spells it
    blob_id: str
    is_link: bool
    is_submodule: bool
    is_sparse: bool  # a sparse checkout leaves it off the disk
    is_in_conflict: bool


class SortedPaths:
    """Files in NFC. A folder is there if a file is in it."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = sorted(files)

    def first_starting(self, prefix: str) -> str | None:
        position = bisect_left(self.files, prefix)
        return self.files[position] if position < len(self.files) and self.files[position].startswith(prefix) else None

    def has_file(self, path: str) -> bool:
        return self.first_starting(path) == path

    def has(self, path: str) -> bool:
        return self.has_file(path) or self.first_starting(f"{path}/") is not None

    def names_in(self, folder: str) -> list[str]:
        prefix = f"{folder}/" if folder else ""
        names, position = [], bisect_left(self.files, prefix)
        while position < len(self.files) and self.files[position].startswith(prefix):
            name, slash, _ = self.files[position][len(prefix) :].partition("/")
            names.append(name)
            position = bisect_left(self.files, f"{prefix}{name}0") if slash else position + 1  # "0" follows "/"
        return sorted(set(names))


class Listing(SortedPaths):
    """The index or a commit, from rows as `git ls-files -t --stage -z` prints them."""

    def __init__(self, rows: str) -> None:
        self._rows = rows.split("\0")[:-1]
        self._width = width = rows.find("\t") + 1
        if rows.isascii():  # git has sorted them
            self.files = [row[width:] for row in self._rows]
        else:
            self._rows.sort(key=lambda row: nfc(row[width:]))
            self.files = [nfc(row[width:]) for row in self._rows]

    @property
    def is_sparse(self) -> bool:
        return any(row.startswith("S") for row in self._rows)

    def names_of(self, blob_ids: tuple[str, ...]) -> list[str]:
        """The files that have one of these contents, as git spells them."""
        return [row[self._width :] for row in self._rows if row.startswith(blob_ids, _ID_COLUMN)]

    def without(self, paths: Collection[str]) -> "Listing":
        return Listing(
            "".join(f"{row}\0" for row, path in zip(self._rows, self.files, strict=True) if path not in paths)
        )

    def entry(self, path: str) -> Entry | None:
        position = bisect_left(self.files, path)
        if position == len(self.files) or self.files[position] != path:
            return None
        row = self._rows[position]
        tag, mode, blob_id, stage = row[: self._width].split()
        return Entry(row[self._width :], blob_id, mode == "120000", mode == "160000", tag == "S", stage != "0")
