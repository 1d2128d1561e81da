"""Finds and reads a plan's *siblings*: the other Markdown files that belong to the same piece of work.

- If a feature has a folder of its own, they are all its documents. So specs/001-tax/plan.md has spec.md and tasks.md.
- In a folder of many plans, they are those of the same topic or day. So 2026-01-05-cache.md has cache-design.md and
  2026-01-05-api.md. Plans of one day are often parts of one piece of work, of which the first makes files for the rest.

A *snapshot* is the project's files in one state, such as the index or the working tree.
"""

import posixpath
import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from plan_gates.core.locations import is_markdown, is_outside
from plan_gates.core.source import MAX_BYTES
from plan_gates.plan.conventions.names import feature_folders, is_feature_file
from plan_gates.repo.snapshot import Snapshot

_MAX_SIBLINGS = 40
_MOST_BYTES_SKIMMED = 256 * 1024  # When a whole folder is read, this is the limit for each file.
_ONE_PLAN_IN_PARTS = r"plans/\d{4}-?\d\d-?\d\d[^/]*$"  # a dated folder of phases, such as "plans/2026-01-05-cache"
_DAY = r"\d{4}-?\d\d-?\d\d"  # 2026-01-05 or 20260105
_LEADING_NUMBER = r"^[\d_-]+(?=[a-z])"  # the "2026-01-05-" of 2026-01-05-cache
# Matches the "-design" of cache-design, and the "-impl-plan" of cache-impl-plan.
_KIND_OF_DOCUMENT = r"(?:[-_](?:design|plan|impl|implementation|spec|tasks|notes|research))+$"


class _Group(NamedTuple):
    """What some files of one folder have in common: either a topic or a day."""

    topic: str | None = None
    day: str | None = None


class Siblings:
    """Finds and reads siblings. The plans of a run share one instance, so that its caches serve them all."""

    def __init__(self) -> None:
        self._cached_content = lru_cache(maxsize=2 * _MAX_SIBLINGS)(_read_file)
        self._cached_folder = lru_cache(maxsize=2)(_read_folder)
        self._cached_groups = lru_cache(maxsize=64)(_names_by_group)

    def content(self, snapshot: Snapshot, name: str) -> bytes:
        """Return the file's content, or b"" if there is no such file."""
        return self._cached_content(snapshot, name)

    def contents_in(self, snapshot: Snapshot, folder: str, most: int) -> dict[str, bytes]:
        """Return the content of each Markdown file in the folder, by path; nothing if there are over `most` of them."""
        return self._cached_folder(snapshot, folder, most)

    def of(self, snapshot: Snapshot, name: str) -> list[str]:
        """Return the paths of the siblings of the plan `name`, less any hidden files."""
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
        names_by_group = self._cached_groups(snapshot, folder)
        names = []
        for group in _groups_of(own_name):
            names += names_by_group[group][:_MAX_SIBLINGS]
        distinct_names = dict.fromkeys(names)
        return [posixpath.join(folder, other) for other in distinct_names]


def _markdown_of_feature(snapshot: Snapshot, name: str) -> list[str]:
    names = []
    for folder in feature_folders(name):
        names += [posixpath.join(folder, other) for other in snapshot.names_in(folder) if is_markdown(other)]
    return names


def _read_file(snapshot: Snapshot, name: str) -> bytes:
    return snapshot.read(name, MAX_BYTES) or b""


def _read_folder(snapshot: Snapshot, folder: str, most: int) -> dict[str, bytes]:
    names = [posixpath.join(folder, name) for name in snapshot.names_in(folder) if is_markdown(name)]
    if len(names) > most:
        return {}
    return {name: snapshot.read(name, _MOST_BYTES_SKIMMED) or b"" for name in names}


def _names_by_group(snapshot: Snapshot, folder: str) -> defaultdict[_Group, list[str]]:
    """Return the names of the folder's Markdown files for each topic, and for each day."""
    names_by_group = defaultdict(list)
    for name in filter(is_markdown, snapshot.names_in(folder)):
        for group in _groups_of(name):
            names_by_group[group].append(name)
    return names_by_group


def _groups_of(name: str) -> list[_Group]:
    """Return the group of the file's topic and, if its name starts with a date, the group of that day."""
    groups = [_Group(topic=_topic(name))]
    if day := re.match(_DAY, name):
        groups.append(_Group(day=day[0]))
    return groups


def _topic(name: str) -> str:
    """Return what the file is about: "cache" for both 2026-01-05-cache-design.md and cache.plan.md."""
    stem = name.lower().partition(".")[0]
    stem = re.sub(_LEADING_NUMBER, "", stem)
    return re.sub(_KIND_OF_DOCUMENT, "", stem)
