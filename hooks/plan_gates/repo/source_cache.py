"""Keeps the files that were read most recently, so that all who read a file share its parses."""

from collections.abc import Callable
from typing import NamedTuple

from plan_gates.core.source import Source, decode_source

# These bound the memory that parses take. `trim` says how.
_MOST_FILES = 64
_MOST_BYTES = 1_000_000
_FEWEST_FILES = 8


class _Version(NamedTuple):
    name: str
    data: bytes

    def __hash__(self) -> int:
        return hash((self.name, len(self.data)))  # Hashing the content would cost a twentieth of a leak scan.


class SourceCache:
    def __init__(self) -> None:
        self._read_in_this_job: dict[str, Source] = {}
        self._sources: dict[_Version, Source] = {}  # the least recently used first
        self._bytes_kept = 0

    def read_once(self, name: str, read: Callable[[str], bytes]) -> Source:
        """Return the file as the current job first read it, so that no job sees a file change under it.

        A *job* is one piece of a gate's work, such as checking one plan.
        """
        if name not in self._read_in_this_job:
            self._read_in_this_job[name] = self.source(name, read(name))
        return self._read_in_this_job[name]

    def end_job(self) -> None:
        """Let the next job read each file afresh. It reuses the parse of a file that is unchanged."""
        self._read_in_this_job.clear()
        self.trim()

    def source(self, name: str, data: bytes) -> Source:
        """Return the one `Source` of the file with this content. Raises Unreadable."""
        version = _Version(name, data)
        source = self._sources.pop(version, None)
        if source is None:
            source = decode_source(data, name)
            self._bytes_kept += len(data)
        self._sources[version] = source
        return source

    def trim(self) -> None:
        """Forget the oldest files while there are too many, or too many bytes. The newest few stay, however large."""
        while len(self._sources) > _FEWEST_FILES and self._is_overfull():
            oldest = next(iter(self._sources))
            self._bytes_kept -= len(oldest.data)
            self._sources.pop(oldest).forget_parses()

    def _is_overfull(self) -> bool:
        return len(self._sources) > _MOST_FILES or self._bytes_kept > _MOST_BYTES
