"""Finds the name that a plan had before it was renamed.

git's own search fails where a clone lacks content, and loses a task list that is ticked as it is moved.
"""

import posixpath
import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from plan_gates.core.locations import is_markdown
from plan_gates.plan.conventions.names import is_feature_file, unarchived

_MOST_COMPARED = 200  # deleted files whose content is read
_LEAST_SHARED_LINES = 0.5
_TICKED_BOX = rb"\[[xX]\]"


class Renames:
    """Compares a plan with the files that were deleted as it came. `read` gives the content that has an id."""

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self.lines_in = lru_cache(maxsize=_MOST_COMPARED + 1)(lambda blob_id: lines_of(read(blob_id) or b""))

    def former_name(self, name: str, lines: frozenset[bytes], deleted: Mapping[str, str]) -> str | None:
        """Return the deleted file of the same name, or else the one that shares most lines with the plan.

        `deleted` has the id of each deleted file's content.
        """
        candidates = list(filter(is_markdown, deleted))
        if namesakes := [old for old in candidates if _own_name(old) == _own_name(name)]:
            return namesakes[0]
        shares = {old: _share(lines, self.lines_in(deleted[old])) for old in candidates[:_MOST_COMPARED]}
        alike = [old for old in shares if shares[old] >= _LEAST_SHARED_LINES]
        return max(alike, key=lambda old: shares[old], default=None)


def lines_of(content: bytes) -> frozenset[bytes]:
    """Return the lines that are not blank, with every box empty."""
    unticked = re.sub(_TICKED_BOX, b"[ ]", content)
    return frozenset(filter(None, map(bytes.strip, unticked.splitlines())))


def _share(ours: frozenset[bytes], theirs: frozenset[bytes]) -> float:
    return len(ours & theirs) / max(len(ours), len(theirs), 1)


def _own_name(name: str) -> str:
    """Return the last name, with its folder if it is one such as tasks.md, which every feature has."""
    folder, last = posixpath.split(unarchived(name) or name)
    return f"{posixpath.basename(folder)}/{last}" if is_feature_file(last) else last
