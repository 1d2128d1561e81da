"""The other files of a plan's feature."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_markdown, is_outside
from plan_gates.core.source import MAX_BYTES, decode_source
from plan_gates.plan.conventions import is_feature_file
from plan_gates.plan.declarations import Declarations
from plan_gates.plan.plan import Plan
from plan_gates.plan.wording import Wording
from plan_gates.repo.snapshot import Snapshot

_MAX_SIBLINGS = 40
_ONE_PLAN_IN_PARTS = r"plans/\d{4}-?\d\d-?\d\d[^/]*$"  # a dated folder of phases


class Siblings:
    """Shared by all the plans of a run."""

    def __init__(self, snapshot: Snapshot, wording: Wording) -> None:
        self.snapshot = snapshot
        self._wording = wording
        self.content = lru_cache(maxsize=2 * _MAX_SIBLINGS)(lambda name: snapshot.read(name, MAX_BYTES) or b"")
        self.plan = lru_cache(maxsize=2 * _MAX_SIBLINGS)(self._plan)
        self._declarations = lru_cache(maxsize=2 * _MAX_SIBLINGS)(self._read_declarations)
        self._groups = lru_cache(maxsize=64)(self._by_key)

    def of(self, name: str) -> list[str]:
        """All the Markdown in a feature's own folder; in a folder of many plans, those of the same topic or day."""
        folder, own_name = posixpath.split(name)
        if is_outside(name):
            return []
        if folder and (is_feature_file(own_name) or re.search(_ONE_PLAN_IN_PARTS, folder)):
            names = list(filter(is_markdown, self.snapshot.names_in(folder)))
        else:
            names = list(dict.fromkeys(other for key in _keys(own_name) for other in self._groups(folder)[key]))
        others = (other for other in names[:_MAX_SIBLINGS] if other != own_name and other[0] != ".")
        return [posixpath.join(folder, other) for other in others]

    def _by_key(self, folder: str) -> defaultdict[str, list[str]]:
        groups = defaultdict(list)
        for name in filter(is_markdown, self.snapshot.names_in(folder)):
            for key in _keys(name):
                groups[key].append(name)
        return groups

    def naming(self, names: list[str], path: str) -> Iterator[Declarations]:
        """What those files declare, parsing only the ones that have the path's last segment in them."""
        needle = os.fsencode(posixpath.basename(path))
        for name in names:
            if needle in self.content(name) and (declarations := self._declarations(name)):
                yield declarations

    def _read_declarations(self, name: str) -> Declarations | None:
        try:
            return Declarations(plan, is_sibling=True) if (plan := self.plan(name)) and plan.claims else None
        except Unreadable:
            return None

    def _plan(self, name: str) -> Plan | None:
        try:
            return Plan(decode_source(self.content(name), name), self._wording)
        except Unreadable:  # it then excuses nothing
            return None


def _keys(name: str) -> list[str]:
    """Plans of one day are often the parts of one piece of work, of which the first makes files for the rest."""
    day = re.match(r"\d{4}-?\d\d-?\d\d", name)
    return [_topic(name), f"{day[0]}/"] if day else [_topic(name)]


def _topic(name: str) -> str:
    """2026-01-05-cache-design.md and cache.plan.md are both about "cache"."""
    stem = re.sub(r"^[\d_-]+(?=[a-z])", "", name.lower().partition(".")[0])
    return re.sub(r"(?:[-_](?:design|plan|impl|implementation|spec|tasks|notes|research))+$", "", stem)
