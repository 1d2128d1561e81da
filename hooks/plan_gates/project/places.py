"""Finds the file that a claim means, by trying every reasonable base."""

import posixpath
from enum import Enum
from typing import NamedTuple

from plan_gates.core.locations import is_outside
from plan_gates.facts.presence import Files, Presence
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.conventions.table import HOMES
from plan_gates.plan.extract.shape import ON_A_DRIVE, shapes_of

_PROJECT_FILES = ("package.json", "pyproject.toml", "go.mod", "Cargo.toml", "pom.xml", "build.gradle", ".shield.json")
_MAX_NAMESAKES = 20
_COMPILED_FROM = {"js": ("ts", "tsx"), "mjs": ("mts",), "cjs": ("cts",), "jsx": ("tsx",)}


class Unreachable(Enum):
    OUTSIDE = "outside the repository"
    SUBMODULE = "in a submodule, or behind a link"
    IGNORED = "ignored by git"
    PERHAPS_IGNORED = "under a .gitignore that this clone has not fetched"


class Place(NamedTuple):
    path: str  # from the root
    base: str
    presence: Presence
    anchored: bool = True  # its first folder exists, so it is clearly a path of this repository


class Resolver:
    """Resolves the claims of one plan, since the bases depend on where it lies."""

    def __init__(self, files: Files, plan: str) -> None:
        self.files = files
        self.folder = "" if is_outside(plan) else posixpath.dirname(plan)
        self._places: dict[tuple[str, str, str | None, Syntax], Place] = {}
        self._depths: dict[tuple[str, str], int] = {}
        self._bases = list(dict.fromkeys([*self._enclosing_projects(), "", self.folder]))

    def _enclosing_projects(self) -> list[str]:
        parts = self.folder.split("/") if self.folder else []
        projects = []
        for depth in range(len(parts), 0, -1):
            folder = "/".join(parts[:depth])
            keeps_plans = depth < len(parts) and parts[depth] in HOMES and parts[depth - 1] not in HOMES
            if keeps_plans or any(self.files.snapshot.has_file(f"{folder}/{name}") for name in _PROJECT_FILES):
                projects.append(folder)
        return projects

    def from_the_root(self, claim: PathClaim) -> PathClaim:
        """An absolute path into this checkout is checked like a relative one."""
        shape, root = claim.shape, self.files.root
        if shape.written.startswith("/") or shape.doubt == ON_A_DRIVE:
            start = shape.path[: len(root)]
            if root != "/" and (start == root or (shape.doubt == ON_A_DRIVE and start.lower() == root.lower())):
                inner = shapes_of(f"./{shape.path[len(root) :]}{'/' * shape.is_folder}")
                return (
                    claim._replace(shape=shape._replace(path=inner[0].path, doubt=inner[0].doubt), base="")
                    if inner
                    else claim
                )
        return claim

    def candidates(self, claim: PathClaim) -> list[tuple[str, str]]:
        """Each (path, base) that the claim could mean, likeliest first."""
        path, bases = claim.shape.path, self._bases
        if claim.base:
            below = [posixpath.normpath(posixpath.join(base, claim.base)) for base in bases]
            # A tree often starts from the checkout's own folder, under whatever name it has.
            inner = claim.base.partition("/")[2]
            is_tree = claim.is_drawn
            unnamed_top = is_tree and not any(self.files.holds(_first_step(b, claim.base)) for b in bases)
            bases = [*below, *([inner] if unnamed_top else []), *([] if is_tree and "/" not in path else bases)]
        elif claim.syntax is Syntax.LINK or path.startswith("../"):
            bases = [self.folder, *bases] if not claim.shape.written.startswith("/") else bases
        if ".." not in path and not claim.base:
            return [(f"{base}/{path}" if base else path, base) for base in bases]
        return [(posixpath.normpath(posixpath.join(base, path)), base) for base in bases]

    def resolve(self, claim: PathClaim) -> Place:
        """Where it is, by direct lookups; or else where it would most likely be."""
        key = (claim.shape.written, claim.shape.path, claim.base, claim.syntax)
        if key not in self._places:
            self._places[key] = self._resolve(claim)
        return self._places[key]

    def _resolve(self, claim: PathClaim) -> Place:
        candidates = self.candidates(claim)
        inside = [(path, base) for path, base in candidates if not is_outside(path)]
        for path, base in inside:
            if self.files.holds(path):
                return Place(path, base, Presence.TRACKED)
        for path, base in inside:
            if (presence := self.files.presence(path)) is not Presence.ABSENT:
                return Place(path, base, presence)
        if not inside:
            return Place(*candidates[0], Presence.ABSENT, anchored=False)
        path, base = max(inside, key=lambda each: self._depth(claim, *each))
        if claim.shape.path.startswith("../"):  # most often a neighbouring checkout, unless it names a file here
            is_near = claim.shape.is_file and claim.syntax is not Syntax.COMMAND
            return Place(path, base, Presence.ABSENT, is_near and self.files.holds(posixpath.dirname(path)))
        return Place(path, base, Presence.ABSENT, anchored=self._depth(claim, path, base) > 0)

    def _depth(self, claim: PathClaim, path: str, base: str) -> int:
        """How many of the folders that the plan writes for the path exist."""
        folder = base if path.startswith(f"{base}/") else ""
        if claim.is_drawn and base not in self._bases:  # the tree's own parents count, but not where the tree hangs
            folder = base.removesuffix(f"/{claim.base}") if base.endswith(f"/{claim.base}") else ""
        key = (folder, path.rpartition("/")[0])
        if key not in self._depths:
            self._depths[key] = self._existing_folders(*key)
        return self._depths[key]

    def _existing_folders(self, folder: str, below: str) -> int:
        depth = 0
        for part in filter(None, below[len(folder) :].split("/")):
            folder = posixpath.join(folder, part)
            if self.files.presence(folder) not in (Presence.TRACKED, Presence.REMOVED):
                break
            depth += 1
        return depth

    def unreachable(self, claim: PathClaim, place: Place) -> Unreachable | None:
        if claim.base is None or is_outside(place.path):
            return Unreachable.OUTSIDE
        if claim.shape.path.startswith("../") and claim.syntax is not Syntax.LINK and not place.anchored:
            return Unreachable.OUTSIDE
        if self.files.is_beyond_reach(place.path):
            return Unreachable.SUBMODULE
        if self.files.lacks_ignore_file(posixpath.dirname(place.path)):
            return Unreachable.PERHAPS_IGNORED
        return Unreachable.IGNORED if self.files.is_ignored(place.path) else None

    def by_tail(self, claim: PathClaim) -> list[str]:
        """Tracked paths that end in the claim. This indexes every name, so it is the last resort."""
        path = claim.shape.path
        if claim.is_drawn and claim.base:
            path = f"{claim.base}/{path}"
        while path.startswith("../") and claim.syntax is not Syntax.LINK:
            path = path[3:]
        return self.files.snapshot.ending_in(path)

    def meanings(self, claim: PathClaim) -> list[str]:
        """The files or folders that the claim may mean, in this commit or the one before."""
        place = self.resolve(claim)
        if place.presence in (Presence.TRACKED, Presence.REMOVED):
            return [place.path]
        return [] if claim.shape.doubt else self.by_tail(claim)[:_MAX_NAMESAKES]

    def by_stem(self, claim: PathClaim, place: Place) -> str | None:
        """A module named without its extension, or a numbered file by its number."""
        if claim.shape.is_file or claim.shape.is_folder:
            return None
        snapshot = self.files.snapshot
        return snapshot.first_starting(f"{place.path}.") or snapshot.first_starting(f"{place.path}-")

    def as_import(self, claim: PathClaim) -> str | None:
        """The TypeScript source that a specifier such as `../lib/cart.js` stands for, in any folder."""
        stem, _, extension = claim.shape.path.rpartition("../")[2].rpartition(".")
        sources = (f"{stem}.{other}" for other in _COMPILED_FROM.get(extension, ()))
        snapshot = self.files.snapshot
        return next((each for each in sources if snapshot.has_file(each) or snapshot.ending_in(each)), None)


def _first_step(base: str, path: str) -> str:
    return posixpath.join(base, path.partition("/")[0])
