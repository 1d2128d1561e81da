"""The project that a run works in: its root, its settings and its files.

A file goes by its *name*: its path from the root, with forward slashes, and with `../` if it lies outside.
The workspace reads the files that are checked. Its `snapshot` holds the files that they are checked against.
An *unsaved text* stands in for a file's content on the disk. It may be an editor's buffer, or a fix that is on trial.

If git is missing or fails, the repository raises a UsageError. Some methods here catch it and answer without git,
because the gate that looks for leaked secrets must work even then.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from plan_gates.core.config import Config
from plan_gates.core.errors import ChangedMeanwhile, Unreadable, UsageError
from plan_gates.core.locations import is_outside, nfc
from plan_gates.core.source import MAX_BYTES, Source, read_bytes
from plan_gates.repo.disk import Disk
from plan_gates.repo.root import leaves, name_from, plain_root, work_tree
from plan_gates.repo.source_cache import SourceCache

if TYPE_CHECKING:
    from plan_gates.repo.change import Change
    from plan_gates.repo.repository import Repository
    from plan_gates.repo.snapshot import Snapshot


class View(NamedTuple):
    """Which state of the project is judged. These are the usual views:

    view                                                plans come from   snapshot    change
    View()                                              the disk          the index   what is staged
    View(working_tree=True)                             the disk          the disk    what is staged
    View(reads_git=True)                                the index         the index   what is staged
    View(from_ref="main", to_ref="x", reads_git=True)   commit x          commit x    from main to x
    """

    working_tree: bool = False  # whether the snapshot is the disk
    from_ref: str | None = None  # the commit that the change starts from
    to_ref: str | None = None  # the commit that the change ends at
    reads_git: bool = False  # whether the plans are read from the snapshot
    remote: str | None = None  # only for a push: the remote that `to_ref` is going to
    hides_untracked: bool = False  # as in a fresh clone: a file that is only on the disk counts as absent
    published: tuple[str, ...] | None = None  # only for a push: the commits that `remote` has, if the caller knows

    @property
    def names_a_state_in_git(self) -> bool:
        """Whether the caller asked for the index or a commit, and not for work in progress."""
        return self.reads_git or bool(self.to_ref)


class Workspace:
    """Finds, reads and writes the files of one project. Git is started only when a question needs it."""

    def __init__(self, folder: str = ".", arguments: Sequence[str] = (), view: View | None = None) -> None:
        """Open the project around the folder or, if that is outside git, the repository of the first argument."""
        self.folder = os.path.realpath(folder)
        tree = work_tree(self.folder)
        if tree is None and arguments:
            tree = work_tree(os.path.realpath(os.path.join(self.folder, arguments[0])))
        self.is_git = tree is not None
        self.root = tree or plain_root(self.folder)
        self.view = view or View()
        self.config = Config()
        self.disk = Disk(self.root)
        self.texts: dict[str, bytes] = {}  # the unsaved texts, by name; `retype` changes one that is in use
        self.memo: dict[Any, Any] = {}  # Other modules keep here what they work out once for a run.
        self._root_with_slash = os.path.join(self.root, "")
        self._as_typed: dict[str, str] = {}  # for each file that the user named, the argument that named it
        self._sources = SourceCache()

    @cached_property
    def repository(self) -> "Repository | None":
        from plan_gates.repo.repository import Repository

        return Repository(self.root) if self.is_git else None

    @cached_property
    def working_tree(self) -> "Snapshot":
        """The files on the disk, whatever the view."""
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
        """Return the project as a fresh clone of the commit would have it; with no commit, a clone of the index."""
        from plan_gates.repo.change import Change

        clone = Workspace(self.root, view=View(to_ref=commit, reads_git=True, hides_untracked=True))
        clone.config = self.config
        clone.repository = self.repository
        clone.change = Change(repository=None, after=clone.snapshot)  # an empty change
        return clone

    def unopened(self) -> "Workspace":
        """Return a copy for another process, which must start its own git."""
        copy = Workspace(self.root, view=self.view)
        copy.folder = self.folder
        copy.config = self.config
        copy.texts = self.texts
        copy._as_typed = self._as_typed
        return copy

    def close(self) -> None:
        repository = self.__dict__.get("repository")  # `self.repository` would open one that was never needed.
        if repository:
            repository.close()

    def name_of(self, argument: str) -> str:
        """Return the name of a path that is absolute, or relative to the workspace's folder."""
        path = os.path.normpath(os.path.join(self.folder, argument))
        if path.startswith(self._root_with_slash):
            name = path.removeprefix(self._root_with_slash)
        else:  # The path may reach the root through a link, as one under /tmp does on macOS.
            name = name_from(self.root, _with_real_folders(path))
        if name == ".":
            return ""
        return self._in_its_own_case(name.replace(os.sep, "/"))

    def _in_its_own_case(self, name: str) -> str:
        """Return `docs/x.md` for `Docs/x.md`, if the disk takes them for one file. Git never does."""
        if not name or is_outside(name) or not self.disk.ignores_case_of(name):
            return name
        from plan_gates.repo.letter_case import respelled
        from plan_gates.repo.listing import SortedPaths

        try:
            index = self.repository.index if self.repository else SortedPaths(())
        except UsageError:  # Git failed, so the name stays as it was typed.
            return name
        return respelled(name, index, self.disk)

    def adopt(self, argument: str) -> str:
        """Return the name of a file that the user gave, and remember its spelling for the reports."""
        name = self.name_of(argument)
        self._as_typed.setdefault(name, argument)
        return name

    def was_named(self, name: str) -> bool:
        return name in self._as_typed

    def shown(self, name: str) -> str:
        """Return the name as the user typed it, or else as seen from the workspace's folder."""
        return self._as_typed.get(name) or name_from(self.folder, self.path(name))

    def path(self, name: str) -> str:
        """Return the file's path on the disk."""
        if is_outside(name):
            return os.path.join(self.root, name)
        return self._root_with_slash + name  # This is far quicker than a join.

    def _store_of(self, name: str) -> "_DiskStore | _GitStore":
        """Return the place from which this view reads the file. Git has nothing outside the root."""
        if self.view.reads_git and not is_outside(name):
            return _GitStore(self)
        return _DiskStore(self)

    def exists(self, name: str) -> bool:
        """Whether the file or folder is in the place that this view reads its plans from."""
        return self._store_of(name).exists(name)

    def names_in(self, folder: str) -> list[str]:
        """The names in a folder; none if it is no folder."""
        return self._store_of(folder).names_in(folder)

    def link_text(self, name: str) -> str | None:
        """The target of a link, as git stores it; None if the file is no link."""
        return self._store_of(name).link_text(name)

    def is_ignored(self, name: str) -> bool:
        """Whether git ignores a file that is read from the disk. It never ignores one that it tracks."""
        return self._store_of(name).is_ignored(name)

    def read(self, name: str) -> Source:
        """Read a file to check: its unsaved text if it has one, or else the saved one. Raises Unreadable."""
        return self._sources.read_once(name, self._bytes_of)

    def _bytes_of(self, name: str) -> bytes:
        if name in self.texts:
            return self.texts[name]
        if self.is_off_disk(name):  # A sparse checkout leaves the file out, so in any view only git can supply it.
            return _bytes_in(self.snapshot, name)
        return self._store_of(name).read(name)

    def source(self, name: str, data: bytes) -> Source:
        """Return the one `Source` of the file with this content, so that it is parsed only once. Raises Unreadable."""
        return self._sources.source(name, data)

    def snapshot_around(self, source: Source) -> "Snapshot":
        """Return the snapshot in which to look for the files that go with this one, such as a plan's spec."""
        if self.view.names_a_state_in_git:
            return self.snapshot
        if self._is_staged(source):  # The file is about to be committed, and CI will see only what is staged with it.
            return self.snapshot
        return self.working_tree  # The file is still being written, so its companions need not be staged either.

    def _is_staged(self, source: Source) -> bool:
        """Whether the index has the file, and no other version of it has been saved since."""
        from plan_gates.repo.snapshot import is_blob

        if self.repository is None or is_outside(source.name):
            return False
        staged = self.repository.index.entry(nfc(source.name))
        if staged is None:
            return False
        saved = self._saved_content(source)
        return saved is None or is_blob(saved, staged.blob_id)

    def _saved_content(self, source: Source) -> bytes | None:
        """Return what the disk holds of the file, even while a fix is on trial; None if it holds no such file."""
        if source.name in self.texts:
            return self.disk.read(source.name, MAX_BYTES)
        return source.to_bytes()

    def retype(self, name: str, text: bytes) -> None:
        """Replace a file's unsaved text, and forget all that was worked out from the old one."""
        self.texts[name] = text
        self._sources = SourceCache()
        self.memo.clear()
        for snapshot in (self.snapshot, self.working_tree):
            snapshot.retype(name, text)

    def forget_old_files(self) -> None:
        """End a piece of work, such as checking one plan: let go of the oldest files, so that memory stays flat."""
        self._sources.end_job()

    def read_contained(self, name: str) -> Source:
        """Read a file as `read` does, but refuse a link that leaves the repository.

        Use this for a file that the user did not name, such as a plan's neighbour: anyone may have made it a link.
        """
        if self.links_out(name):
            raise Unreadable(name, "it is a link that leaves the repository", "Put the file itself there.")
        return self.read(name)

    def is_off_disk(self, name: str) -> bool:
        """Whether a sparse checkout leaves the file out."""
        if not self.is_git or os.path.lexists(self.path(name)) or is_outside(name):
            return False
        try:
            entry = self.working_tree.entry(nfc(name))
        except UsageError:  # Git failed, so the file is reported as absent.
            return False
        return entry is not None and entry.is_sparse

    def is_unfetched(self, name: str) -> bool:
        """Whether the file is off the disk, and a partial clone lacks its content too."""
        return self.is_off_disk(name) and self.snapshot.read(name, 1) is None

    def is_as_committed(self, source: Source) -> bool:
        """Whether the file had this very text before this commit."""
        from plan_gates.repo.snapshot import is_blob

        if is_outside(source.name):
            return False
        earlier = self.change.earlier_id(source.name)
        return earlier is not None and is_blob(source.to_bytes(), earlier)

    def links_out(self, name: str) -> bool:
        """Whether a name inside the repository leads, through a link, out of it."""
        return not is_outside(name) and leaves(self.root, name)

    def write(self, name: str, data: bytes, *, was: bytes | None) -> None:
        """Write the file atomically. Raises UsageError, also if the file no longer holds `was`.

        `was` is what the caller read from the file, or None if there was no file.
        """
        from plan_gates.core.atomic import write_atomically

        if self.links_out(name):
            raise UsageError(f"{self.shown(name)} is a link that leaves the repository, so it was not written.")
        try:
            write_atomically(self.path(name), data, was=was)
        except ChangedMeanwhile:
            raise ChangedMeanwhile(self.shown(name)) from None
        except OSError as error:
            raise UsageError(f"cannot write {self.shown(name)}: {error.strerror}") from error


class _DiskStore:
    """Reads a workspace's plans from the disk. An unsaved text counts as a file there."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def exists(self, name: str) -> bool:
        return name in self._workspace.texts or os.path.lexists(self._workspace.path(name))

    def names_in(self, folder: str) -> list[str]:
        path = self._workspace.path(folder)
        names = set(os.listdir(path)) if os.path.isdir(path) else set()
        for unsaved in self._workspace.texts:
            its_folder, _, last_part = unsaved.rpartition("/")
            if its_folder == folder:
                names.add(last_part)
        return sorted(names)

    def read(self, name: str) -> bytes:
        return read_bytes(self._workspace.path(name), name)

    def link_text(self, name: str) -> str | None:
        path = self._workspace.path(name)
        return os.readlink(path) if os.path.islink(path) else None

    def is_ignored(self, name: str) -> bool:
        repository = self._workspace.repository
        if repository:
            with suppress(UsageError):  # If git fails, the file counts as not ignored, and so is checked.
                return repository.git.is_ignored(name)
        return False


class _GitStore:
    """Reads a workspace's plans from its snapshot. A file that git lacks is not listed, but is read from the disk."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def exists(self, name: str) -> bool:
        return self._workspace.snapshot.holds(nfc(name))

    def names_in(self, folder: str) -> list[str]:
        return self._workspace.snapshot.names_in(nfc(folder))

    def read(self, name: str) -> bytes:
        snapshot = self._workspace.snapshot
        if snapshot.has_file(nfc(name)):
            return _bytes_in(snapshot, name)
        return _DiskStore(self._workspace).read(name)

    def link_text(self, name: str) -> str | None:
        snapshot = self._workspace.snapshot
        if snapshot.entry(nfc(name)):
            return snapshot.link_text(nfc(name))
        return _DiskStore(self._workspace).link_text(name)

    def is_ignored(self, name: str) -> bool:
        return False


def _bytes_in(snapshot: "Snapshot", name: str) -> bytes:
    """Return the content of a file that the snapshot lists. Raises Unreadable."""
    data = snapshot.read(nfc(name), MAX_BYTES + 1)  # The extra byte shows that a file is too large.
    if data is None:
        raise Unreadable(name, "this clone lacks its content", "Check it out: `git sparse-checkout add`.")
    return data


def _with_real_folders(path: str) -> str:
    """Return the path with each link to a folder followed. A link to a file keeps its own name."""
    if os.path.isdir(path):
        return os.path.realpath(path)
    folder, file_name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), file_name)
