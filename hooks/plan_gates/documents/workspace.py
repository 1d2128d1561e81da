"""The project that a run works in: its root, its settings and its files."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from plan_gates.core.config import Config
from plan_gates.core.errors import ChangedMeanwhile, Unreadable, UsageError
from plan_gates.documents.source import MAX_BYTES, Source, decode_source, read_source
from plan_gates.repo.root import leaves, plain_root, work_tree

if TYPE_CHECKING:
    from plan_gates.repo.repository import Repository

_REMEMBERED_FILES = 16


class Workspace:
    """A file goes by its *name*: its path from the root, with forward slashes, and `../` if it lies outside."""

    def __init__(self, folder: str = ".", arguments: Sequence[str] = ()) -> None:
        """The project around the folder or, if that is outside git, the repository of the first argument."""
        self.folder = os.path.realpath(folder)
        tree = work_tree(self.folder) or (work_tree(os.path.realpath(arguments[0])) if arguments else None)
        self.is_git = tree is not None
        self.root = tree or plain_root(self.folder)
        self.config = Config()
        self.drafts: dict[str, Source] = {}  # fixed in memory; these stand in for the files on disk
        self._prefix = os.path.join(self.root, "")
        self._as_typed: dict[str, str] = {}
        self._recent: dict[str, Source] = {}

    @cached_property
    def repository(self) -> "Repository":
        from plan_gates.repo.repository import Repository

        return Repository(self.root, self.is_git)

    def name_of(self, argument: str) -> str:
        """The name of a path that is absolute, or relative to the workspace's folder."""
        path = os.path.normpath(os.path.join(self.folder, argument))
        if path.startswith(self._prefix):
            name = path[len(self._prefix) :]
        else:  # perhaps the root under another name, as /tmp is on macOS
            above, last = (path, "") if os.path.isdir(path) else os.path.split(path)
            name = _relative(os.path.join(os.path.realpath(above), last), self.root)
        return "" if name == "." else name.replace(os.sep, "/")

    def adopt(self, argument: str) -> str:
        """Like `name_of`, and reports will spell the file as it was typed."""
        name = self.name_of(argument)
        self._as_typed.setdefault(name, argument)
        return name

    def shown(self, name: str) -> str:
        """The name as the user typed it, or else as seen from the workspace's folder."""
        return self._as_typed.get(name) or _relative(self.path(name), self.folder).replace(os.sep, "/")

    def path(self, name: str) -> str:
        return os.path.join(self.root, name)

    def exists(self, name: str) -> bool:
        return os.path.lexists(self.path(name))

    def read(self, name: str) -> Source:
        """Raises Unreadable."""
        source = self.drafts.get(name) or self._recent.get(name)
        if source is None:
            if len(self._recent) >= _REMEMBERED_FILES:
                del self._recent[next(iter(self._recent))]
            source = self._recent[name] = read_source(self.path(name), name)
        return source

    def write(self, name: str, data: bytes, *, was: bytes | None) -> None:
        """`was` is what was read from the file, or None if there was none. Raises UsageError."""
        from plan_gates.core.atomic import write_atomically

        if self.links_out(name):
            raise UsageError(f"{self.shown(name)} is a link that leaves the repository, so it was not written.")
        try:
            write_atomically(self.path(name), data, was=was)
        except ChangedMeanwhile:
            raise ChangedMeanwhile(self.shown(name)) from None
        except OSError as error:
            raise UsageError(f"cannot write {self.shown(name)}: {error.strerror}") from error

    def is_off_disk(self, name: str) -> bool:
        """Whether git holds a file that the disk lacks, as in a sparse checkout."""
        return not self.exists(name) and not name.startswith("../") and self.repository.holds(name)

    def links_out(self, name: str) -> bool:
        """Whether a name inside the repository leads, through a link, out of it."""
        return not name.startswith("../") and leaves(self.root, name)

    def read_committed(self, name: str) -> Source:
        """For a file that a plan led to: never through a link that leaves the repository, and from git if need be."""
        if self.links_out(name):
            raise Unreadable(name, "it is a link that leaves the repository", "Put the file itself there.")
        blob = self.repository.read(name, MAX_BYTES) if self.is_off_disk(name) else None
        return self.read(name) if blob is None else decode_source(blob, name)


def _relative(path: str, start: str) -> str:
    try:
        return os.path.relpath(path, start)
    except ValueError:  # another drive
        return path
