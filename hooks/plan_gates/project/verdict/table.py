"""Gives the verdict on an absent path, by the first row of a table that applies.

Each row puts one question to absence.py, and names the status that follows. Most statuses pass in silence, DOUBTFUL
is a warning, and those in `Answer.blocks` stop the commit. A *scored* row warns only if the path looks enough like a
real fault: each sign that signs.py finds has a weight, and their sum is the score.
"""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from plan_gates.plan.claim import PathClaim
from plan_gates.project.verdict.absence import AbsentPath
from plan_gates.project.verdict.signs import shipped_weights, signs_of

_MOST_TAILS_SHOWN = 3


class Status(Enum):
    """What a path turned out to be. The last two are given outside this module."""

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
    """The verdict on one path."""

    status: Status
    why: str
    claim: PathClaim  # the mention of the path at which a finding is reported
    found: str | None = None  # the tracked file that the path turned out to mean
    signs: tuple[str, ...] | None = None  # the names of the path's signs, if it was scored
    is_ticked_now: bool = False  # this commit ticks the task that names the path
    is_strict: bool = False  # judged under --strict, where only the mark [to-be-created] excuses an absence

    @property
    def blocks(self) -> bool:
        """Whether the absence alone stops a commit, at the default severities."""
        return self.status in (Status.MISSING, Status.UNDECLARED, Status.UNMARKED)

    @property
    def is_fault(self) -> bool:
        return self.blocks or self.status is Status.DOUBTFUL


# A low score leaves the path unreported, whatever the row's reason. The path then counts among those to be created.
_UNREPORTED = Status.NEW


class Decision(NamedTuple):
    """One row of a table."""

    name: str  # -v prints it
    # Returns something false if the row does not apply. Otherwise it returns True, or evidence for -v to print.
    applies: Callable[[AbsentPath], object]
    status: Status
    is_scored: bool = False


def _warn(name: str, applies: Callable[[AbsentPath], object]) -> Decision:
    """Return a row whose paths always get a warning."""
    return Decision(name, applies, Status.DOUBTFUL)


def _warn_by_score(name: str, applies: Callable[[AbsentPath], object]) -> Decision:
    """Return a row whose paths get a warning or nothing, by their score."""
    return Decision(name, applies, Status.DOUBTFUL, is_scored=True)


def _first_tails(path: AbsentPath) -> str:
    """Return a few of the tracked paths that end in the path, or "" if none does."""
    return ", ".join(path.tails[:_MOST_TAILS_SHOWN])


# The rows that both tables share.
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
    Decision("it is the tail of a tracked path", _first_tails, Status.PRESENT),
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
    # From here on the path may be a fault. Each row but the last is a reason to do no more than warn.
    _warn("it is the author's guess", AbsentPath.is_a_guess),
    _warn_by_score("no step plainly needs it", lambda path: not path.need),
    _warn_by_score("its sentence speaks of an absent file", AbsentPath.is_called_absent),
    _warn_by_score("the plan splits it, and may have done so", AbsentPath.may_be_split_up),
    _warn_by_score("its task is put off", AbsentPath.is_put_off),
    _warn_by_score("its tool writes it later", AbsentPath.is_written_by_its_tool),
    _warn_by_score("it may be of another repository", AbsentPath.is_in_another_repository),
    _warn_by_score("it may be made when a program runs", AbsentPath.may_be_on_the_users_machine),
    _warn_by_score("other work may make it", AbsentPath.may_be_made_by_other_work),
    # A path that was committed before has passed once. Where the code has moved on since, a warning is enough.
    _warn("no work that is left needs it", AbsentPath.is_unneeded_by_open_work),
    _warn("the plan is over", AbsentPath.is_left_from_past_work),
    _warn_by_score("an open plan creates it", AbsentPath.creation_by_another_plan),
    _warn_by_score(
        "it depends on a plan that is not there yet", lambda path: path.neighbours.dependencies.is_one_absent
    ),
    _warn("it has no extension", AbsentPath.has_no_extension),
    _warn("it is only a sample or a source", AbsentPath.is_only_a_sample_or_source),
    # This row takes every path that is left, since "no step plainly needs it" has taken those without a need.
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
    """Return the answer of the first row that applies."""
    table = STRICT_DECISIONS if path.strict else DECISIONS
    for decision in table:
        if evidence := decision.applies(path):
            return _answer(path, decision, evidence)
    raise AssertionError("the last row of a table takes every path that is left")


def _answer(path: AbsentPath, decision: Decision, evidence: object) -> Answer:
    why = decision.name
    if evidence is not True:
        why += f": {evidence}"
    claims = path.sure_claims or path.claims
    answer = Answer(decision.status, why, claims[0], is_strict=path.strict)
    if decision.status is Status.PRESENT and len(path.tails) == 1:
        return answer._replace(found=path.tails[0])
    if decision.is_scored:
        return _scored(path, answer)
    return answer


def _scored(path: AbsentPath, answer: Answer) -> Answer:
    """Return the answer with its score. It stays a warning if the score is high, or a step directly needs the file."""
    signs = signs_of(path)
    weights = shipped_weights()
    score = round(sum(weights.signs.get(name, 0) for name in signs), 1)
    deserves_a_warning = score >= weights.warn_from or path.is_needed_here()
    status = Status.DOUBTFUL if deserves_a_warning else _UNREPORTED
    return answer._replace(status=status, why=f"{answer.why}, and it scores {score:+.1f}", signs=signs)
