"""Ranks a repository's files by how like an absent one they are: in the words of their names, and in their folders."""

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
# A file with all the words of the name scores 1, and these add to that.
_NO_OTHER_WORDS, _SAME_FOLDER_NAMES, _SAME_FOLDER, _FOLDERS_MAIN_FILE = 0.3, 0.6, 0.15, 0.35
_WORTH_A_HINT = 1.1


class _Parts(NamedTuple):
    name: frozenset[str]
    folders: frozenset[str]
    folder: str


class Likeness:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._named_with = cache(self._search_names)
        self._found: dict[str, list[str]] = {}

    def most_like(self, path: str) -> list[str]:
        """Return up to two files, the likelier first. One that is only a little like it would mislead."""
        if path not in self._found:
            wanted = _parts(path)
            scores = {each: self._score(wanted, _parts(each)) for each in sorted(self._candidates(path))}
            ranked = sorted(scores, key=lambda each: -scores[each])
            self._found[path] = [each for each in ranked[:2] if scores[each] >= _WORTH_A_HINT]
        return self._found[path]

    def _candidates(self, path: str) -> Iterable[str]:
        wanted = _parts(path)
        beside = [posixpath.join(wanted.folder, name) for name in self._snapshot.names_in(wanted.folder)]
        pools = [beside, *map(self._named_with, wanted.name)]
        found = {each for pool in pools if len(pool) <= _MAX_CANDIDATES for each in pool}
        namesakes = self._snapshot.by_name.get(posixpath.basename(path), ())
        if len(namesakes) > 2:  # one README.md is no likelier than the next
            found.difference_update(namesakes)
        return (each for each in found if _may_be_meant(path, each) and self._snapshot.has_file(each))

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        return [(name.lower(), name) for name in self._snapshot.by_name]

    def _search_names(self, word: str) -> list[str]:
        names = (name for lower, name in self._names if word in lower)
        return [path for name in names if word in _parts(name).name for path in self._snapshot.by_name[name]]

    def _rarity(self, words: Iterable[str]) -> float:
        return sum(math.log(1 + len(self._names) / (1 + len(self._named_with(word)))) for word in words)

    def _score(self, wanted: _Parts, other: _Parts) -> float:
        # In `sync/eval.yaml` for `sync.yaml`, a word of the name has become a folder's. That counts half.
        in_folders = (wanted.name - other.name) & (other.folders - wanted.folders)
        shared = self._rarity(wanted.name & other.name) + self._rarity(in_folders) / 2
        score = shared / (self._rarity(wanted.name) or 1)
        score += _NO_OTHER_WORDS * _share(other.name & (wanted.name | wanted.folders), other.name)
        score += _SAME_FOLDER_NAMES * _share(wanted.folders & other.folders, wanted.folders | other.folders)
        if wanted.folder == other.folder:
            is_main = other.name <= _MAIN_NAMES or other.name == _words(posixpath.basename(other.folder))
            score += _SAME_FOLDER + _FOLDERS_MAIN_FILE * is_main
        return score


def _may_be_meant(path: str, other: str) -> bool:
    """A test is never meant for the code that it tests, nor the notes of one day for those of another."""
    stem, extension = posixpath.splitext(posixpath.basename(path))
    other_stem, other_extension = posixpath.splitext(posixpath.basename(other))
    number = re.match(r"\d[\d_-]*", stem)
    is_of_another_day = number and not other_stem.startswith(number[0]) and _words(stem) != _words(other_stem)
    return are_kindred(extension, other_extension) and is_test(path) == is_test(other) and not is_of_another_day


def _share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part) / len(whole) if whole else 0


def _words(text: str) -> frozenset[str]:
    """Singular, so that `order` is like `orders`. Two names are no more alike for being dated, or for being tests."""
    found = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+", text)
    return frozenset(word.lower().removesuffix("s") or "s" for word in found) - {"test", "spec"}


def _parts(path: str) -> _Parts:
    folder, name = posixpath.split(path)
    return _Parts(_words(posixpath.splitext(name)[0]), _words(folder), folder)
