"""Finds the file that a claim means. A *claim* is one place where a plan names a path.

In the plan web/docs/plans/tax.md, the claim `src/a.ts` has three *candidates*: web/src/a.ts, src/a.ts and
web/docs/plans/src/a.ts. The first that exists is the claim's *place*. If none exists, the place is the one with the
most existing folders. `by_tail`, `by_stem` and `as_import` then look for a file that the claim spells loosely.

These fields of a claim are used here:

- `shape.written` is the path as the plan has it, and `shape.path` is the same without a leading `/` or `./`.
- `shape.doubt` says why the spelling may not be meant literally, as with `src/*.py`. It is "" for a plain path.
- `base` is the folder of a `cd` before the claim or, if the claim `is_drawn` in a tree diagram, its parents there.
  It is "" if there is no such folder, and None if the folder is outside the repository.
"""

import posixpath
from enum import Enum
from typing import NamedTuple

from plan_gates.core.locations import is_outside
from plan_gates.facts.presence import Files, Presence
from plan_gates.plan.claim import PathClaim, Shape, Syntax
from plan_gates.plan.extract.shape import ON_A_DRIVE, shapes_of
from plan_gates.project.bases import Bases, Candidate

_MAX_NAMESAKES = 20  # the most files that one short name is taken to mean
# For each extension of JavaScript, those of the TypeScript from which it may be compiled.
_COMPILED_FROM = {"js": ("ts", "tsx"), "mjs": ("mts",), "cjs": ("cts",), "jsx": ("tsx",)}


class Unreachable(Enum):
    """Why the repository cannot tell whether a path is there."""

    OUTSIDE = "outside the repository"
    SUBMODULE = "in a submodule, or behind a link"
    IGNORED = "ignored by git"
    PERHAPS_IGNORED = "under a .gitignore that this clone has not fetched"


class Place(NamedTuple):
    """Where a claim leads, and whether something is there."""

    path: str  # from the root
    base: str  # the folder from which the claim's path was counted
    presence: Presence
    anchored: bool = True  # its first folder exists, so it is clearly a path of this repository


class Resolver:
    """Resolves the claims of one plan, since the bases depend on where it lies."""

    def __init__(self, files: Files, plan: str) -> None:
        self.files = files
        self.folder = "" if is_outside(plan) else posixpath.dirname(plan)
        self._places: dict[tuple[str, str, str | None, Syntax], Place] = {}
        self._bases = Bases(files, self.folder)

    def from_the_root(self, claim: PathClaim) -> PathClaim:
        """Return the claim with its path made relative, if that is an absolute path into this checkout.

        In the checkout /srv/shop, `/srv/shop/src/a.py` becomes `src/a.py`. Any other claim is returned unchanged.
        """
        if not self._is_into_this_checkout(claim.shape):
            return claim
        relative = self._shape_below_the_root(claim.shape)
        if relative is None:
            return claim
        # The other fields stay, since they tell how the plan writes the path.
        shape = claim.shape._replace(path=relative.path, doubt=relative.doubt)
        return claim._replace(shape=shape, base="")

    def _shape_below_the_root(self, shape: Shape) -> Shape | None:
        """Parse the part of an absolute path that follows the checkout's root; None if that part is no path.

        The old shape cannot just be cut short, since its doubt may have come from the root, as from `C:`.
        """
        rest = shape.path[len(self.files.root) :]
        if shape.is_folder:
            rest += "/"
        shapes = shapes_of(f"./{rest}")  # With `./` before it, even a bare name is parsed as a path.
        return shapes[0] if shapes else None

    def _is_into_this_checkout(self, shape: Shape) -> bool:
        root = self.files.root  # "srv/shop/" for the checkout /srv/shop
        if root == "/":  # The checkout is the whole file system, so there is nothing to cut off.
            return False
        if shape.doubt == ON_A_DRIVE:  # Windows ignores case.
            return shape.path[: len(root)].lower() == root.lower()
        return shape.written.startswith("/") and shape.path.startswith(root)

    def candidates(self, claim: PathClaim) -> list[Candidate]:
        """Return each path that the claim could mean, likeliest first."""
        return self._bases.candidates(claim)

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
        likeliest = max(inside, key=lambda each: self._bases.existing_depth(claim, each))
        return Place(likeliest.path, likeliest.base, Presence.ABSENT, anchored=self._is_anchored(claim, likeliest))

    def _is_anchored(self, claim: PathClaim, candidate: Candidate) -> bool:
        """Whether an absent path is clearly meant for this repository, since its first folder exists."""
        if not claim.shape.path.startswith("../"):
            return self._bases.existing_depth(claim, candidate) > 0
        # `../` most often leads to a neighbouring checkout. So more is asked: a file, whose own folder exists.
        if not claim.shape.is_file or claim.syntax is Syntax.COMMAND:
            return False
        return self.files.holds(posixpath.dirname(candidate.path))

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


def _may_climb_from_anywhere(claim: PathClaim) -> bool:
    """Whether the path starts with `../` from an unknown folder. Only a link surely starts from the plan's folder."""
    return claim.shape.path.startswith("../") and claim.syntax is not Syntax.LINK
