"""The cues that leave no doubt that a step needs its file."""

from plan_gates.core.locations import is_markdown
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action, Cue, Kind, Origin, Relation, Verb
from plan_gates.plan.wording import VERBS

# For each kind of cue and group of verbs, what the path must be to the verb.
_NEEDS: dict[tuple[Kind, Verb | None], tuple[Relation, ...]] = {
    (Kind.VERB, None): (Relation.PART,),
    (Kind.VERB, Verb.USES): (Relation.OBJECT, Relation.PLACE, Relation.SOURCE),
    (Kind.VERB, Verb.ADDS): (Relation.PLACE,),
    (Kind.VERB, Verb.CREATES): (Relation.SOURCE,),
    (Kind.VERB, Verb.COPIES): (Relation.SOURCE,),
    (Kind.VERB, Verb.REMOVES): (Relation.SOURCE,),
    (Kind.REMARK, Verb.ADDS): (Relation.PART,),
    (Kind.REMARK, Verb.EDITS): (Relation.PART,),
    (Kind.KEYWORD, None): (Relation.PLACE,),
}


def is_a_statement(cue: Cue) -> bool:
    """Whether the cue says that the file is there, though not that there is work to do on it."""
    return cue.is_own(Kind.EXISTING, Kind.LINE_NUMBER, Kind.LINK, Kind.CITATION)


def is_a_split(cue: Cue) -> bool:
    """Whether the path is what is split up, as in "split x into two modules"."""
    return cue.is_own(Kind.VERB) and cue.group is Verb.SPLITS and cue.relation is Relation.OBJECT


def is_an_edit(cue: Cue) -> bool:
    """Whether the cue says that the file is edited, calls it existing, or gives a line of it."""
    if cue.action is not Action.USE:
        return False
    if cue.is_the_projects or cue.is_own(Kind.EXISTING, Kind.LINE_NUMBER):
        return True
    if cue.group is not Verb.EDITS:
        return False
    if cue.origin is Origin.LABEL:
        return cue.relation is Relation.OBJECT
    return cue.relation in (Relation.OBJECT, Relation.PLACE)


def is_an_instruction(claim: PathClaim, cue: Cue) -> bool:
    """Whether the mention plainly needs the file. A line of a tree does only if it says itself that it is edited."""
    if claim.is_drawn:
        return is_an_edit(cue) and cue.origin is not Origin.LABEL
    if cue.verb == "run" and is_markdown(claim.shape.path):  # nobody runs a document, so "run" is a noun there
        return False
    if is_an_edit(cue) or cue.is_own(Kind.LINK, Kind.CITATION, Kind.RUNS, Kind.READS):
        return True
    is_needed = cue.origin is Origin.SENTENCE and cue.relation in _NEEDS.get((cue.kind, cue.group), ())
    return is_needed and cue.action is Action.USE and not _describes_a_program(cue)


def only_draws_on(cue: Cue) -> bool:
    """Whether a command such as `cat` reads the file, or something new is made from it. Both are often samples."""
    is_a_source = cue.relation is Relation.SOURCE and cue.group in (Verb.CREATES, Verb.COPIES)
    return cue.is_own(Kind.READS) or is_a_source


def _describes_a_program(cue: Cue) -> bool:
    """Whether the verb is as in "the server reads x", whose file may be there only when the program runs."""
    return cue.group is Verb.USES and cue.verb.endswith("s")


def changes_the_file(cue: Cue) -> bool:
    """Whether the step changes a file that is there, as against reading it or calling it existing."""
    is_work = VERBS.get(cue.verb) in (Verb.EDITS, Verb.ADDS, Verb.REMOVES) and cue.relation is not Relation.SOURCE
    return cue.action is Action.USE and (is_work or (is_an_edit(cue) and not is_a_statement(cue)))
