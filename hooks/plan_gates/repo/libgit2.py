"""Single lookups in HEAD and the index through pygit2, around its known traps."""

import os
from bisect import bisect_left
from functools import cached_property

from plan_gates.core.errors import UsageError
from plan_gates.repo.disk import Disk
from plan_gates.repo.stores import GITLINK, GitStore

# On import, pygit2 parses the system's CA certificates, and fails where there are none. No gate goes online.
_NO_CERTIFICATES = {"SSL_CERT_FILE": os.path.join(os.devnull, "none"), "SSL_CERT_DIR": os.path.dirname(__file__)}
_saved = {name: os.environ[name] for name in _NO_CERTIFICATES if name in os.environ}
os.environ.update(_NO_CERTIFICATES)
try:
    import pygit2
finally:
    for _name in _NO_CERTIFICATES:
        del os.environ[_name]
    os.environ.update(_saved)


# Once the searches have cost as much as listing the index would, it is listed.
_ENTRIES_LISTED_PER_SEARCH = 100


def open_store(disk: Disk) -> GitStore:
    """The quick store, or the git program's where libgit2 cannot read the repository."""
    try:
        store = Libgit2Store(disk)
    except (pygit2.GitError, OSError, ValueError, KeyError):
        return GitStore(disk)
    # In these two, libgit2 would not see every ignore file.
    return GitStore(disk) if store.is_sparse or os.environ.get("GIT_WORK_TREE") else store


class Libgit2Store(GitStore):
    def __init__(self, disk: Disk) -> None:
        super().__init__(disk)
        # Neither variable is honoured by a plain open, and FROM_ENV gives an empty index in a subfolder.
        git_dir = os.path.join(disk.root, os.environ.get("GIT_DIR", ""))
        index_file = os.environ.get("GIT_INDEX_FILE")
        self._repo = pygit2.Repository(git_dir, pygit2.enums.RepositoryOpenFlag.NO_SEARCH)
        self.is_sparse = self._flag("core.sparseCheckout")
        self._index = pygit2.Index(os.path.join(disk.root, index_file)) if index_file else self._repo.index
        self._folds_case = not index_file and self._flag("core.ignorecase")
        self._searches = 0
        self._head = None if self._repo.head_is_unborn else self._repo.head.peel(pygit2.Tree)

    def _flag(self, key: str) -> bool:
        return key in self._repo.config and self._repo.config.get_bool(key)

    @cached_property
    def files(self) -> list[str]:
        try:
            return self.git.fields("ls-files", "-z")  # ten times as fast as walking the index
        except UsageError:
            return [os.fspath(entry.path) for entry in self._index]

    def in_index(self, path: str) -> bool:
        if not self._folds_case and path in self._index:
            return True
        self._searches += 1
        if self._searches > 100 + len(self._index) // _ENTRIES_LISTED_PER_SEARCH:
            return super().in_index(path)
        if self._folds_case or not path.isascii():  # libgit2 would match another case, and miss NFD
            return self._has_exactly(path) or (not path.isascii() and super().in_index(path))
        return self._first_from(f"{path}/").startswith(f"{path}/")

    def _has_exactly(self, path: str) -> bool:
        if self._first_from(path) == path or self._first_from(f"{path}/").startswith(f"{path}/"):
            return True
        in_other_case = path in self._index or self._first_from(f"{path}/").lower().startswith(f"{path.lower()}/")
        return in_other_case and super().in_index(path)

    def _first_from(self, path: str) -> str:
        """The first entry that does not sort before the path. Folders have no entry, so this finds them."""

        def order(name: str) -> bytes:
            return os.fsencode(name).lower() if self._folds_case else os.fsencode(name)

        def entry(number: int) -> str:
            return os.fspath(self._index[number].path)

        size = len(self._index)
        position = bisect_left(range(size), order(path), key=lambda number: order(entry(number)))
        return entry(position) if position < size else ""

    def has_file(self, path: str) -> bool:
        if not path.isascii():
            return super().has_file(path)
        return path in self._index and (not self._folds_case or self.in_index(path))

    def in_head(self, path: str) -> bool:
        if not path.isascii():
            return super().in_head(path)
        return self._head is not None and path in self._head

    def is_submodule(self, path: str) -> bool:
        try:
            return bool(self._index[path].mode == GITLINK)
        except KeyError:  # absent, a folder, or in conflict
            return False

    def is_ignored(self, path: str) -> bool:
        if not self._repo.path_is_ignored(path):
            return False
        try:
            return super().is_ignored(path)  # libgit2 overlooks a nested `!pattern`
        except OSError:
            return True

    @cached_property
    def _off_disk(self) -> dict[str, str]:
        return {}  # a sparse checkout never comes here
