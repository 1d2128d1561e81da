"""git's objects through pygit2, around its known traps. It also stands in where there is no git program."""

import os
from collections.abc import Iterator
from functools import cached_property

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

FAILURES = (pygit2.GitError, OSError, ValueError, KeyError)


class Libgit2:
    """Raises one of FAILURES for what it cannot read: SHA-256, reftable, a split index, an absent object."""

    def __init__(self, root: str) -> None:
        # A plain open honours neither variable, and FROM_ENV gives an empty index in a subfolder.
        git_dir = os.path.join(root, os.environ.get("GIT_DIR", ""))
        self._index_file = os.environ.get("GIT_INDEX_FILE") and os.path.join(root, os.environ["GIT_INDEX_FILE"])
        self._repo = pygit2.Repository(git_dir, pygit2.enums.RepositoryOpenFlag.NO_SEARCH)

    def blob(self, blob_id: str) -> bytes:
        return self._repo[blob_id].read_raw()

    @cached_property
    def _index(self) -> pygit2.Index:
        return pygit2.Index(self._index_file) if self._index_file else self._repo.index

    def index_rows(self) -> str:
        """As `git ls-files -t --stage -z` prints them."""
        return "".join(f"H {int(entry.mode):06o} {entry.id} 0\t{entry.path}\0" for entry in self._index)

    def staged_differences(self) -> Iterator[tuple[str, str, str]]:
        """Each path's status letter, and the id that it has in HEAD."""
        if not self._repo.head_is_unborn:
            for delta in self._repo.head.peel(pygit2.Tree).diff_to_index(self._index).deltas:
                yield delta.old_file.path, delta.status_char(), str(delta.old_file.id)

    def is_ignored(self, path: str) -> bool:
        return self._repo.path_is_ignored(path)

    def close(self) -> None:
        self._repo.free()
