"""A cue: one piece of evidence, in a plan's text, of what the plan does with a thing that it names.

A path often has several cues. "Edit `a.py` if it exists" has two:

    words            kind        action          strength
    "edit"           VERB        USE             DIRECT
    "if it exists"   CONDITION   ALLOW_ABSENCE   EXCUSE

A cue with its strength is a `Reading`. `deciding_cue` chooses among the readings, here the second.
"""

from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from typing import NamedTuple


class Action(Enum):
    """What the plan does with a path. Each value completes "the path is ..."."""

    CREATE = "created"
    WRITE = "perhaps created"  # written to, whether or not it is there yet
    LIST = "listed among the files that the plan writes"
    USE = "treated as there"
    REMOVE = "deleted or renamed"
    ALLOW_ABSENCE = "allowed to be absent"
    ILLUSTRATE = "an example"
    MENTION = "mentioned"


class Kind(Enum):
    """What sort of evidence a cue is."""

    NONE = auto()
    MARK = auto()  # [to-be-created]
    VERB = auto()  # before the path: "modify x"
    TAG = auto()  # alone after it: "x (modified)"
    REMARK = auto()  # after it, with more words: "x - add metadata"
    PASSIVE = auto()  # "x is deleted"
    KEYWORD = auto()  # anywhere in the sentence, as in Japanese or a project's own words
    ADJECTIVE = auto()  # "a new x", "the old x"
    EXISTING = auto()  # "the existing x"
    TWO_VERBS = auto()  # "create or update x"
    NEGATION = auto()  # "do not create x"
    CONDITION = auto()  # "x, if it exists"; "x or equivalent"
    EXAMPLE = auto()  # "such as x"
    ASIDE = auto()  # under "Non-goals"
    TEST = auto()  # "Test: x"
    FILE_LIST = auto()  # `files_modified`, "Files changed"
    ARROW = auto()  # "a → x"
    CITATION = auto()  # "Spec: x"
    LINK = auto()
    LINE_NUMBER = auto()
    TICKED_TASK = auto()  # "[x] Implement retries in x"
    RUNS = auto()  # `bash x`
    READS = auto()  # `cat x`
    SWITCHES_BRANCH = auto()  # `git checkout x`
    COMMAND = auto()  # any other command, such as `rm x`


class Verb(Enum):
    """The groups of verbs in data/wording.py."""

    CREATES = "creates"
    WRITES = "writes"
    ADDS = "adds"
    COPIES = "copies"
    SPLITS = "splits"
    MOVES = "moves"
    REMOVES = "removes"
    EDITS = "edits"
    USES = "uses"


class Relation(Enum):
    """What the path is to its verb."""

    OBJECT = auto()  # "edit x"
    PLACE = auto()  # "add a column to x"
    SOURCE = auto()  # "copy the rule from x"
    PART = auto()  # "replace x's header"
    RESULT = auto()  # "replace it with x", "write a test in x"
    LOOSE = auto()  # in the verb's clause, and no more


class Origin(Enum):
    """Where the cue's words stand."""

    SENTENCE = auto()
    LABEL = auto()  # above a path that stands alone
    SECTION = auto()  # above a sentence that holds the path


class Cue(NamedTuple):
    """What some words, or some syntax, say of a path."""

    kind: Kind
    action: Action
    words: str = ""  # as the plan has them; only ever shown
    is_direct: bool = False  # said of this very path, not inferred from the sentence around it
    # The verb makes something other than the file: "add the tests (x)" makes tests, and x only holds them.
    is_container: bool = False
    # The work is done "in" the file, so the file is there once the task is ticked: "[x] Implement retries in x".
    is_place_of_work: bool = False
    is_the_projects: bool = False  # the project itself added these words, under `paths.cues` in its settings
    verb: str = ""  # the one that governs the path, in lower case
    group: Verb | None = None
    relation: Relation | None = None
    origin: Origin = Origin.SENTENCE

    @property
    def creates_outright(self) -> bool:
        """Whether the path itself is said to be created, as in "create x"."""
        return self.action is Action.CREATE and self.is_direct

    def is_own(self, *kinds: Kind) -> bool:
        """Whether the cue is of one of these kinds, and stands in the path's own sentence."""
        return self.kind in kinds and self.origin is Origin.SENTENCE


NEW = (Action.CREATE, Action.WRITE)  # the actions that may bring a path into being
MARK = Cue(Kind.MARK, Action.CREATE, "[to-be-created]", is_direct=True)
NO_CUE = Cue(Kind.NONE, Action.MENTION)


class Strength(IntEnum):
    """How much a reading weighs against the other readings of the same path."""

    BACKGROUND = 0  # a heading, a link or a distant word; it counts only through `Reading.corrects`
    INFERRED = 1  # from the sentence around the path: "add a column to x"
    DIRECT = 2  # said of the path itself: "create x"
    EXCUSE = 3  # lets the path be absent, whatever the verb: "edit x if it exists"
    MARK = 4  # [to-be-created]


class Reading(NamedTuple):
    """A cue, with its weight."""

    cue: Cue
    strength: Strength
    # The actions that this reading overrules, however weak it is. A link corrects MENTION, since a file that is
    # linked is taken to be there. It does not correct CREATE, so "create [x](x)" still creates x.
    corrects: tuple[Action, ...] = ()


def deciding_cue(evidence: Sequence[Reading]) -> Cue:
    """Return the cue of the strongest reading, unless another reading corrects that cue's action."""
    strongest = _strongest_cue(evidence)
    for reading in evidence:
        if strongest.action in reading.corrects:
            return reading.cue
    return strongest


def _strongest_cue(evidence: Sequence[Reading]) -> Cue:
    """Return the cue of the first reading of the greatest strength, or NO_CUE if all are background."""
    strongest = Reading(NO_CUE, Strength.BACKGROUND)
    for reading in evidence:
        if reading.strength > strongest.strength:
            strongest = reading
    return strongest.cue
