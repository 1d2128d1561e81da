"""Step 3: finds the file that a mention means, by trying every reasonable base."""

import os
import posixpath
from enum import Enum
from typing import NamedTuple

from plan_gates.gates.paths.mention import Mention, Origin
from plan_gates.repo.repository import Presence, Repository

_PROJECT_FILES = ("package.json", "pyproject.toml", "go.mod", "Cargo.toml", "pom.xml", "build.gradle", ".shield.json")
_PLAN_HOMES = (".agents", ".claude", ".cursor", ".kiro", ".planning", "docs", "specs", "openspec", "datarim")
_COMPILED_FROM = {"js": ("ts", "tsx"), "mjs": ("mts",), "cjs": ("cts",), "jsx": ("tsx",)}


class Unreachable(Enum):
    OUTSIDE = "outside the repository"
    SUBMODULE = "in a submodule, or behind a link"
    IGNORED = "ignored by git"


class Place(NamedTuple):
    path: str  # from the root
    base: str
    presence: Presence
    anchored: bool = True  # its first folder exists, so it is clearly a path of this repository


class Resolver:
    def __init__(self, repository: Repository, plan: str) -> None:
        self.repository = repository
        self.folder = "" if plan.startswith("../") or os.path.isabs(plan) else posixpath.dirname(plan)
        self._places: dict[tuple[str, str, str | None, Origin], Place] = {}
        self._depths: dict[tuple[str, str], int] = {}
        self._bases = list(dict.fromkeys([*self._enclosing_projects(), "", self.folder]))

    def _enclosing_projects(self) -> list[str]:
        parts = self.folder.split("/") if self.folder else []
        projects = []
        for depth in range(len(parts), 0, -1):
            folder = "/".join(parts[:depth])
            keeps_plans = depth < len(parts) and parts[depth] in _PLAN_HOMES and parts[depth - 1] not in _PLAN_HOMES
            if keeps_plans or any(self.repository.holds(f"{folder}/{name}") for name in _PROJECT_FILES):
                projects.append(folder)
        return projects

    def candidates(self, mention: Mention) -> list[tuple[str, str]]:
        """Each (path, base) that the mention could mean, likeliest first."""
        path, bases = mention.shape.path, self._bases
        if mention.base:
            below = [posixpath.normpath(posixpath.join(base, mention.base)) for base in bases]
            # A tree often starts from the checkout's own folder, under whatever name it has.
            inner = mention.base.partition("/")[2]
            is_tree = mention.is_drawn
            unnamed_top = is_tree and not any(self.repository.holds(_first_step(b, mention.base)) for b in bases)
            bases = [*below, *([inner] if unnamed_top else []), *([] if is_tree and "/" not in path else bases)]
        elif mention.origin is Origin.LINK or path.startswith("../"):
            bases = [self.folder, *bases] if not mention.shape.written.startswith("/") else bases
        if ".." not in path and not mention.base:
            return [(f"{base}/{path}" if base else path, base) for base in bases]
        return [(posixpath.normpath(posixpath.join(base, path)), base) for base in bases]

    def resolve(self, mention: Mention) -> Place:
        """Where it is, by direct lookups; or else where it would most likely be."""
        key = (mention.shape.written, mention.shape.path, mention.base, mention.origin)
        if key not in self._places:
            self._places[key] = self._resolve(mention)
        return self._places[key]

    def _resolve(self, mention: Mention) -> Place:
        candidates = self.candidates(mention)
        inside = [(path, base) for path, base in candidates if not is_outside(path)]
        for path, base in inside:
            if self.repository.holds(path):
                return Place(path, base, Presence.TRACKED)
        for path, base in inside:
            if (presence := self.repository.presence(path)) is not Presence.ABSENT:
                return Place(path, base, presence)
        if not inside:
            return Place(*candidates[0], Presence.ABSENT, anchored=False)
        path, base = max(inside, key=lambda each: self._depth(mention, *each))
        if mention.shape.path.startswith("../"):  # most often a neighbouring checkout, unless it names a file here
            is_near = mention.shape.is_file and mention.origin is not Origin.COMMAND
            return Place(path, base, Presence.ABSENT, is_near and self.repository.holds(posixpath.dirname(path)))
        return Place(path, base, Presence.ABSENT, anchored=self._depth(mention, path, base) > 0)

    def _depth(self, mention: Mention, path: str, base: str) -> int:
        """How many of the folders that the plan writes for the path exist."""
        is_drawn = mention.is_drawn and base not in self._bases
        folder = base if path.startswith(f"{base}/") and not is_drawn else ""
        key = (folder, path.rpartition("/")[0])
        if key not in self._depths:
            self._depths[key] = self._existing_folders(*key)
        return self._depths[key]

    def _existing_folders(self, folder: str, below: str) -> int:
        depth = 0
        for part in filter(None, below[len(folder) :].split("/")):
            folder = posixpath.join(folder, part)
            if self.repository.presence(folder) not in (Presence.TRACKED, Presence.REMOVED):
                break
            depth += 1
        return depth

    def unreachable(self, mention: Mention, place: Place) -> Unreachable | None:
        if mention.base is None or is_outside(place.path):
            return Unreachable.OUTSIDE
        if mention.shape.path.startswith("../") and mention.origin is not Origin.LINK and not place.anchored:
            return Unreachable.OUTSIDE
        if self.repository.is_beyond_reach(place.path):
            return Unreachable.SUBMODULE
        return Unreachable.IGNORED if self.repository.is_ignored(place.path) else None

    def by_tail(self, mention: Mention) -> list[str]:
        """Tracked paths that end in the mention. This lists the whole index, so it is the last resort."""
        path = mention.shape.path
        if mention.is_drawn and mention.base:
            path = f"{mention.base}/{path}"
        while path.startswith("../") and mention.origin is not Origin.LINK:
            path = path[3:]
        return self.repository.ending_in(path)

    def by_stem(self, mention: Mention, place: Place) -> str | None:
        """A module named without its extension, a numbered file by its number, or TypeScript by its output."""
        folder, _, name = place.path.rpartition("/")
        stem, _, extension = name.rpartition(".")
        if mention.shape.is_file:
            sources = (posixpath.join(folder, f"{stem}.{other}") for other in _COMPILED_FROM.get(extension, ()))
            return next(filter(self.repository.holds, sources), None) if mention.shape.written.startswith(".") else None
        if mention.shape.is_folder:
            return None
        return self.repository.starting_with(f"{place.path}.") or self.repository.starting_with(f"{place.path}-")


def is_outside(path: str) -> bool:
    return path == ".." or path.startswith(("../", "/"))


def _first_step(base: str, path: str) -> str:
    return posixpath.join(base, path.partition("/")[0])
