"""git's objects through pygit2, around its known traps."""

import os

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


class ObjectStore:
    """Opens the objects alone, since pygit2 refuses a whole repository that has reftable or another owner."""

    def __init__(self, folder: str) -> None:
        self._objects = pygit2.Odb(folder)

    def blob(self, blob_id: str) -> bytes | None:
        """None if a partial clone lacks it."""
        try:
            data: bytes = self._objects.read(blob_id)[1]
        except (KeyError, pygit2.GitError):
            return None
        return data
