"""The working tree, compared as git compares it: letter case counts on every system, and NFC equals NFD."""

import os
import unicodedata
from collections.abc import Iterator

_NEVER_SEARCHED = frozenset({".git", "node_modules", ".venv", "__pycache__"})


def nfc(path: str) -> str:
    return path if path.isascii() else unicodedata.normalize("NFC", path)


class Disk:
    def __init__(self, root: str) -> None:
        self.root = root
        self._entries: dict[str, dict[str, str]] = {}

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

    def walk(self, folder: str = "") -> Iterator[str]:
        """Every file below the folder, less those of nested repositories and installed packages."""
        top = os.path.normpath(os.path.join(self.root, folder))
        for current, folders, files in os.walk(top):
            if current != top and (".git" in folders or ".git" in files):
                folders.clear()
                continue
            folders[:] = sorted(set(folders) - _NEVER_SEARCHED)
            prefix = os.path.relpath(current, self.root).replace(os.sep, "/")
            yield from (name if prefix == "." else f"{prefix}/{name}" for name in sorted(files))
