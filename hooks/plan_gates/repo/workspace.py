"""The project that a run works in: its root, its settings and its files."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from plan_gates.core.config import Config
from plan_gates.core.errors import ChangedMeanwhile, Unreadable, UsageError
from plan_gates.core.locations import is_outside, nfc
from plan_gates.core.source import MAX_BYTES, Source, decode_source, read_bytes
from plan_gates.repo.disk import Disk
from plan_gates.repo.root import leaves, name_from, plain_root, work_tree

if TYPE_CHECKING:
    from plan_gates.repo.change import Change
    from plan_gates.repo.repository import Repository
    from plan_gates.repo.snapshot import Snapshot

_FEWEST_FILES, _MOST_FILES, _MOST_BYTES = 8, 64, 1_000_000  # of those whose parses are kept


class View(NamedTuple):
    """Which state of the project is judged. By default it is the index."""

    working_tree: bool = False
    from_ref: str | None = None
    to_ref: str | None = None
    reads_git: bool = False  # the plans themselves then come from `to_ref` or the index, whatever the disk has
    remote: str | None = None  # the one that `to_ref` is being pushed to
    as_cloned: bool = False  # a file that is only on the disk then counts as absent
    published: tuple[str, ...] | None = None  # the commits that the remote has, if the caller knows them


class _Version(NamedTuple):
    name: str
    data: bytes

    def __hash__(self) -> int:
        return hash((self.name, len(self.data)))  # Hashing the content would cost a twentieth of a leak scan.


class Workspace:
    """A file goes by its *name*: its path from the root, with forward slashes, and `../` if it lies outside."""

    def __init__(self, folder: str = ".", arguments: Sequence[str] = (), view: View | None = None) -> None:
        """The project around the folder or, if that is outside git, the repository of the first argument."""
        self.folder = os.path.realpath(folder)
        first = os.path.realpath(os.path.join(self.folder, arguments[0])) if arguments else None
        tree = work_tree(self.folder) or (work_tree(first) if first else None)
        self.is_git = tree is not None
        self.root = tree or plain_root(self.folder)
        self.view = view or View()
        self.config = Config()
        self.disk = Disk(self.root)
        self.texts: dict[str, bytes] = {}  # unsaved; these stand in for files. Set them before anything is read
        self.memo: dict[Any, Any] = {}  # for what holds throughout a run
        self._prefix = os.path.join(self.root, "")
        self._as_typed: dict[str, str] = {}
        self._as_read: dict[str, Source] = {}
        self._sources: dict[_Version, Source] = {}  # the least recently used first
        self._bytes_kept = 0

    @cached_property
    def repository(self) -> "Repository | None":
        from plan_gates.repo.repository import Repository

        return Repository(self.root) if self.is_git else None

    @cached_property
    def working_tree(self) -> "Snapshot":
        from plan_gates.repo.snapshot import DiskSnapshot

        return DiskSnapshot(self.disk, self.texts, self.repository)

    @cached_property
    def snapshot(self) -> "Snapshot":
        """The files that plans are judged against. Outside git, the disk decides."""
        from plan_gates.repo.snapshot import GitSnapshot

        if self.repository is None or self.view.working_tree:
            return self.working_tree
        commit = self.view.to_ref and self.repository.git.commit_id(self.view.to_ref)
        return GitSnapshot(self.disk, self.texts, self.repository, commit)

    @cached_property
    def change(self) -> "Change":
        from plan_gates.repo.change import Change

        view = self.view
        return Change(self.repository, self.snapshot, view.from_ref, view.to_ref, view.remote, view.published)

    def as_cloned(self, commit: str | None) -> "Workspace":
        """The project as a clone of the commit would have it, with nothing to commit. None stands for the index."""
        from plan_gates.repo.change import Change

        clone = Workspace(self.root, view=View(to_ref=commit, reads_git=True, as_cloned=True))
        clone.config, clone.repository = self.config, self.repository
        clone.change = Change(None, clone.snapshot)
        return clone

    def unopened(self) -> "Workspace":
        """A copy for another process, which must start its own git."""
        copy = Workspace(self.root, view=self.view)
        copy.folder, copy.config, copy.texts, copy._as_typed = self.folder, self.config, self.texts, self._as_typed
        return copy

    def close(self) -> None:
        if repository := self.__dict__.get("repository"):
            repository.close()

    def name_of(self, argument: str) -> str:
        """The name of a path that is absolute, or relative to the workspace's folder."""
        path = os.path.normpath(os.path.join(self.folder, argument))
        if path.startswith(self._prefix):
            name = path[len(self._prefix) :]
        else:  # perhaps the root under another name, as /tmp is on macOS
            above, last = (path, "") if os.path.isdir(path) else os.path.split(path)
            name = name_from(self.root, os.path.join(os.path.realpath(above), last))
        return "" if name == "." else self._in_its_own_case(name.replace(os.sep, "/"))

    def _in_its_own_case(self, name: str) -> str:
        """Return `docs/x.md` for `Docs/x.md`, if the disk takes them for one file. Git never does."""
        if not name or is_outside(name) or not self.disk.ignores_case_of(name):
            return name
        from plan_gates.repo.letter_case import respelled
        from plan_gates.repo.listing import SortedPaths

        try:
            index = self.repository.index if self.repository else SortedPaths(())
        except UsageError:  # Leaks are reported even where git is of no use.
            return name
        return respelled(name, index, self.disk)

    def adopt(self, argument: str) -> str:
        """Like `name_of`, and reports will spell the file as it was typed."""
        name = self.name_of(argument)
        self._as_typed.setdefault(name, argument)
        return name

    def was_named(self, name: str) -> bool:
        return name in self._as_typed

    def shown(self, name: str) -> str:
        """The name as the user typed it, or else as seen from the workspace's folder."""
        return self._as_typed.get(name) or name_from(self.folder, self.path(name))

    def path(self, name: str) -> str:
        return os.path.join(self.root, name) if is_outside(name) else self._prefix + name  # which is far quicker

    def _is_read_from_git(self, name: str) -> bool:
        return self.view.reads_git and not is_outside(name)

    def exists(self, name: str) -> bool:
        if self._is_read_from_git(name):
            return self.snapshot.holds(nfc(name))
        return name in self.texts or os.path.lexists(self.path(name))

    def names_in(self, folder: str) -> list[str]:
        """The names in a folder; none if it is no folder."""
        if self._is_read_from_git(folder):
            return self.snapshot.names_in(nfc(folder))
        unsaved = (name.rpartition("/")[2] for name in self.texts if name.rpartition("/")[0] == folder)
        return sorted({*(os.listdir(self.path(folder)) if os.path.isdir(self.path(folder)) else ()), *unsaved})

    def read(self, name: str) -> Source:
        """A file to check, as the user has it. Raises Unreadable."""
        if name not in self._as_read:
            self._as_read[name] = self.source(name, self._bytes_of(name))
        return self._as_read[name]

    def _bytes_of(self, name: str) -> bytes:
        if name in self.texts:
            return self.texts[name]
        if self.is_off_disk(name) or (self._is_read_from_git(name) and self.snapshot.has_file(nfc(name))):
            data = self.snapshot.read(nfc(name), MAX_BYTES + 1)
            if data is None:
                raise Unreadable(name, "this clone lacks its content", "Check it out: `git sparse-checkout add`.")
            return data
        return read_bytes(self.path(name), name)

    def source(self, name: str, data: bytes) -> Source:
        """The one `Source` of a file with this content, so that all who read it share each parse. Raises Unreadable."""
        version = _Version(name, data)
        if (source := self._sources.pop(version, None)) is None:
            source = decode_source(data, name)
            self._bytes_kept += len(data)
        self._sources[version] = source
        return source

    def snapshot_around(self, source: Source) -> "Snapshot":
        """Where a file's neighbours come from: a staged file's are staged, so that a laptop and CI agree."""
        from plan_gates.repo.snapshot import is_blob

        if self.view.reads_git or self.view.to_ref:
            return self.snapshot
        entry = None if is_outside(source.name) else self.snapshot.entry(nfc(source.name))
        # A fix that is not saved yet leaves a staged plan staged.
        content = self.disk.read(source.name, MAX_BYTES) if source.name in self.texts else source.to_bytes()
        is_draft = entry is None or (content is not None and not is_blob(content, entry.blob_id))
        return self.working_tree if is_draft else self.snapshot

    def retype(self, name: str, text: bytes) -> None:
        """Put another text in place of one of `texts`."""
        self.texts[name] = text
        self._as_read.clear()
        self._sources.clear()
        self._bytes_kept = 0
        self.memo.clear()
        for snapshot in (self.snapshot, self.working_tree):
            snapshot.retype(name, text)

    def forget_old_files(self) -> None:
        """Call this between two jobs, so that memory stays flat and no job sees a file change under it."""
        self._as_read.clear()
        while len(self._sources) > (_FEWEST_FILES if self._bytes_kept > _MOST_BYTES else _MOST_FILES):
            oldest = next(iter(self._sources))
            self._bytes_kept -= len(oldest.data)
            self._sources.pop(oldest).forget_parses()

    def read_committed(self, name: str) -> Source:
        """Read a file that a plan led to, but never through a link that leaves the repository."""
        if self.links_out(name):
            raise Unreadable(name, "it is a link that leaves the repository", "Put the file itself there.")
        return self.read(name)

    def is_off_disk(self, name: str) -> bool:
        """Whether a sparse checkout leaves the file out."""
        if self.is_git and not os.path.lexists(self.path(name)) and not is_outside(name):
            with suppress(UsageError):  # the file is then reported as absent
                return bool((entry := self.working_tree.entry(nfc(name))) and entry.is_sparse)
        return False

    def is_unfetched(self, name: str) -> bool:
        """Whether the file is off the disk, and a partial clone lacks its content too."""
        return self.is_off_disk(name) and self.snapshot.read(name, 1) is None

    def is_ignored(self, name: str) -> bool:
        """Whether git ignores a file that is read from the disk. It never ignores one that it tracks."""
        if self.repository and not self._is_read_from_git(name):
            with suppress(UsageError):  # Leaks are reported even where git is of no use.
                return self.repository.git.is_ignored(name)
        return False

    def link_text(self, name: str) -> str | None:
        """The target of a link, as git stores it; None if the file is no link."""
        if self._is_read_from_git(name) and self.snapshot.entry(nfc(name)):
            return self.snapshot.link_text(nfc(name))
        return os.readlink(self.path(name)) if os.path.islink(self.path(name)) else None

    def is_as_committed(self, source: Source) -> bool:
        """Whether the file had this very text before this commit."""
        from plan_gates.repo.snapshot import is_blob

        earlier = None if is_outside(source.name) else self.change.earlier_id(source.name)
        return earlier is not None and is_blob(source.to_bytes(), earlier)

    def links_out(self, name: str) -> bool:
        """Whether a name inside the repository leads, through a link, out of it."""
        return not is_outside(name) and leaves(self.root, name)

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
