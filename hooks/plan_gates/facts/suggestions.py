"""Names the path that the author most likely meant by an absent one.

If the repository has src/cart.py, these absent paths all lead to it. The surest kind of guess comes first:

    letter case    src/Cart.py
    rename         src/basket.py, which git shows to have become src/cart.py
    near miss      src/crat.py, a *slip*: the name is slightly wrong
                   lib/cart.py, whose *namesake* it is: the name is right, but the folder is not
    likeness       any other path that resembles it
"""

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

_MAX_FOLDER = 500  # A larger folder holds generated names, which all resemble each other.
# These bound the work for a name that thousands of files have.
_MAX_NAMESAKES_FOR_CASE = 5000
_MAX_NAMESAKES_FOR_FOLDERS = 1000
_MAX_LENGTH_GAP = 3  # between a slip and the right name, in characters
_SHORTEST_WITH_A_TYPO = 4  # Shorter names, such as `db` and `io`, are all close to each other.
_SHORTEST_WITH_TWO_TYPOS = 12
_MAX_UNSHARED_LETTERS = 2  # One wrong letter gives each of the two names a letter that the other lacks.
_MAIN_FILE_STEMS = ("mod", "index", "__init__")
# Finds `01`, `HTTP` and `Cache` in `01-HTTPCache`. The last choice is for letters outside ASCII.
_WORD = r"[\d_-]*\d|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+"
_COMMON_NAMES = frozenset(wording.SHAPES["common_names"].split())


class Basis(Enum):
    """What a suggestion rests on."""

    LETTER_CASE = "letter case"
    RENAME = "rename"
    NEAR_MISS = "near miss"
    LIKENESS = "likeness"


class Suggestion(NamedTuple):
    path: str
    basis: Basis
    other: str | None = None  # a less likely path


class Suggestions:
    """Guesses at absent paths, from the repository's files and its recent renames."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._snapshot = workspace.snapshot
        self._names_in = cache(self._snapshot.names_in)
        self._history = RecentMoves(workspace.repository.git) if workspace.repository else None
        self._cached_follow_renames = cache(self._follow_renames)
        self._cached_in_another_case = cache(self._in_another_case)
        self._cached_near_miss = cache(self._near_miss)

    def for_absent(self, path: str, *, may_search: bool) -> Suggestion | None:
        """Return the surest guess. The search by likeness is costly, and is made only with `may_search`."""
        if is_outside(path):
            return None
        known = self._cached_in_another_case(path) or self._cached_follow_renames(path)
        if known:
            return known
        if may_search:
            return self._near_miss_or_similar_file(path)
        return self._cached_near_miss(path)

    def without_history(self, path: str) -> Suggestion | None:
        """Return another letter case or a near miss. These need only today's files, which a shallow clone has too."""
        if is_outside(path):
            return None
        return self._cached_in_another_case(path) or self._cached_near_miss(path)

    # Letter case

    def _in_another_case(self, path: str) -> Suggestion | None:
        namesakes = self._namesakes_of(path)
        if len(namesakes) >= _MAX_NAMESAKES_FOR_CASE:
            return None
        matches = [other for other in namesakes if other.lower() == path.lower()]
        if len(matches) != 1:
            return None
        return Suggestion(matches[0], Basis.LETTER_CASE)

    def _namesakes_of(self, path: str) -> list[str]:
        return self._by_lower_case.get(posixpath.basename(path).lower(), [])

    @cached_property
    def _by_lower_case(self) -> dict[str, list[str]]:
        """The paths that have each last name, by that name in lower case."""
        paths: dict[str, list[str]] = {}
        for name, owners in self._snapshot.by_name.items():
            paths.setdefault(name.lower(), []).extend(owners)
        return paths

    # Renames

    def _follow_renames(self, path: str) -> Suggestion | None:
        """Return the present path that a chain of renames leads to."""
        seen = {path}
        while (renamed := self._new_path_of(path)) and renamed not in seen:
            if self._snapshot.holds(renamed):
                return Suggestion(renamed, Basis.RENAME)
            seen.add(renamed)
            path = renamed
        return None

    def _new_path_of(self, path: str) -> str | None:
        """Return where this commit, or else a recent one, moved the path."""
        moves = self._workspace.change.moves_with_folders
        if path in moves:
            return moves[path]
        return self._history.new_path_of(path) if self._history else None

    # Near misses

    def _near_miss(self, path: str) -> Suggestion | None:
        guess = self._slip(path) or _likeliest(path, self._namesakes_of(path))
        return Suggestion(guess, Basis.NEAR_MISS) if guess else None

    def _slip(self, path: str) -> str | None:
        """Return the file that the path is a slip for, if there is exactly one."""
        folder, name = posixpath.split(path)
        neighbours = self._names_in(folder)
        if len(neighbours) > _MAX_FOLDER:
            return None
        found = [posixpath.join(folder, other) for other in neighbours if _is_a_slip(name, other)]
        if module := self._module_taken_for_a_folder(folder, name):
            found.append(module)
        return _the_only(found)

    def _module_taken_for_a_folder(self, folder: str, name: str) -> str | None:
        """Return the file shop.rs for `shop/mod.rs`. If there is no folder shop/, return it for `shop/tax.rs` too."""
        stem, dot, extension = name.partition(".")
        folder_exists = bool(self._names_in(folder))
        if folder_exists and stem not in _MAIN_FILE_STEMS:
            return None
        module = f"{folder}{dot}{extension}"
        return module if self._snapshot.has_file(module) else None

    # Likeness

    def _near_miss_or_similar_file(self, path: str) -> Suggestion | None:
        near_miss = self._cached_near_miss(path)
        if near_miss is None:
            return self._similar_file(path)
        if posixpath.basename(near_miss.path) != posixpath.basename(path):
            return near_miss
        # The same name in another folder is a weak guess, so a similar file is offered beside it.
        others = (each for each in self._likeness.most_like(path) if each != near_miss.path)
        return near_miss._replace(other=next(others, None))

    def _similar_file(self, path: str) -> Suggestion | None:
        similar = self._likeness.most_like(path)
        if not similar:
            return None
        second_best = similar[1] if len(similar) > 1 else None
        return Suggestion(similar[0], Basis.LIKENESS, other=second_best)

    @cached_property
    def _likeness(self) -> "Likeness":
        from plan_gates.facts.likeness import Likeness

        return Likeness(self._snapshot)


def _is_a_slip(name: str, other: str) -> bool:
    """Return whether two names differ only in their extension, in the order or style of their words, or by a typo."""
    stem, extension = posixpath.splitext(name)
    other_stem, other_extension = posixpath.splitext(other)
    if abs(len(stem) - len(other_stem)) > _MAX_LENGTH_GAP or not stem.strip("."):
        return False
    if extension != other_extension:
        return stem == other_stem and _may_be_confused(extension, other_extension)
    if _words(stem) == _words(other_stem):  # order_cache for CacheOrder
        return True
    return _is_a_typo(stem, other_stem)


def _may_be_confused(extension: str, other: str) -> bool:
    """Return whether the extensions are related, as `.ts` and `.tsx` are, or one is missing, as a folder's is."""
    return not extension or not other or are_kindred(extension, other)


def _is_a_typo(stem: str, other: str) -> bool:
    """Return whether the stems are one typo apart, or two if they are long."""
    if re.findall(r"\d+", stem) != re.findall(r"\d+", other):  # 02-cart is no typo for 03-cart.
        return False
    if min(len(stem), len(other)) < _SHORTEST_WITH_A_TYPO:
        return False
    unshared_letters = set(stem).symmetric_difference(other)
    if len(unshared_letters) > _MAX_UNSHARED_LETTERS:  # This cheap test spares most runs the import.
        return False
    from rapidfuzz.distance import OSA

    most_typos = 2 if len(stem) >= _SHORTEST_WITH_TWO_TYPOS else 1
    return OSA.distance(stem, other) <= most_typos


def _likeliest(path: str, namesakes: list[str]) -> str | None:
    """Return the only namesake whose folders are nearly the path's, or else the only namesake of all."""
    folders = _folders_of(path)
    compared = namesakes[:_MAX_NAMESAKES_FOR_FOLDERS]
    if near := [other for other in compared if _differ_by_one_folder(folders, _folders_of(other))]:
        return _the_only(near)
    if near := [other for other in compared if _has_a_slip_in_a_folder(path, other)]:
        return _the_only(near)
    stem = posixpath.basename(path).partition(".")[0]
    if stem.lower() in _COMMON_NAMES:  # Two files with such a name need have nothing to do with each other.
        return None
    return _the_only(namesakes)


def _the_only(paths: list[str]) -> str | None:
    return paths[0] if len(paths) == 1 else None


def _folders_of(path: str) -> set[str]:
    return set(path.split("/")[:-1])


def _has_a_slip_in_a_folder(path: str, other: str) -> bool:
    """Return whether the paths differ in one part only, and by a slip: `src/order/a.py` and `src/orders/a.py`."""
    parts, other_parts = path.split("/"), other.split("/")
    if len(parts) != len(other_parts):
        return False
    differing = [(ours, theirs) for ours, theirs in zip(parts, other_parts, strict=True) if ours != theirs]
    return len(differing) == 1 and _is_a_slip(*differing[0])


def _differ_by_one_folder(folders: set[str], others: set[str]) -> bool:
    """Return whether the two share a folder, and one of them has exactly one more."""
    return len(folders.symmetric_difference(others)) == 1 and not folders.isdisjoint(others)


def _words(stem: str) -> list[str]:
    return sorted(word.lower() for word in re.findall(_WORD, stem))
