"""Ranks a repository's files by how like an absent one they are: in the words of their names, and in their folders.

A file's score starts as the share of the wanted name's words that it has, from 0 to 1. Bonuses are added for a name
with no other words, and for a similar folder. So for `src/cart_total.py`, `src/total_cart.py` ranks above
`lib/cart_total_cache.py`.
"""

import math
import posixpath
import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

from plan_gates.core.locations import are_kindred, is_test
from plan_gates.repo.snapshot import Snapshot

_MAIN_NAMES = frozenset({"main", "index", "mod", "lib"})
_MAX_CANDIDATES = 1000  # for one word or folder; a word that more files have tells nothing
_MAX_NAMESAKES = 2  # If more files have the very name, as with README.md, none is likelier than the next.
_MOST_HINTS = 2

# The bonuses, each at its greatest.
_BONUS_FOR_NO_OTHER_WORDS = 0.3  # Every word of the file's name is in the wanted path.
_BONUS_FOR_FOLDER_WORDS = 0.6  # The two folders' paths have the same words.
_BONUS_FOR_SAME_FOLDER = 0.15
_BONUS_FOR_MAIN_FILE = 0.35  # The file is that same folder's main one, such as its index.ts.
_WORTH_A_HINT = 1.1  # the least score; shared words give at most 1, so some bonus is needed too

_LEADING_NUMBER = r"\d[\d_-]*"  # the start of `2025-03-01-notes`
_WORD = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+"  # finds `HTTP`, `Cache` and `key` in `HTTPCache_key2`


class _Parts(NamedTuple):
    """A path, taken apart for comparing."""

    name_words: frozenset[str]
    folder_words: frozenset[str]
    folder: str


class Likeness:
    """Finds the files that are most like an absent path. The answers are cached."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._cached_paths_named_with = cache(self._paths_named_with)
        self._found: dict[str, list[str]] = {}

    def most_like(self, path: str) -> list[str]:
        """Return up to two files that are much like the path, with the likelier first."""
        if path not in self._found:
            wanted = _parts(path)
            scores = {each: self._score(wanted, _parts(each)) for each in sorted(self._candidates(path))}
            ranked = sorted(scores, key=lambda each: -scores[each])
            self._found[path] = [each for each in ranked[:_MOST_HINTS] if scores[each] >= _WORTH_A_HINT]
        return self._found[path]

    def _candidates(self, path: str) -> Iterable[str]:
        """Return the files worth scoring: those in the path's folder, and those that share a word with its name."""
        wanted = _parts(path)
        beside = [posixpath.join(wanted.folder, name) for name in self._snapshot.names_in(wanted.folder)]
        found: set[str] = set()
        for group in (beside, *map(self._cached_paths_named_with, wanted.name_words)):
            if len(group) <= _MAX_CANDIDATES:
                found.update(group)
        namesakes = self._snapshot.by_name.get(posixpath.basename(path), ())
        if len(namesakes) > _MAX_NAMESAKES:
            found.difference_update(namesakes)
        return (each for each in found if _may_be_meant(path, each) and self._snapshot.has_file(each))

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        """Every last name in the repository, in lower case and as it is written."""
        return [(name.lower(), name) for name in self._snapshot.by_name]

    def _paths_named_with(self, word: str) -> list[str]:
        paths: list[str] = []
        for lower_case, name in self._names:
            if word in lower_case and word in _parts(name).name_words:  # The first test is the cheap one.
                paths.extend(self._snapshot.by_name[name])
        return paths

    def _rarity(self, words: Iterable[str]) -> float:
        """Return the words' total weight. The fewer names have a word, the more it weighs."""
        counts = (len(self._cached_paths_named_with(word)) for word in words)
        return sum(math.log(1 + len(self._names) / (1 + count)) for count in counts)

    def _score(self, wanted: _Parts, other: _Parts) -> float:
        """Return how like the wanted path the other is."""
        score = self._share_of_name_found(wanted, other)

        expected_words = wanted.name_words | wanted.folder_words
        score += _BONUS_FOR_NO_OTHER_WORDS * _share(other.name_words & expected_words, other.name_words)

        shared_folder_words = wanted.folder_words & other.folder_words
        all_folder_words = wanted.folder_words | other.folder_words
        score += _BONUS_FOR_FOLDER_WORDS * _share(shared_folder_words, all_folder_words)

        if wanted.folder != other.folder:
            return score
        if _is_main_file(other):
            return score + (_BONUS_FOR_SAME_FOLDER + _BONUS_FOR_MAIN_FILE)
        return score + _BONUS_FOR_SAME_FOLDER

    def _share_of_name_found(self, wanted: _Parts, other: _Parts) -> float:
        """Return how much of the wanted name the other path has, from 0 to 1.

        A word that has become a folder's, as in `sync/eval.yaml` for `sync.yaml`, counts half.
        """
        in_name = wanted.name_words & other.name_words
        missing_from_name = wanted.name_words - other.name_words
        new_in_folders = other.folder_words - wanted.folder_words
        found = self._rarity(in_name) + self._rarity(missing_from_name & new_in_folders) / 2
        total = self._rarity(wanted.name_words)
        return found / total if total else 0


def _is_main_file(file: _Parts) -> bool:
    """Return whether the file stands for its folder, as `cart/index.ts` and `cart/cart.go` do."""
    return file.name_words.issubset(_MAIN_NAMES) or file.name_words == _words(posixpath.basename(file.folder))


def _may_be_meant(path: str, other: str) -> bool:
    """Return whether the other file could be the one that the path means, whatever its score."""
    stem, extension = posixpath.splitext(posixpath.basename(path))
    other_stem, other_extension = posixpath.splitext(posixpath.basename(other))
    if not are_kindred(extension, other_extension):
        return False
    if is_test(path) != is_test(other):
        return False
    return _fits_leading_number(stem, other_stem)


def _fits_leading_number(stem: str, other_stem: str) -> bool:
    """Return whether the other name fits the date or serial number with which the wanted name may start.

    `003-add-tax` is fitted by `003-tax`, which has its number, and by `004-add-tax`, which has all the same words.
    It is not fitted by `004-add-cart`.
    """
    number = re.match(_LEADING_NUMBER, stem)
    if number is None:
        return True
    return other_stem.startswith(number[0]) or _words(stem) == _words(other_stem)


def _share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part) / len(whole) if whole else 0


def _words(text: str) -> frozenset[str]:
    """Return the words to compare, in the singular. Numbers, `test` and `spec` are left out, as they tell nothing."""
    return frozenset(map(_singular, re.findall(_WORD, text))) - {"test", "spec"}


def _singular(word: str) -> str:
    """Return the word in lower case, without a final `s` unless that is its only letter."""
    word = word.lower()
    return word if word == "s" else word.removesuffix("s")


def _parts(path: str) -> _Parts:
    folder, name = posixpath.split(path)
    return _Parts(_words(posixpath.splitext(name)[0]), _words(folder), folder)
