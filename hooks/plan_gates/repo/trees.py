"""Looks into git's trees, and compares them."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache

from plan_gates.core.locations import nfc
from plan_gates.repo.libgit2 import FOLDER, ID_BYTES, SUBMODULE, ObjectStore, Tree

_KEPT_TREES = 256


class Trees:
    """A tree goes by its id. Every method may raise MissingObject."""

    def __init__(self, objects: ObjectStore) -> None:
        self._read = lru_cache(maxsize=_KEPT_TREES)(objects.tree)

    def file_id(self, root: bytes, path: str) -> str | None:
        """Return the id of the file's content; None if there is no such file."""
        entry: bytes | None = FOLDER + root
        for name in os.fsencode(path).split(b"/"):
            entry = self._folder(entry).get(name)
        return _content_id(entry)

    def differences(self, root: bytes, parents: Sequence[bytes]) -> Iterator[tuple[str, str | None, str | None]]:
        """Yield each file that differs from all the parents, with the id of its content before and after."""
        pending: list[tuple[bytes, Tree, list[Tree]]] = [(b"", self._read(root), list(map(self._read, parents)))]
        while pending:
            folder, now, befores = pending.pop()
            for name in {name for name, _ in now.items() ^ befores[0].items()} if befores else now:
                entry, olds = now.get(name), [before.get(name) for before in befores]
                if entry in olds:
                    continue
                below, below_before = self._folder(entry), list(map(self._folder, olds))
                if below or any(below_before):
                    pending.append((folder + name + b"/", below, below_before))
                old, new = next(filter(None, map(_content_id, olds)), None), _content_id(entry)
                if old or new:
                    yield nfc(os.fsdecode(folder + name)), old, new

    def _folder(self, entry: bytes | None) -> Tree:
        return self._read(entry[-ID_BYTES:]) if entry and entry.startswith(FOLDER) else {}


def _content_id(entry: bytes | None) -> str | None:
    return entry[-ID_BYTES:].hex() if entry and not entry.startswith((FOLDER, SUBMODULE)) else None
