"""Looks up files in past commits."""

import os
import re
from functools import lru_cache

from plan_gates.repo.git_program import GitProgram

SUBMODULE = "160000"
_FOLDER = "40000"
_KEPT_TREES = 512


class MissingHistory(Exception):
    """The clone lacks a commit or a tree."""


class Trees:
    """git could look up `COMMIT:PATH` itself, but it calls a file missing if a partial clone lacks its content."""

    def __init__(self, git: GitProgram, id_bytes: int) -> None:
        self._git = git
        self._entry = re.compile(rb"0?(\d+) ([^\0]+)\0(.{%d})" % id_bytes, re.DOTALL)
        self._entries = lru_cache(maxsize=_KEPT_TREES)(self._read)

    def file_id(self, commit: str, path: str) -> str | None:
        """Return the id of the file's content; None if there is no such file. Raises MissingHistory."""
        mode, object_id = _FOLDER, f"{commit}^{{tree}}"
        for name in os.fsencode(path).split(b"/"):
            if mode != _FOLDER or (entry := self._entries(object_id).get(name)) is None:
                return None
            mode, object_id = entry[0].decode(), entry[1].hex()
        return None if mode in (_FOLDER, SUBMODULE) else object_id

    def _read(self, tree_id: str) -> dict[bytes, tuple[bytes, bytes]]:
        if (data := self._git.blob(tree_id)) is None:
            raise MissingHistory
        return {name: (mode, object_id) for mode, name, object_id in self._entry.findall(data)}
