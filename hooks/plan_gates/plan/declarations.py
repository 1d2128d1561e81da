"""Finds everything that one file says of a path, however it spells that path.

A *claim* is a place where a plan names a path. One plan may name the same file in several ways:

    Create `src/api/routes.py`.
    Add a handler to `api/routes.py`.
    Test `routes.py`.

Each of these paths is a *tail* of the first, which means that it is made of the first one's last segments. Two paths
are *spellings* of each other if either is a tail of the other, so a search for any of the three finds all three claims.
"""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import NEW, Cue
from plan_gates.plan.plan import Plan

# Past these bounds, the paths are a generated list.
_MAX_SPELLINGS = 200  # that end in one name
_MAX_CLAIMS = 200  # under one spelling


class Declaration(NamedTuple):
    """A claim with its plan, which gives the claim's cue."""

    plan: Plan
    claim: PathClaim

    @property
    def cue(self) -> Cue:
        return self.plan.cue_of(self.claim)

    def __str__(self) -> str:
        line, _ = self.plan.source.position(self.claim.start)
        return f'"{self.cue.words}" at {posixpath.basename(self.plan.source.name)}:{line}'


class Declarations:
    """What one file says of its paths."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._of: dict[str, list[Declaration]] = {}
        self._within: dict[str, list[Declaration]] = {}

    def of(self, path: str) -> list[Declaration]:
        """Return the declarations of the path under any spelling, in the order in which they are written."""
        if path not in self._of:
            claims = []
            for spelling in self._index.spellings_of(path):
                claims += self._index.claims_on(spelling)
            claims.sort(key=lambda claim: claim.start)
            self._of[path] = [Declaration(self._plan, claim) for claim in claims]
        return self._of[path]

    def creating_within(self, folder: str, besides: str) -> list[Declaration]:
        """Return the declarations that make the folder, or a file in it other than `besides`."""
        if folder not in self._within:
            self._within[folder] = list(self._creating(folder))
        return [each for each in self._within[folder] if not _is_tail(each.claim.full_path, besides)]

    def _creating(self, folder: str) -> Iterator[Declaration]:
        """Yield the declarations that make the folder or anything in it."""
        for spelling in self._index.spellings_of(folder):
            if _is_ambiguous(spelling, folder):
                claims = self._index.claims_on(spelling)
            else:
                claims = self._index.claims_on_or_below(spelling)
            for claim in claims:
                declaration = Declaration(self._plan, claim)
                if declaration.cue.action in NEW:
                    yield declaration

    @cached_property
    def _index(self) -> "_Index":
        return _Index(self._plan.claims)


class _Index:
    """A plan's claims, each filed under its own path and under every folder above that path."""

    def __init__(self, claims: list[PathClaim]) -> None:
        self._claims_by_path: dict[str, list[PathClaim]] = {}  # "src/api": the claims on `src/api` and `src/api/a.py`
        self._paths_by_name: dict[str, list[str]] = {}  # "api": ["src/api", "web/api"]
        for claim in claims:
            self._add(claim)

    def _add(self, claim: PathClaim) -> None:
        path = claim.full_path
        while path:
            parent, _, name = path.rpartition("/")
            if path not in self._claims_by_path:
                self._claims_by_path[path] = []
                self._paths_by_name.setdefault(name, []).append(path)
            self._claims_by_path[path].append(claim)
            path = parent

    def spellings_of(self, path: str) -> list[str]:
        """Return the path's own tails, then the plan's longer spellings: `api/a.py`, `a.py`, then `src/api/a.py`."""
        segments = path.split("/")
        tails = ["/".join(segments[first:]) for first in range(len(segments))]
        namesakes = self._paths_by_name.get(segments[-1], [])
        if len(namesakes) > _MAX_SPELLINGS:
            return tails
        return tails + [longer for longer in namesakes if longer.endswith(f"/{path}")]

    def claims_on_or_below(self, spelling: str) -> list[PathClaim]:
        return self._claims_by_path.get(spelling, [])[:_MAX_CLAIMS]

    def claims_on(self, spelling: str) -> list[PathClaim]:
        return [claim for claim in self.claims_on_or_below(spelling) if claim.full_path == spelling]


def _is_ambiguous(spelling: str, folder: str) -> bool:
    """Whether the spelling cuts the folder down to a bare name, as `api` does for `web/src/api`.

    A file below a bare name, such as `api/routes.py`, may belong to any folder of that name.
    """
    return "/" not in spelling and spelling != folder


def _is_tail(short: str, long: str) -> bool:
    return long == short or long.endswith(f"/{short}")
