"""A cue: one piece of evidence, in a plan's text, of what the plan does with a thing that it names."""

from enum import Enum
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


class Cue(NamedTuple):
    name: str  # the kind of evidence, such as verb.edits.object
    action: Action
    words: str = ""  # as the plan has them; only ever shown
    is_direct: bool = False  # said of this very path, not inferred from the sentence around it
    is_into: bool = False  # something is written into the path, which may or may not be new
    is_worked_in: bool = False  # "implement retries in x", as against "create the store in x"
    is_the_projects: bool = False  # from `paths.cues`
    verb: str = ""  # the one that governs the path, in lower case

    @property
    def creates_outright(self) -> bool:
        return self.action is Action.CREATE and self.is_direct

    def found_in(self, place: str) -> "Cue":
        return self._replace(name=f"{place}.{self.name}")


NEW = (Action.CREATE, Action.WRITE)
MARK = Cue("mark", Action.CREATE, "[to-be-created]", is_direct=True)
TEST_LABEL = Cue("test", Action.LIST, "test")
ARROW = Cue("arrow", Action.WRITE)
CITATION = Cue("citation", Action.USE)
NO_CUE = Cue("none", Action.MENTION)
EXISTING = "adjective.existing"
