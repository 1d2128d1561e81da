"""The verdict on an absent path: the first row of a table that applies or, if none does, a score."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from plan_gates.plan.claim import PathClaim
from plan_gates.project.verdict.absence import AbsentPath
from plan_gates.project.verdict.signs import shipped_weights, signs_of


class Status(Enum):
    PRESENT = "present"
    NEW = "to be created"
    EXCUSED = "excused"
    NOT_CHECKABLE = "not checkable"
    NOT_A_PATH = "not a path"
    DOUBTFUL = "doubtful"
    MISSING = "missing"
    UNDECLARED = "undeclared"
    UNMARKED = "new, but not marked"
    REMOVED = "removed by this commit"
    NOT_DELIVERED = "not delivered"


class Answer(NamedTuple):
    status: Status
    why: str
    claim: PathClaim  # the one to report
    found: str | None = None  # where it turned out to be
    signs: tuple[str, ...] | None = None  # the names of those that it has, if it was scored
    is_ticked_now: bool = False  # by this commit
    is_strict: bool = False  # only the mark then excuses it

    @property
    def blocks(self) -> bool:
        """Whether the absence alone stops a commit, at the default severities."""
        return self.status in (Status.MISSING, Status.UNDECLARED, Status.UNMARKED)

    @property
    def is_fault(self) -> bool:
        return self.blocks or self.status is Status.DOUBTFUL


class Decision(NamedTuple):
    name: str  # -v prints it
    applies: Callable[[AbsentPath], object]  # anything true; text, or what the plan says, is printed too
    status: Status
    is_scored: bool = False  # the score may then turn a doubt into silence


def _doubt(name: str, applies: Callable[[AbsentPath], object]) -> Decision:
    """Return a row whose paths get a warning or nothing, by their score."""
    return Decision(name, applies, Status.DOUBTFUL, is_scored=True)


_MARKS = (
    Decision("its spelling proves nothing", AbsentPath.doubt, Status.NOT_CHECKABLE),
    Decision("it is marked as new, but called existing", AbsentPath.mark_on_an_existing_file, Status.MISSING),
    Decision("it is marked as new", AbsentPath.mark, Status.NEW),
    Decision("its folder is marked as new", AbsentPath.mark_on_its_folder, Status.NEW),
)
_NO_PATH = Decision("nothing shows that it is a path of this repository", AbsentPath.is_no_path, Status.NOT_A_PATH)
_OUT_OF_REACH = Decision("it is out of reach", AbsentPath.why_out_of_reach, Status.NOT_CHECKABLE)
_ELSEWHERE = (
    Decision("it is there in another spelling", AbsentPath.other_spelling, Status.PRESENT),
    Decision("it is the tail of a tracked path", lambda path: ", ".join(path.tails[:3]), Status.PRESENT),
)

DECISIONS = (
    *_MARKS,
    Decision("the project's own words explain it", AbsentPath.projects_own_cue, Status.EXCUSED),
    Decision("the plan creates it", AbsentPath.is_created_outright, Status.NEW),
    _NO_PATH,
    *_ELSEWHERE,
    Decision("its tool's template names it", AbsentPath.is_stock, Status.NOT_CHECKABLE),
    Decision("its sentence says that it is not there", AbsentPath.is_said_not_to_be_there, Status.EXCUSED),
    Decision("the plan deletes it, or lets it be absent", AbsentPath.removal_or_condition, Status.EXCUSED),
    Decision("the plan creates its folder", AbsentPath.creation_of_its_folder, Status.NEW),
    Decision("a sibling creates it", AbsentPath.creation_by_a_sibling, Status.NEW),
    _OUT_OF_REACH,
    Decision("a plan that it depends on writes it", AbsentPath.dependency_that_writes_it, Status.NEW),
    # From here on the path may be a fault. Whatever is only doubtful gets a warning or nothing, by its score.
    Decision("it is the author's guess", AbsentPath.is_a_guess, Status.DOUBTFUL),
    _doubt("no step plainly needs it", lambda path: not path.need),
    _doubt("its sentence speaks of an absent file", AbsentPath.is_called_absent),
    _doubt("the plan splits it, and may have done so", AbsentPath.may_be_split_up),
    _doubt("its task is put off", AbsentPath.is_put_off),
    _doubt("its tool writes it later", AbsentPath.is_written_by_its_tool),
    _doubt("it may be of another repository", AbsentPath.is_in_another_repository),
    _doubt("it may be made when a program runs", AbsentPath.may_be_on_the_users_machine),
    _doubt("other work may make it", AbsentPath.may_be_made_by_other_work),
    # A path that was committed before has passed once. Where the code has moved on since, a warning is enough.
    Decision("no work that is left needs it", AbsentPath.is_unneeded_by_open_work, Status.DOUBTFUL),
    Decision("the plan is over", AbsentPath.is_left_from_past_work, Status.DOUBTFUL),
    _doubt("an open plan creates it", AbsentPath.creation_by_another_plan),
    _doubt("it depends on a plan that is not there yet", lambda path: path.neighbours.dependencies.is_one_absent),
    Decision("it has no extension", AbsentPath.has_no_extension, Status.DOUBTFUL),
    Decision("it is only a sample or a source", AbsentPath.is_only_drawn_on, Status.DOUBTFUL),
    Decision("a step needs it", lambda path: path.need, Status.MISSING),
)
STRICT_DECISIONS = (
    *_MARKS,
    _NO_PATH,
    _OUT_OF_REACH,
    *_ELSEWHERE,
    Decision(
        "it is new by wording alone, which --strict does not accept", AbsentPath.is_new_by_wording, Status.UNMARKED
    ),
    Decision("the plan relies on it", AbsentPath.is_relied_on, Status.MISSING),
    Decision("--strict accepts only the mark", lambda path: True, Status.UNDECLARED),
)


def verdict_on(path: AbsentPath) -> Answer:
    table = STRICT_DECISIONS if path.strict else DECISIONS
    decision, detail = next((each, detail) for each in table if (detail := each.applies(path)))
    answer = Answer(
        decision.status,
        decision.name if detail is True else f"{decision.name}: {detail}",
        (path.sure_claims or path.claims)[0],
        is_strict=path.strict,
    )
    if decision.status is Status.PRESENT and len(path.tails) == 1:
        return answer._replace(found=path.tails[0])
    return _scored(path, answer) if decision.is_scored else answer


def _scored(path: AbsentPath, answer: Answer) -> Answer:
    signs, weights = signs_of(path), shipped_weights()
    score = round(sum(weights.signs.get(name, 0) for name in signs), 1)
    status = Status.DOUBTFUL if score >= weights.warn_from or path.is_needed_here() else Status.NEW
    return answer._replace(status=status, why=f"{answer.why}, and it scores {score:+.1f}", signs=signs)
