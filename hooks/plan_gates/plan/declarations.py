"""Finds everything that one file says of a path, however it spells that path."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import NEW, Cue
from plan_gates.plan.plan import Plan

_MAX_CANDIDATES = 200  # claims of one name; any more are a generated list


class Declaration(NamedTuple):
    plan: Plan
    claim: PathClaim

    @property
    def cue(self) -> Cue:
        return self.plan.cue_of(self.claim)

    def __str__(self) -> str:
        line = self.plan.source.position(self.claim.start)[0]
        return f'"{self.cue.words}" at {posixpath.basename(self.plan.source.name)}:{line}'


def _is_tail(short: str, long: str) -> bool:
    return long == short or long.endswith(f"/{short}")


class Declarations:
    """What one file says of its paths. Two spellings are the same path if one is the tail of the other."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._of: dict[str, list[Declaration]] = {}
        self._within: dict[str, list[Declaration]] = {}

    @cached_property
    def _by_segment(self) -> dict[str, dict[str, list[PathClaim]]]:
        """Return the claims at or below each path, indexed by the path's last segment."""
        index: dict[str, dict[str, list[PathClaim]]] = {}
        for claim in self._plan.claims:
            path = claim.full_path
            while path:
                above, _, name = path.rpartition("/")
                index.setdefault(name, {}).setdefault(path, []).append(claim)
                path = above
        return index

    def _at_or_below(self, path: str) -> Iterator[tuple[str, PathClaim]]:
        spellings = self._by_segment.get(path.rpartition("/")[2], {})
        parts = path.split("/")
        tails = ["/".join(parts[first:]) for first in range(len(parts))]
        longer = (
            [each for each in spellings if each != path and _is_tail(path, each)]
            if len(spellings) <= _MAX_CANDIDATES
            else []
        )
        return ((each, claim) for each in (*tails, *longer) for claim in spellings.get(each, ())[:_MAX_CANDIDATES])

    def _declaration(self, claim: PathClaim) -> Declaration:
        return Declaration(self._plan, claim)

    def of(self, path: str) -> list[Declaration]:
        if path not in self._of:
            same = [claim for spelling, claim in self._at_or_below(path) if claim.full_path == spelling]
            self._of[path] = [self._declaration(claim) for claim in sorted(same, key=lambda each: each.start)]
        return self._of[path]

    def creating_within(self, folder: str, besides: str) -> list[Declaration]:
        """Return the declarations that make the folder, or another file in it."""
        if folder not in self._within:
            whole = (claim for spelling, claim in self._at_or_below(folder) if _spells(spelling, claim, folder))
            self._within[folder] = [each for each in map(self._declaration, whole) if each.cue.action in NEW]
        return [each for each in self._within[folder] if not _is_tail(each.claim.full_path, besides)]


def _spells(spelling: str, claim: PathClaim, folder: str) -> bool:
    """Creating `api/routes.py` says nothing about `web/src/api/`; creating `api/` or `src/api/routes.py` does."""
    return _is_tail(folder, spelling) or "/" in spelling or claim.full_path == spelling
