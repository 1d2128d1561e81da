"""Finds the project's root without loading git."""

import os
from collections.abc import Iterator
from contextlib import suppress

from plan_gates.core.config import CONFIG_FILE


def ancestors(folder: str) -> Iterator[str]:
    """The absolute folder, then each one above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def work_tree(folder: str) -> str | None:
    named = os.environ.get("GIT_WORK_TREE")
    if named and os.environ.get("GIT_DIR"):
        return os.path.realpath(named)
    return next((above for above in ancestors(folder) if os.path.lexists(os.path.join(above, ".git"))), None)


def plain_root(folder: str) -> str:
    """Outside git, the root is the nearest folder with settings, or else the folder itself."""
    marks = (CONFIG_FILE, ".shield.json")
    return next(
        (above for above in ancestors(folder) if any(os.path.isfile(os.path.join(above, mark)) for mark in marks)),
        folder,
    )


def leaves(root: str, path: str) -> bool:
    """Whether the path, with its links followed, ends outside the root."""
    real = os.path.realpath(os.path.join(root, path))
    return real != root and not real.startswith(os.path.join(root, ""))


def name_from(folder: str, path: str) -> str:
    """The path as seen from the folder, with forward slashes. On another drive, it stays absolute."""
    with suppress(ValueError):
        path = os.path.relpath(path, folder)
    return path.replace(os.sep, "/")
