"""A cue: one piece of evidence, in a plan's text, of what the plan does with a thing that it names."""

from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from typing import NamedTuple


class Action(Enum):
    CREATE = "created"
    WRITE = "perhaps created"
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
    EXISTING = auto()
    TWO_VERBS = auto()  # "create or update x"
    NEGATION = auto()
    CONDITION = auto()  # "x, if it exists"; "x or equivalent"
    EXAMPLE = auto()
    ASIDE = auto()  # under "Non-goals"
    TEST = auto()  # "Test: x"
    FILE_LIST = auto()  # `files_modified`, "Files changed"
    ARROW = auto()
    CITATION = auto()
    LINK = auto()
    LINE_NUMBER = auto()
    TICKED_TASK = auto()
    RUNS = auto()  # this and the rest are commands: `bash x`
    READS = auto()  # `cat x`
    SWITCHES_BRANCH = auto()
    COMMAND = auto()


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
    kind: Kind
    action: Action
    words: str = ""  # as the plan has them; only ever shown
    is_direct: bool = False  # said of this very path, not inferred from the sentence around it
    is_into: bool = False  # something is written into the path, which may or may not be new
    is_worked_in: bool = False  # "implement retries in x", as against "create the store in x"
    is_the_projects: bool = False  # from `paths.cues`
    verb: str = ""  # the one that governs the path, in lower case
    group: Verb | None = None
    relation: Relation | None = None
    origin: Origin = Origin.SENTENCE

    @property
    def creates_outright(self) -> bool:
        return self.action is Action.CREATE and self.is_direct

    def is_own(self, *kinds: Kind) -> bool:
        """Whether it is of one of these kinds, and stands in the path's own sentence."""
        return self.kind in kinds and self.origin is Origin.SENTENCE


NEW = (Action.CREATE, Action.WRITE)
MARK = Cue(Kind.MARK, Action.CREATE, "[to-be-created]", is_direct=True)
NO_CUE = Cue(Kind.NONE, Action.MENTION)


class Strength(IntEnum):
    SETTING = 0  # a heading, a link or a distant word; it can only correct a vague reading
    INFERRED = 1
    DIRECT = 2
    EXCUSE = 3
    MARK = 4


class Reading(NamedTuple):
    cue: Cue
    strength: Strength
    corrects: tuple[Action, ...] = ()


def strongest_cue(evidence: Sequence[Reading]) -> Cue:
    """The strongest cue wins and, of equals, the nearest."""
    worded = (each for each in evidence if each.strength > Strength.SETTING)
    cue = max(worded, key=lambda each: each.strength, default=Reading(NO_CUE, Strength.INFERRED)).cue
    return next((each.cue for each in evidence if cue.action in each.corrects), cue)
