"""Names the path that the author most likely meant."""

import posixpath
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from plan_gates.documents.workspace import Workspace
from plan_gates.repo.history import Moves, recent_moves, with_folder_moves

# Each search for a near miss reads every name in the repository.
_MAX_SEARCHES = 200
_LIKENESS = 80


class Basis(Enum):
    LETTER_CASE = "letter case"
    RENAME = "rename"
    LIKENESS = "likeness"


class Suggestion(NamedTuple):
    path: str
    basis: Basis


class Suggestions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._snapshot = workspace.snapshot
        self._searches = 0

    @cached_property
    def _moves(self) -> Moves:
        repository = self._workspace.repository
        earlier = with_folder_moves(recent_moves(repository.git)) if repository else {}
        return earlier | with_folder_moves(self._workspace.change.moves)

    @cached_property
    def _by_lower_case(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for name, owners in self._snapshot.by_name.items():
            paths.setdefault(name.lower(), []).extend(owners)
        return paths

    def for_absent(self, path: str) -> Suggestion | None:
        name = posixpath.basename(path)
        namesakes = self._by_lower_case.get(name.lower(), [])
        same = [other for other in namesakes if other.lower() == path.lower()] if len(namesakes) < 5000 else []
        if len(same) == 1:
            return Suggestion(same[0], Basis.LETTER_CASE)
        return self._renamed(path) or self._near_miss(path, namesakes)

    def _renamed(self, path: str) -> Suggestion | None:
        seen = {path}
        while (renamed := self._moves.get(path)) and renamed not in seen:
            if self._snapshot.holds(renamed):
                return Suggestion(renamed, Basis.RENAME)
            seen.add(path := renamed)
        return None

    def _near_miss(self, path: str, namesakes: list[str]) -> Suggestion | None:
        self._searches += 1
        if self._searches > _MAX_SEARCHES:
            return None
        from rapidfuzz import fuzz, process

        by_name = self._snapshot.by_name
        alike = process.extract(
            posixpath.basename(path), by_name.keys(), scorer=fuzz.ratio, score_cutoff=_LIKENESS, limit=20
        )
        choices = sorted({*namesakes, *(other for name, _, _ in alike for other in by_name[name])})
        best = process.extractOne(path, choices, scorer=fuzz.ratio, score_cutoff=_LIKENESS)
        guess = best[0] if best else namesakes[0] if len(namesakes) == 1 else None
        return Suggestion(guess, Basis.LIKENESS) if guess else None
