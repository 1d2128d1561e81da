"""Names the path that the author most likely meant."""

import posixpath
import re
from enum import Enum
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from plan_gates.core.locations import are_kindred, is_outside
from plan_gates.data import wording
from plan_gates.repo.history import RecentMoves
from plan_gates.repo.workspace import Workspace

if TYPE_CHECKING:
    from plan_gates.facts.likeness import Likeness

_MAX_FOLDER = 500  # a larger one holds generated names, which all resemble each other
_MAX_LENGTH_GAP = 3
_COMMON_NAMES = frozenset(wording.SHAPES["common_names"].split())


class Basis(Enum):
    LETTER_CASE = "letter case"
    RENAME = "rename"
    NEAR_MISS = "near miss"
    LIKENESS = "likeness"


class Suggestion(NamedTuple):
    path: str
    basis: Basis
    other: str | None = None  # a less likely path


class Suggestions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._snapshot = workspace.snapshot
        self._names_in = cache(self._snapshot.names_in)
        self._history = RecentMoves(workspace.repository.git) if workspace.repository else None
        self._renamed = cache(self._follow_renames)
        self.near_miss = cache(self._near_miss)

    @cached_property
    def _likeness(self) -> "Likeness":
        from plan_gates.facts.likeness import Likeness

        return Likeness(self._snapshot)

    def _new_path_of(self, path: str) -> str | None:
        moves = self._workspace.change.moves_with_folders
        return moves.get(path) if path in moves or not self._history else self._history.new_path_of(path)

    @cached_property
    def _by_lower_case(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for name, owners in self._snapshot.by_name.items():
            paths.setdefault(name.lower(), []).extend(owners)
        return paths

    def for_absent(self, path: str, *, may_search: bool) -> Suggestion | None:
        near_miss = self.near_miss(path)
        if is_outside(path) or (near_miss and near_miss.basis is Basis.LETTER_CASE):
            return near_miss
        if renamed := self._renamed(path):
            return renamed
        if not may_search or (near_miss and posixpath.basename(near_miss.path) != posixpath.basename(path)):
            return near_miss
        # A namesake in another folder is a weaker guess than a slip, so a similar file goes with it.
        similar = self._likeness.most_like(path)
        if near_miss:
            return near_miss._replace(other=next((each for each in similar if each != near_miss.path), None))
        return Suggestion(similar[0], Basis.LIKENESS, *similar[1:]) if similar else None

    def _follow_renames(self, path: str) -> Suggestion | None:
        seen = {path}
        while (renamed := self._new_path_of(path)) and renamed not in seen:
            if self._snapshot.holds(renamed):
                return Suggestion(renamed, Basis.RENAME)
            seen.add(path := renamed)
        return None

    def _near_miss(self, path: str) -> Suggestion | None:
        """Return a guess from today's files alone, so that a shallow clone gets the same answer."""
        if is_outside(path):
            return None
        namesakes = self._by_lower_case.get(posixpath.basename(path).lower(), [])
        same = [other for other in namesakes if other.lower() == path.lower()] if len(namesakes) < 5000 else []
        if len(same) == 1:
            return Suggestion(same[0], Basis.LETTER_CASE)
        guess = self._slip(path) or _likeliest(path, namesakes)
        return Suggestion(guess, Basis.NEAR_MISS) if guess else None

    def _slip(self, path: str) -> str | None:
        """A file in the same folder whose name differs as a slip of the memory or the hand would make it."""
        folder, name = posixpath.split(path)
        if len(self._names_in(folder)) > _MAX_FOLDER:
            return None
        stem = name.partition(".")[0]
        others = (other for other in self._names_in(folder) if _is_a_slip(name, other))
        found = [posixpath.join(folder, other) for other in others]
        # a/mod.rs or a/orders.py, where there is only a.rs or a.py
        if stem in ("mod", "index", "__init__") or not self._names_in(folder):
            found += filter(self._snapshot.has_file, [folder + name.removeprefix(stem)])
        return found[0] if len(found) == 1 else None


def _is_a_slip(name: str, other: str) -> bool:
    (stem, extension), (other_stem, other_extension) = map(posixpath.splitext, (name, other))
    if abs(len(stem) - len(other_stem)) > _MAX_LENGTH_GAP or not stem.strip("."):
        return False
    if extension != other_extension:  # a.ts for a.tsx, or for the folder a/
        return stem == other_stem and (not extension or not other_extension or are_kindred(extension, other_extension))
    if _words(stem) == _words(other_stem):  # order_cache for CacheOrder
        return True
    if re.findall(r"\d+", stem) != re.findall(r"\d+", other_stem) or min(len(stem), len(other_stem)) < 4:
        return False  # 02-cart is no slip for 03-cart, nor `db` for `io`
    if len(set(stem) ^ set(other_stem)) > 2:  # which spares most runs the import
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(stem, other_stem) <= (2 if len(stem) >= 12 else 1)


def _likeliest(path: str, namesakes: list[str]) -> str | None:
    """A file of that name in another folder: the only one, or the only one whose folders are nearly the same."""
    folders = set(path.split("/")[:-1])
    near = [other for other in namesakes[:1000] if _are_nested(folders, set(other.split("/")[:-1]))]
    near = near or [other for other in namesakes[:1000] if _has_a_slip_in_a_folder(path, other)]
    is_common = posixpath.basename(path).partition(".")[0].lower() in _COMMON_NAMES
    candidates = near or ([] if is_common else namesakes)
    return candidates[0] if len(candidates) == 1 else None


def _has_a_slip_in_a_folder(path: str, other: str) -> bool:
    parts, other_parts = path.split("/"), other.split("/")
    differing = [pair for pair in zip(parts, other_parts, strict=False) if pair[0] != pair[1]]
    return len(parts) == len(other_parts) and len(differing) == 1 and _is_a_slip(*differing[0])


def _are_nested(folders: set[str], others: set[str]) -> bool:
    """Whether one path has the other's folders, and one more."""
    return len(folders ^ others) == 1 and bool(folders & others)


def _words(stem: str) -> list[str]:
    return sorted(word.lower() for word in re.findall(r"[\d_-]*\d|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+", stem))
