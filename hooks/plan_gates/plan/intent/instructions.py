"""The cues that leave no doubt that a step needs its file."""

from plan_gates.core.locations import is_markdown
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import CITATION, EXISTING, Action, Cue
from plan_gates.plan.extract.commands import RUNS_SCRIPT
from plan_gates.plan.wording import VERBS

# These say that the file is there, though not that there is work to do on it.
STATEMENTS = frozenset({EXISTING, "line_number", "link", CITATION.name})
SPLITS = "verb.splits.object"
_EDITS = frozenset(
    {EXISTING, "line_number", "tag.edits", "label.verb.edits.object"}
    | {f"verb.edits.{role}" for role in ("object", "place")}
)
_NEEDS = frozenset(
    {
        "link",
        RUNS_SCRIPT,
        CITATION.name,
        "command.reads",
        "verb.part",
        "verb.adds.place",
        "verb.uses.source",
        "verb.creates.source",
        "word.removes.place",
        "remark.adds.part",
        "verb.removes.source",
        "verb.copies.source",
        "verb.uses.object",
        "verb.uses.place",
        "remark.edits.part",
    }
)


def is_an_edit(cue: Cue) -> bool:
    return cue.action is Action.USE and (cue.name in _EDITS or cue.is_the_projects)


def is_an_instruction(claim: PathClaim, cue: Cue) -> bool:
    """Whether the mention plainly needs the file. A line of a tree does only if it says itself that it is edited."""
    if claim.is_drawn:
        return is_an_edit(cue) and not cue.name.startswith("label.")
    if cue.verb == "run" and is_markdown(claim.shape.path):  # nobody runs a document, so "run" is a noun there
        return False
    return is_an_edit(cue) or (cue.name in _NEEDS and not _describes_a_program(cue))


def _describes_a_program(cue: Cue) -> bool:
    """ "The server reads x" may be about a file that is there only when it runs."""
    return VERBS.get(cue.verb) == "uses" and cue.verb.endswith("s")


def changes_the_file(cue: Cue) -> bool:
    """Whether the step changes a file that is there, as against reading it or calling it existing."""
    is_work = VERBS.get(cue.verb) in ("edits", "adds", "removes") and not cue.name.endswith(".source")
    return cue.action is Action.USE and (is_work or (is_an_edit(cue) and cue.name not in STATEMENTS))
