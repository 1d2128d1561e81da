"""Follows the `cd` commands of a plan, to tell where its reader stands."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache

from plan_gates.documents.shell import ROOT_COMMAND
from plan_gates.gates.leaks.machine import InCheckout, Machine

# Matches `cd ` and `pushd "`, up to the folder's name. It does not match `bin/cd `.
_CHANGE_OF_FOLDER = r"(?<![\w/.-])(?:cd|pushd|Set-Location) +[\"']?"
# Matches `src/web` and `.`, and the same after the command that gives the root. It does not match `/tmp` or `$dir`.
_FOLDER_INSIDE = rf"(?:{re.escape(ROOT_COMMAND)}\"?/?|(?=[\w.]))(?P<folder>[\w./@+-]*+)(?!:)"


class FolderChanges:
    def __init__(self, text: str, machine: Machine, in_checkouts: Mapping[int, InCheckout]) -> None:
        """`in_checkouts` has each path of the text that lies in a checkout, by its offset."""
        self._away_from_the_root: list[int] = []
        self._first_exit: int | None = None  # the first `cd` that may leave the repository
        is_nested = cache(machine.is_a_nested_repository)
        for change in re.finditer(_CHANGE_OF_FOLDER, text):
            offset = change.end()
            folder = in_checkouts[offset].path if offset in in_checkouts else _relative_folder(text, offset)
            if folder not in ("", "."):
                self._away_from_the_root.append(offset)
            if self._first_exit is None and (folder is None or is_nested(folder)):
                self._first_exit = offset

    def leaves_the_root(self, start: int, end: int) -> bool:
        """Whether a `cd` between the two offsets goes to any folder but the root."""
        return bisect_left(self._away_from_the_root, start) < bisect_left(self._away_from_the_root, end)

    def leaves_the_repository(self, end: int) -> bool:
        """Whether a `cd` before the offset may go where git would name another root, or none."""
        return self._first_exit is not None and self._first_exit < end


def _relative_folder(text: str, offset: int) -> str | None:
    """Return the folder that is named at the offset, or None if it may lie outside the repository."""
    named = re.compile(_FOLDER_INSIDE).match(text, offset)
    if named is None or ".." in named["folder"].split("/"):
        return None
    return named["folder"]
