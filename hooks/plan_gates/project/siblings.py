"""Which other files belong to a plan's feature."""

import posixpath
import re
from collections import defaultdict
from functools import lru_cache
from itertools import islice

from plan_gates.core.locations import is_markdown, is_outside
from plan_gates.core.source import MAX_BYTES
from plan_gates.plan.conventions.names import feature_folders, is_feature_file
from plan_gates.repo.snapshot import Snapshot

_MAX_SIBLINGS = 40
_MOST_BYTES = 256 * 1024  # of a plan that is only asked whether it creates a file
_ONE_PLAN_IN_PARTS = r"plans/\d{4}-?\d\d-?\d\d[^/]*$"  # a dated folder of phases, such as "plans/2026-01-05-cache"


class Siblings:
    """All the plans of a run share one, so that a folder is listed, and a sibling is read, once."""

    def __init__(self) -> None:
        self.content = lru_cache(maxsize=2 * _MAX_SIBLINGS)(_content)
        self.folder = lru_cache(maxsize=2)(_folder)
        self._groups = lru_cache(maxsize=64)(_by_key)

    def of(self, snapshot: Snapshot, name: str) -> list[str]:
        """Return the names of the plan's siblings.

        In a feature's own folder, that is all the Markdown. In a folder of many plans, it is those of one topic or day.
        """
        if is_outside(name):
            return []
        folder = posixpath.dirname(name)
        if folder and (is_feature_file(name) or re.search(_ONE_PLAN_IN_PARTS, folder)):
            related = _markdown_of_feature(snapshot, name)
        else:
            related = self._of_same_topic_or_day(snapshot, name)
        visible = (other for other in related[:_MAX_SIBLINGS] if not posixpath.basename(other).startswith("."))
        return [other for other in visible if other != name]

    def _of_same_topic_or_day(self, snapshot: Snapshot, name: str) -> list[str]:
        folder, own_name = posixpath.split(name)
        groups = self._groups(snapshot, folder)
        names = dict.fromkeys(other for key in _keys(own_name) for other in groups[key])
        return [posixpath.join(folder, other) for other in islice(names, _MAX_SIBLINGS)]


def _markdown_of_feature(snapshot: Snapshot, name: str) -> list[str]:
    names = []
    for folder in feature_folders(name):
        names += [posixpath.join(folder, other) for other in snapshot.names_in(folder) if is_markdown(other)]
    return names


def _content(snapshot: Snapshot, name: str) -> bytes:
    return snapshot.read(name, MAX_BYTES) or b""


def _folder(snapshot: Snapshot, folder: str, most: int) -> dict[str, bytes]:
    names = [posixpath.join(folder, name) for name in snapshot.names_in(folder) if is_markdown(name)]
    return {name: snapshot.read(name, _MOST_BYTES) or b"" for name in names} if len(names) <= most else {}


def _by_key(snapshot: Snapshot, folder: str) -> defaultdict[str, list[str]]:
    groups = defaultdict(list)
    for name in filter(is_markdown, snapshot.names_in(folder)):
        for key in _keys(name):
            groups[key].append(name)
    return groups


def _keys(name: str) -> list[str]:
    """Plans of one day are often the parts of one piece of work, of which the first makes files for the rest."""
    day = re.match(r"\d{4}-?\d\d-?\d\d", name)
    return [_topic(name), f"{day[0]}/"] if day else [_topic(name)]


def _topic(name: str) -> str:
    """2026-01-05-cache-design.md and cache.plan.md are both about "cache"."""
    stem = re.sub(r"^[\d_-]+(?=[a-z])", "", name.lower().partition(".")[0])
    return re.sub(r"(?:[-_](?:design|plan|impl|implementation|spec|tasks|notes|research))+$", "", stem)
