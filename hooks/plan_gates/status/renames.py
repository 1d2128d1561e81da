"""Tells which deleted file a new plan is, under another name."""

import posixpath
import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from plan_gates.core.locations import is_markdown
from plan_gates.plan.conventions.names import is_feature_file, unarchived

_MOST_COMPARED = 200
_SHARED_LINES = 0.5


class Renames:
    """git's own search fails where a clone lacks content, and loses a task list that is ticked as it is moved."""

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self.lines_in = lru_cache(maxsize=_MOST_COMPARED + 1)(lambda blob_id: lines_of(read(blob_id) or b""))

    def former_name(self, name: str, lines: frozenset[bytes], deleted: Mapping[str, str]) -> str | None:
        """`deleted` has each file that went as the plan came, with the id of its content."""
        candidates = list(filter(is_markdown, deleted))
        if namesakes := [old for old in candidates if _own_name(old) == _own_name(name)]:
            return namesakes[0]
        shares = {old: _share(lines, self.lines_in(deleted[old])) for old in candidates[:_MOST_COMPARED]}
        return max((old for old in shares if shares[old] >= _SHARED_LINES), key=shares.__getitem__, default=None)


def lines_of(content: bytes) -> frozenset[bytes]:
    """Return the lines that are not blank, with every box empty."""
    return frozenset(filter(None, map(bytes.strip, re.sub(rb"\[[xX]\]", b"[ ]", content).splitlines())))


def _share(ours: frozenset[bytes], theirs: frozenset[bytes]) -> float:
    return len(ours & theirs) / max(len(ours), len(theirs), 1)


def _own_name(name: str) -> str:
    """A name such as tasks.md tells nothing without its folder."""
    folder, last = posixpath.split(unarchived(name) or name)
    return f"{posixpath.basename(folder)}/{last}" if is_feature_file(last) else last
