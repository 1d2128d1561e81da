"""Names the path that the author most likely meant."""

import posixpath
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Edit
from plan_gates.gates.paths.mention import Mention, Origin
from plan_gates.gates.paths.resolve import Place
from plan_gates.repo.repository import Repository

# Each search for a near miss reads every name in the repository.
_MAX_SEARCHES = 200
_LIKENESS = 80


class Hint(NamedTuple):
    path: str
    advice: str
    is_certain: bool  # so that --fix may write it


class Hints:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._searches = 0

    @cached_property
    def staged(self) -> dict[str, str | None]:
        from plan_gates.repo.history import staged_moves

        try:
            return with_folder_moves(staged_moves(self._repository.git)) if self._repository.git else {}
        except UsageError:
            return {}

    @cached_property
    def _moves(self) -> dict[str, str | None]:
        from plan_gates.repo.history import recent_moves

        return (with_folder_moves(recent_moves(self._repository.git)) if self._repository.git else {}) | self.staged

    @cached_property
    def _by_lower_case(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for name, owners in self._repository.by_name.items():
            paths.setdefault(name.lower(), []).extend(owners)
        return paths

    def for_absent(self, path: str) -> Hint | None:
        name = posixpath.basename(path)
        namesakes = self._by_lower_case.get(name.lower(), [])
        same = [other for other in namesakes if other.lower() == path.lower()] if len(namesakes) < 5000 else []
        if len(same) == 1:
            return Hint(same[0], f"The letter case differs: write `{same[0]}`; --fix does that.", True)
        return self._renamed(path) or self._near_miss(path, namesakes)

    def _renamed(self, path: str) -> Hint | None:
        seen = {path}
        while (renamed := self._moves.get(path)) and renamed not in seen:
            if self._repository.holds(renamed):
                return rename_hint(renamed)
            seen.add(path := renamed)
        return None

    def _near_miss(self, path: str, namesakes: list[str]) -> Hint | None:
        self._searches += 1
        if self._searches > _MAX_SEARCHES:
            return None
        from rapidfuzz import fuzz, process

        by_name = self._repository.by_name
        alike = process.extract(
            posixpath.basename(path), by_name.keys(), scorer=fuzz.ratio, score_cutoff=_LIKENESS, limit=20
        )
        choices = sorted({*namesakes, *(other for name, _, _ in alike for other in by_name[name])})
        best = process.extractOne(path, choices, scorer=fuzz.ratio, score_cutoff=_LIKENESS)
        guess = best[0] if best else namesakes[0] if len(namesakes) == 1 else None
        return Hint(guess, f"Did you mean `{guess}`?", False) if guess else None


def rename_hint(renamed: str) -> Hint:
    return Hint(renamed, f"git records a rename to `{renamed}`; --fix follows it.", True)


def with_folder_moves(moves: dict[str, str | None]) -> dict[str, str | None]:
    """Adds each folder that files left, with its new name if they all went to the same one."""
    targets: dict[str, set[str | None]] = {}
    for old, new in moves.items():
        folder = old
        while folder := posixpath.dirname(folder):
            below = old[len(folder) :]
            found = targets.setdefault(folder, set())
            if new is not None:
                found.add(new.removesuffix(below) if new.endswith(below) else None)
    return {folder: next(iter(found)) if len(found) == 1 else None for folder, found in targets.items()} | moves


def rewritten(mention: Mention, place: Place, new_path: str) -> Edit | None:
    """The mention, respelled from the same base. None where that could say something else."""
    shape = mention.shape
    if not all(
        each.isalnum() or each in "._-/@+" or (each == " " and mention.origin in (Origin.LINK, Origin.CODE))
        for each in new_path
    ):
        return None  # the new name would need quoting
    if "{" in shape.written or new_path.startswith("-"):
        return None
    relative = posixpath.relpath(f"/{new_path}", f"/{place.base}")
    if relative.startswith("../") and not (
        mention.origin is Origin.LINK or shape.path.startswith("../") or mention.base
    ):
        relative = new_path
    if relative.startswith("../") and mention.is_drawn:
        return None
    lead = next((each for each in ("./", "/") if shape.written.startswith(each)), "")
    text = (
        lead
        + (quote(relative) if mention.origin is Origin.LINK and " " in relative else relative)
        + "/" * shape.is_folder
    )
    return Edit(mention.start, mention.start + len(shape.written), text)
