"""A claim: one place where a plan names a path, and so says something of the repository."""

from bisect import bisect_left
from enum import Enum
from typing import NamedTuple

from plan_gates.documents.markdown import Block
from plan_gates.plan.cue import Cue


class Syntax(Enum):
    CODE = "a code span"
    PROSE = "prose"
    LINK = "a link"
    COMMAND = "a command"
    TREE = "a tree diagram"
    LISTING = "a file listing"
    FRONT_MATTER = "front matter"


class Shape(NamedTuple):
    """A token that could be a path."""

    written: str  # less any suffix
    path: str  # with forward slashes, in NFC, less `./`, `@` and outer slashes
    suffix: str  # `:12`, `::name` or `#heading`
    is_file: bool
    is_folder: bool
    doubt: str = ""  # why its absence would prove nothing
    sigil: str = ""  # the `@` by which a coding agent is told to read a file


class PathClaim(NamedTuple):
    shape: Shape
    start: int  # of the written path
    syntax: Syntax
    block: Block
    outer: tuple[int, int]  # the code span, link or token that holds it
    base: str | None = ""  # from a `cd` or a tree's parents; None if that is outside the repository
    syntax_cue: Cue | None = None  # where the syntax alone tells

    @property
    def is_drawn(self) -> bool:
        """Whether it is an entry of a tree or a listing, so that `base` holds its parents."""
        return self.syntax in (Syntax.TREE, Syntax.LISTING)

    @property
    def full_path(self) -> str:
        """Return the path with its tree's parents before it, and less any `../`."""
        path = f"{self.base}/{self.shape.path}" if self.base and self.is_drawn else self.shape.path
        return path.rpartition("../")[2]


def claims_between(claims: list[PathClaim], start: int, end: int) -> list[PathClaim]:
    """Return the claims that start in the range. `claims` are in the order in which they are written."""
    first, last = (bisect_left(claims, offset, key=lambda claim: claim.start) for offset in (start, end))
    return claims[first:last]
