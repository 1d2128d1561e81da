"""Finds everything that one file says of a path, however it spells that path.

A *tail* of a path is its last segments: `routes.py` and `api/routes.py` are tails of `src/api/routes.py`, and so is
the whole path. Two spellings are taken for the same path if one is a tail of the other.
"""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import NEW, Cue
from plan_gates.plan.plan import Plan

_MAX_CANDIDATES = 200  # claims of one name; any more are a generated list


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


class _Match(NamedTuple):
    """A claim whose path starts with a spelling of the path that was looked up.

    If `src/api` is looked up, a claim on `api/routes.py` matches with the prefix `api`.
    """

    prefix: str
    claim: PathClaim

    @property
    def is_whole(self) -> bool:
        """Whether the claim is on the path itself, and not on something below that path."""
        return self.prefix == self.claim.full_path


class Declarations:
    """What one file says of its paths."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._of: dict[str, list[Declaration]] = {}
        self._within: dict[str, list[Declaration]] = {}

    def of(self, path: str) -> list[Declaration]:
        """Return the declarations of the path under any spelling, in the order in which they are written."""
        if path not in self._of:
            claims = [match.claim for match in self._at_or_below(path) if match.is_whole]
            claims.sort(key=lambda claim: claim.start)
            self._of[path] = [Declaration(self._plan, claim) for claim in claims]
        return self._of[path]

    def creating_within(self, folder: str, besides: str) -> list[Declaration]:
        """Return the declarations that make the folder, or a file in it other than `besides`."""
        if folder not in self._within:
            self._within[folder] = list(self._creating(folder))
        return [each for each in self._within[folder] if not _is_tail(each.claim.full_path, besides)]

    def _creating(self, folder: str) -> Iterator[Declaration]:
        for match in self._at_or_below(folder):
            declaration = Declaration(self._plan, match.claim)
            if _surely_means(match, folder) and declaration.cue.action in NEW:
                yield declaration

    def _at_or_below(self, path: str) -> Iterator[_Match]:
        """Yield the claims on any spelling of the path, and on anything below such a spelling.

        For `api/a.py`, the spellings are its own tails, such as `a.py`, and longer ones, such as `src/api/a.py`.
        """
        segments = path.split("/")
        claims_by_prefix = self._index.get(segments[-1], {})
        spellings = ["/".join(segments[first:]) for first in range(len(segments))]
        is_a_generated_list = len(claims_by_prefix) > _MAX_CANDIDATES
        if not is_a_generated_list:
            spellings += [longer for longer in claims_by_prefix if longer.endswith(f"/{path}")]
        for spelling in spellings:
            for claim in claims_by_prefix.get(spelling, ())[:_MAX_CANDIDATES]:
                yield _Match(spelling, claim)

    @cached_property
    def _index(self) -> dict[str, dict[str, list[PathClaim]]]:
        """Return the claims under each prefix of their paths, grouped by the prefix's last segment.

        A claim on `src/a.py` is listed under `["a.py"]["src/a.py"]`, and under `["src"]["src"]`.
        """
        index: dict[str, dict[str, list[PathClaim]]] = {}
        for claim in self._plan.claims:
            prefix = claim.full_path
            while prefix:
                above, _, name = prefix.rpartition("/")
                index.setdefault(name, {}).setdefault(prefix, []).append(claim)
                prefix = above
        return index


def _is_tail(short: str, long: str) -> bool:
    return long == short or long.endswith(f"/{short}")


def _surely_means(match: _Match, folder: str) -> bool:
    """Whether the match shares enough with the folder to be about it. The examples are for `web/src/api`."""
    if match.is_whole:  # a claim on `api/`
        return True
    if _is_tail(folder, match.prefix):  # on `web/src/api/routes.py`
        return True
    return "/" in match.prefix  # on `src/api/routes.py`, but not on `api/routes.py`
