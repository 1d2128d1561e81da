"""The working tree, compared as git compares it: letter case counts on every system, and NFC equals NFD."""

import os
import stat
from collections.abc import Iterator

from plan_gates.core.locations import nfc
from plan_gates.repo.root import leaves, name_from

_NEVER_SEARCHED = frozenset({".git", "node_modules", ".venv", "__pycache__"})


class Disk:
    def __init__(self, root: str) -> None:
        self.root = root
        self._entries: dict[str, dict[str, str]] = {}
        self._inside: dict[str, bool] = {"": True}

    def entries(self, folder: str) -> dict[str, str]:
        """The names in a folder, from NFC to their spelling on disk."""
        if folder not in self._entries:
            try:
                names = os.listdir(os.path.join(self.root, folder))
            except (OSError, ValueError):
                names = []
            self._entries[folder] = {nfc(name): name for name in names}
        return self._entries[folder]

    def spelling(self, path: str) -> str | None:
        """The path as the disk spells it, if it is there."""
        found = ""
        for part in path.split("/"):
            name = self.entries(found).get(part)
            if name is None:
                return None
            found = f"{found}/{name}" if found else name
        return found

    def ignores_case_of(self, path: str) -> bool:
        """Whether the file is there, and is found in any letter case."""
        try:
            return os.path.samefile(f"{self.root}/{path.swapcase()}", f"{self.root}/{path}")
        except (OSError, ValueError):
            return False

    def stays_inside(self, folder: str) -> bool:
        """Whether no link on the way to the folder leaves the repository."""
        if folder not in self._inside:
            is_link = os.path.islink(f"{self.root}/{folder}")
            above = folder.rpartition("/")[0]
            self._inside[folder] = self.stays_inside(above) and not (is_link and leaves(self.root, folder))
        return self._inside[folder]

    def link_target(self, path: str) -> str | None:
        """Where a link, or a path through one, leads; None if there is no link or it leaves the repository."""
        spelling = self.spelling(path)
        if spelling is None or leaves(self.root, spelling):
            return None
        real = os.path.relpath(os.path.realpath(os.path.join(self.root, spelling)), self.root).replace(os.sep, "/")
        return nfc(real) if real != spelling else None

    def read(self, path: str, limit: int) -> bytes | None:
        """The start of a regular file inside the repository."""
        spelling = path if path.isascii() else self.spelling(nfc(path)) or path
        full = f"{self.root}/{spelling}"
        try:
            if ".." in spelling.split("/") or not self.stays_inside(spelling.rpartition("/")[0]):
                return None
            status = os.lstat(full)
            if stat.S_ISLNK(status.st_mode) and not leaves(self.root, spelling):
                status = os.stat(full)
            if not stat.S_ISREG(status.st_mode):
                return None
            descriptor = os.open(full, os.O_RDONLY | getattr(os, "O_BINARY", 0))  # cheaper than open(), for thousands
            try:
                return os.read(descriptor, min(limit, status.st_size))
            finally:
                os.close(descriptor)
        except (OSError, ValueError):
            return None

    def walk(self, folder: str = "") -> Iterator[str]:
        """Every file below the folder, less those of nested repositories and installed packages.

        A folder that cannot be listed yields `FOLDER/*.md`, so that the plans which it may hold are not passed over.
        """
        refusals: list[OSError] = []
        top = os.path.normpath(os.path.join(self.root, folder))
        for current, folders, files in os.walk(top, onerror=refusals.append):
            if current != top and (".git" in folders or ".git" in files):
                folders.clear()
                continue
            folders[:] = sorted(set(folders) - _NEVER_SEARCHED)
            prefix = name_from(self.root, current)
            yield from (name if prefix == "." else f"{prefix}/{name}" for name in sorted(files))
        for refusal in refusals:
            if isinstance(refusal, PermissionError):
                yield name_from(self.root, os.path.join(refusal.filename, "*.md"))
