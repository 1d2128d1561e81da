"""The working tree, compared as git compares it: letter case counts on every system, and NFC equals NFD."""

import os
import stat
from collections.abc import Iterator

from plan_gates.core.locations import nfc
from plan_gates.repo.root import leaves, name_from

_NEVER_SEARCHED = frozenset({".git", "node_modules", ".venv", "__pycache__"})


class Disk:
    """Lists and reads what lies below the root. Paths are from the root, and a folder is listed only once."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._entries: dict[str, dict[str, str]] = {}
        self._inside: dict[str, bool] = {"": True}

    def entries(self, folder: str) -> dict[str, str]:
        """Return the names in a folder, as a table from each name in NFC to its spelling on the disk."""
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
            above = folder.rpartition("/")[0]
            self._inside[folder] = self.stays_inside(above) and not self._is_link_out(folder)
        return self._inside[folder]

    def _is_link_out(self, path: str) -> bool:
        return os.path.islink(f"{self.root}/{path}") and leaves(self.root, path)

    def link_target(self, path: str) -> str | None:
        """Where a link, or a path through one, leads; None if there is no link or it leaves the repository."""
        spelling = self.spelling(path)
        if spelling is None or leaves(self.root, spelling):
            return None
        real_path = os.path.realpath(os.path.join(self.root, spelling))
        target = os.path.relpath(real_path, self.root).replace(os.sep, "/")
        return nfc(target) if target != spelling else None

    def read(self, path: str, limit: int) -> bytes | None:
        """Return the first `limit` bytes of a regular file inside the repository; None for anything else."""
        if not path.isascii():
            path = self.spelling(nfc(path)) or path
        try:
            size = self._size_of_regular_file(path)
            if size is None:
                return None
            # This is cheaper than open(), which counts when thousands of files are read.
            descriptor = os.open(f"{self.root}/{path}", os.O_RDONLY | getattr(os, "O_BINARY", 0))
            try:
                return os.read(descriptor, min(limit, size))
            finally:
                os.close(descriptor)
        except (OSError, ValueError):
            return None

    def _size_of_regular_file(self, path: str) -> int | None:
        """Return the file's size, following links; None if it is no regular file, or lies outside the repository."""
        folder = path.rpartition("/")[0]
        if ".." in path.split("/") or not self.stays_inside(folder):
            return None
        full_path = f"{self.root}/{path}"
        status = os.lstat(full_path)
        if stat.S_ISLNK(status.st_mode):
            if leaves(self.root, path):
                return None
            status = os.stat(full_path)
        return status.st_size if stat.S_ISREG(status.st_mode) else None

    def walk(self, folder: str = "") -> Iterator[str]:
        """Every file below the folder, less those of nested repositories and installed packages.

        A folder that cannot be listed yields the made-up name `FOLDER/*.md`, which stands for any plans in it.
        A caller that tries to read that name fails and says so, and thus the folder is not passed over in silence.
        """
        refusals: list[OSError] = []
        top = os.path.normpath(os.path.join(self.root, folder))
        for current, folders, files in os.walk(top, onerror=refusals.append):
            if current != top and (".git" in folders or ".git" in files):
                folders.clear()
                continue
            folders[:] = sorted(set(folders) - _NEVER_SEARCHED)
            prefix = name_from(self.root, current)
            for name in sorted(files):
                yield name if prefix == "." else f"{prefix}/{name}"
        for refusal in refusals:
            if isinstance(refusal, PermissionError):
                yield name_from(self.root, os.path.join(refusal.filename, "*.md"))
