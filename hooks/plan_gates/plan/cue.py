"""A cue: one piece of evidence, in a plan's text, of what the plan does with a thing that it names.

"Modify `a.py`" gives a cue of the kind VERB, whose action is USE. A path often has several cues. Each comes as a
`Reading`, which adds its strength, and `strongest_cue` picks the one that decides.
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
    """What some words, or some syntax, say of a path."""

    kind: Kind
    action: Action
    words: str = ""  # as the plan has them; only ever shown
    is_direct: bool = False  # said of this very path, not inferred from the sentence around it
    # The verb makes something else, and the path only holds that: "save the total in x", "add the tests (x)".
    is_container: bool = False
    # Unlike `is_container`, this matters only in a ticked task.
    # The path follows "in" and a verb other than "create": "implement retries in x". Once that is ticked, x is there.
    is_place_of_work: bool = False
    is_the_projects: bool = False  # the project itself added these words, under `paths.cues` in its settings
    verb: str = ""  # the one that governs the path, in lower case
    group: Verb | None = None
    relation: Relation | None = None
    origin: Origin = Origin.SENTENCE

    @property
    def creates_outright(self) -> bool:
        return self.action is Action.CREATE and self.is_direct

    def is_own(self, *kinds: Kind) -> bool:
        """Whether the cue is of one of these kinds, and stands in the path's own sentence."""
        return self.kind in kinds and self.origin is Origin.SENTENCE


NEW = (Action.CREATE, Action.WRITE)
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
    corrects: tuple[Action, ...] = ()  # this cue replaces a stronger one that has one of these actions


def strongest_cue(evidence: Sequence[Reading]) -> Cue:
    """Return the cue that decides: the strongest, or the first of several that are as strong.

    A reading that corrects the winner's action then takes its place. So a link turns a mere mention into a use, but
    leaves "create x" as it is.
    """
    winner = Reading(NO_CUE, Strength.BACKGROUND)
    for reading in evidence:
        if reading.strength > winner.strength:
            winner = reading
    for reading in evidence:
        if winner.cue.action in reading.corrects:
            return reading.cue
    return winner.cue
