"""What the steps of the path gate hand to one another."""

from enum import Enum
from typing import NamedTuple

from plan_gates.documents.markdown import Block


class Origin(Enum):
    CODE = "a code span"
    PROSE = "prose"
    LINK = "a link"
    COMMAND = "a command"
    TREE = "a tree diagram"
    LISTING = "a file listing"
    FRONT_MATTER = "front matter"


class Intent(Enum):
    MARKED = "marked [to-be-created]"
    CREATES = "created"
    MAY_CREATE = "perhaps created"
    LISTED = "listed among the files that the plan writes"
    EDITS = "treated as there"
    REMOVES = "deleted or renamed"
    EXCUSED = "allowed to be absent"
    EXAMPLE = "an example"
    MENTIONS = "mentioned"


# What each group of cues under [anywhere] in the wording means, in the order in which they are tried.
ANYWHERE = {"excuses": Intent.EXCUSED, "creates": Intent.CREATES, "removes": Intent.REMOVES, "edits": Intent.EDITS}


class Reading(NamedTuple):
    intent: Intent
    cue: str = ""  # the words that decided
    explicit: bool = False  # said of this very path, not inferred from the sentence around it
    placed: bool = False  # something is written into the path, which may or may not be new


class Shape(NamedTuple):
    """A token that could be a path."""

    written: str  # less any suffix
    path: str  # with forward slashes, in NFC, less `./`, `@` and outer slashes
    suffix: str  # `:12`, `::name` or `#heading`
    is_file: bool
    is_folder: bool
    doubt: str = ""  # why its absence would prove nothing
    sigil: str = ""  # the `@` by which a coding agent is told to read a file


class Mention(NamedTuple):
    shape: Shape
    start: int  # of the written path
    origin: Origin
    block: Block
    outer: tuple[int, int]  # the code span, link or token that holds it
    base: str | None = ""  # from a `cd` or a tree's parents; None if that is outside the repository
    reading: Reading | None = None  # where the syntax alone tells

    @property
    def is_drawn(self) -> bool:
        """Whether it is an entry of a tree or a listing, so that `base` holds its parents."""
        return self.origin in (Origin.TREE, Origin.LISTING)
