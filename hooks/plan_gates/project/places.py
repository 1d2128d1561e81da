"""Finds the file that a claim means, by trying each folder from which its path may count.

Such a folder is a *base*. For the plan web/docs/plans/tax.md, the usual bases are its project web/, the root, and its
own folder. So `src/a.ts` may mean web/src/a.ts, src/a.ts or web/docs/plans/src/a.ts, in that order.

A claim may also bring a folder of its own, in `claim.base`: that of a `cd` before it, or its parents in a tree diagram.
That field is "" if there is no such folder, and None if the folder is outside the repository. A claim in a tree is
*drawn*. Its `shape` holds the path both as `written` and, without a leading `/` or `./`, as `path`.
"""

import posixpath
from enum import Enum
from typing import NamedTuple

from plan_gates.core.locations import is_outside
from plan_gates.facts.presence import Files, Presence
from plan_gates.plan.claim import PathClaim, Shape, Syntax
from plan_gates.plan.conventions.table import HOMES
from plan_gates.plan.extract.shape import ON_A_DRIVE, shapes_of

_PROJECT_FILES = ("package.json", "pyproject.toml", "go.mod", "Cargo.toml", "pom.xml", "build.gradle", ".shield.json")
_MAX_NAMESAKES = 20  # the most files that one short name is taken to mean
_COMPILED_FROM = {"js": ("ts", "tsx"), "mjs": ("mts",), "cjs": ("cts",), "jsx": ("tsx",)}


class Unreachable(Enum):
    """Why the repository cannot tell whether a path is there."""

    OUTSIDE = "outside the repository"
    SUBMODULE = "in a submodule, or behind a link"
    IGNORED = "ignored by git"
    PERHAPS_IGNORED = "under a .gitignore that this clone has not fetched"


class Candidate(NamedTuple):
    """One path that a claim may mean."""

    path: str  # from the root
    base: str


class Place(NamedTuple):
    """Where a claim leads, and whether something is there."""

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
        self._depths: dict[tuple[str, str], int] = {}  # the answers of `_count_existing_folders`
        self._usual_bases = list(dict.fromkeys([*self._enclosing_projects(), "", self.folder]))

    def _enclosing_projects(self) -> list[str]:
        """Return the folders above the plan that are projects of their own, innermost first, without the root."""
        projects = []
        folder, subfolder_name = self.folder, ""
        while folder:
            if _holds_the_outermost_home(folder, subfolder_name) or self._has_a_project_file(folder):
                projects.append(folder)
            folder, subfolder_name = posixpath.split(folder)
        return projects

    def _has_a_project_file(self, folder: str) -> bool:
        return any(self.files.snapshot.has_file(f"{folder}/{name}") for name in _PROJECT_FILES)

    def from_the_root(self, claim: PathClaim) -> PathClaim:
        """Return the claim with its path made relative, if that is an absolute path into this checkout.

        In the checkout /srv/shop, `/srv/shop/src/a.py` becomes `src/a.py`. Any other claim is returned unchanged.
        """
        shape = claim.shape
        if not self._is_into_this_checkout(shape):
            return claim
        below_the_root = shape.path[len(self.files.root) :]
        if shape.is_folder:
            below_the_root += "/"
        # The rest is parsed afresh, since a doubt about the spelling may have come from the root, as from `C:`.
        # With `./` before it, even a bare name is parsed as a path.
        shapes = shapes_of(f"./{below_the_root}")
        if not shapes:
            return claim
        relative = shapes[0]
        return claim._replace(shape=shape._replace(path=relative.path, doubt=relative.doubt), base="")

    def _is_into_this_checkout(self, shape: Shape) -> bool:
        root = self.files.root  # "srv/shop/" for the checkout /srv/shop
        if root == "/":  # The checkout is the whole file system, so there is nothing to cut off.
            return False
        if shape.doubt == ON_A_DRIVE:  # Windows ignores case.
            return shape.path[: len(root)].lower() == root.lower()
        return shape.written.startswith("/") and shape.path.startswith(root)

    def candidates(self, claim: PathClaim) -> list[Candidate]:
        """Return each path that the claim could mean, likeliest first."""
        path = claim.shape.path
        bases = self._bases_for(claim)
        if ".." in path or claim.base:
            return [Candidate(_joined(base, path), base) for base in bases]
        # Most paths need no normalizing, so they are joined the quick way.
        return [Candidate(f"{base}/{path}" if base else path, base) for base in bases]

    def _bases_for(self, claim: PathClaim) -> list[str]:
        """Return the folders from which the claim's path may count, likeliest first."""
        if claim.base and claim.is_drawn:
            return self._bases_in_a_tree(claim, parents=claim.base)
        if claim.base:  # after a `cd`
            return self._below_the_usual_bases(claim.base) + self._usual_bases
        counts_from_the_plan = claim.syntax is Syntax.LINK or claim.shape.path.startswith("../")
        if counts_from_the_plan and not claim.shape.written.startswith("/"):
            return [self.folder, *self._usual_bases]
        return self._usual_bases

    def _bases_in_a_tree(self, claim: PathClaim, parents: str) -> list[str]:
        """Return the bases for an entry that a tree diagram draws below `parents`, such as "shop/src"."""
        bases = self._below_the_usual_bases(parents)
        top, _, below_the_top = parents.partition("/")
        # If there is no folder shop/, that is often the author's name for the checkout. The base is then "src".
        if not any(self.files.holds(posixpath.join(base, top)) for base in self._usual_bases):
            bases.append(below_the_top)
        if "/" in claim.shape.path:  # The entry may spell out its whole path.
            bases += self._usual_bases
        return bases

    def _below_the_usual_bases(self, folder: str) -> list[str]:
        return [_joined(base, folder) for base in self._usual_bases]

    def resolve(self, claim: PathClaim) -> Place:
        """Return the first candidate that is there or, if none is, the one where the file would most likely be."""
        key = (claim.shape.written, claim.shape.path, claim.base, claim.syntax)
        if key not in self._places:
            self._places[key] = self._resolve(claim)
        return self._places[key]

    def _resolve(self, claim: PathClaim) -> Place:
        candidates = self.candidates(claim)
        inside = [each for each in candidates if not is_outside(each.path)]
        if not inside:
            return Place(candidates[0].path, candidates[0].base, Presence.ABSENT, anchored=False)
        for path, base in inside:
            if self.files.holds(path):
                return Place(path, base, Presence.TRACKED)
        for path, base in inside:  # None is tracked, but one may be untracked, or removed by this commit.
            presence = self.files.presence(path)
            if presence is not Presence.ABSENT:
                return Place(path, base, presence)
        likeliest = max(inside, key=lambda each: self._depth(claim, each))
        return Place(likeliest.path, likeliest.base, Presence.ABSENT, anchored=self._is_anchored(claim, likeliest))

    def _is_anchored(self, claim: PathClaim, candidate: Candidate) -> bool:
        """Whether an absent path is clearly meant for this repository, since its first folder exists."""
        if not claim.shape.path.startswith("../"):
            return self._depth(claim, candidate) > 0
        # `../` most often leads to a neighbouring checkout. So more is asked: a file, whose own folder exists.
        if not claim.shape.is_file or claim.syntax is Syntax.COMMAND:
            return False
        return self.files.holds(posixpath.dirname(candidate.path))

    def _depth(self, claim: PathClaim, candidate: Candidate) -> int:
        """Return how many of the folders that the plan writes exist: 1 for `src/tax/a.py` if only src/ does."""
        start = self._unwritten_start(claim, candidate)
        folder = candidate.path.rpartition("/")[0]
        if (start, folder) not in self._depths:
            self._depths[start, folder] = self._count_existing_folders(start, folder)
        return self._depths[start, folder]

    def _unwritten_start(self, claim: PathClaim, candidate: Candidate) -> str:
        """Return the leading folders of a candidate that the plan does not write: "web" for `src/a.ts` below web/."""
        if claim.is_drawn and candidate.base not in self._usual_bases:
            return _above_the_tree(candidate.base, parents=claim.base)
        if candidate.path.startswith(f"{candidate.base}/"):
            return candidate.base
        return ""  # The base is the root, or the path has left the base by `../`.

    def _count_existing_folders(self, start: str, end: str) -> int:
        """Return how many levels exist on the way down from the folder `start` to the folder `end`."""
        count = 0
        folder = start
        for name in filter(None, end[len(start) :].split("/")):
            folder = posixpath.join(folder, name)
            if self.files.presence(folder) not in (Presence.TRACKED, Presence.REMOVED):
                break
            count += 1
        return count

    def unreachable(self, claim: PathClaim, place: Place) -> Unreachable | None:
        """Return why the repository cannot tell whether the path is there, or None if it can."""
        if claim.base is None or is_outside(place.path):
            return Unreachable.OUTSIDE
        if _may_climb_from_anywhere(claim) and not place.anchored:
            return Unreachable.OUTSIDE
        if self.files.is_beyond_reach(place.path):
            return Unreachable.SUBMODULE
        if self.files.lacks_ignore_file(posixpath.dirname(place.path)):
            return Unreachable.PERHAPS_IGNORED
        if self.files.is_ignored(place.path):
            return Unreachable.IGNORED
        return None

    def by_tail(self, claim: PathClaim) -> list[str]:
        """Return the tracked paths that end in the claim's path. This indexes every name, so it is the last resort."""
        path = claim.shape.path
        if claim.is_drawn and claim.base:
            path = f"{claim.base}/{path}"
        while path.startswith("../") and claim.syntax is not Syntax.LINK:
            path = path.removeprefix("../")
        return self.files.snapshot.ending_in(path)

    def meanings(self, claim: PathClaim) -> list[str]:
        """Return the files or folders that the claim may mean, in this commit or the one before."""
        place = self.resolve(claim)
        if place.presence in (Presence.TRACKED, Presence.REMOVED):
            return [place.path]
        if claim.shape.doubt:
            return []
        return self.by_tail(claim)[:_MAX_NAMESAKES]

    def by_stem(self, claim: PathClaim, place: Place) -> str | None:
        """Return a file that the claim abbreviates: src/cart.py for `src/cart`, or adr/007-tax.md for `adr/007`."""
        if claim.shape.is_file or claim.shape.is_folder:
            return None
        snapshot = self.files.snapshot
        return snapshot.first_starting(f"{place.path}.") or snapshot.first_starting(f"{place.path}-")

    def as_import(self, claim: PathClaim) -> str | None:
        """Return the TypeScript source that an import names, if any folder has it: lib/cart.ts for `../lib/cart.js`."""
        without_climbing = claim.shape.path.rpartition("../")[2]
        stem, _, extension = without_climbing.rpartition(".")
        for source_extension in _COMPILED_FROM.get(extension, ()):
            source = f"{stem}.{source_extension}"
            if self.files.snapshot.has_file(source) or self.files.snapshot.ending_in(source):
                return source
        return None


def _holds_the_outermost_home(folder: str, subfolder_name: str) -> bool:
    """Whether the subfolder is a home of plans, such as docs/ or .kiro/, and the folder itself is not.

    For web/docs/plans that is true of web/ alone, which is therefore taken for a project.
    """
    return subfolder_name in HOMES and posixpath.basename(folder) not in HOMES


def _above_the_tree(base: str, parents: str | None) -> str:
    """Return the part of a tree entry's base that the tree does not draw.

    For an entry drawn below "shop/src", that is "web" of the base "web/shop/src". It is "" of the bases "shop/src"
    and "src", which the tree draws whole.
    """
    drawn_part = f"/{parents}"
    if base.endswith(drawn_part):
        return base.removesuffix(drawn_part)
    return ""


def _joined(base: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(base, path))


def _may_climb_from_anywhere(claim: PathClaim) -> bool:
    """Whether the path starts with `../` from an unknown folder. Only a link surely starts from the plan's folder."""
    return claim.shape.path.startswith("../") and claim.syntax is not Syntax.LINK
