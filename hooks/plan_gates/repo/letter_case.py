"""Finds the true spelling of a name that was typed on a disk that ignores letter case, as macOS's and Windows' do."""

import posixpath
from collections.abc import Collection

from plan_gates.core.locations import nfc
from plan_gates.repo.disk import Disk
from plan_gates.repo.listing import SortedPaths


def respelled(name: str, index: SortedPaths, disk: Disk) -> str:
    """Return the name with each part as the index spells it or, if that part is not tracked, as the disk does."""
    if index.has(nfc(name)):
        return name
    found = ""
    for part in name.split("/"):
        spelling = _match(part, index.names_in(nfc(found))) or _match(part, disk.entries(found)) or part
        found = posixpath.join(found, spelling)
    return found


def _match(part: str, names: Collection[str]) -> str | None:
    if nfc(part) in names:
        return part
    wanted = nfc(part).lower()
    return next((name for name in names if name.lower() == wanted), None)
