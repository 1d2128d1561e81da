"""The verdict on an absent path: the first row of a table that applies or, if none does, a score."""

from collections.abc import Callable
from typing import NamedTuple

from plan_gates.gates.paths.absence import AbsentPath
from plan_gates.gates.paths.answer import Answer, Status
from plan_gates.gates.paths.weights import Verdict, weigh
from plan_gates.plan.declarations import Declaration


class Decision(NamedTuple):
    name: str  # -v prints it
    applies: Callable[[AbsentPath], object]  # anything true; text, or what the plan says, is printed too
    status: Status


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
    Decision("the plan deletes it, or lets it be absent", lambda path: "excused" in path.cues, Status.EXCUSED),
    Decision("the plan creates its folder", lambda path: "folder.new" in path.cues, Status.NEW),
    _OUT_OF_REACH,
    Decision(
        "a step needs it", lambda path: "instruction" in path.cues and "name.stock" not in path.cues, Status.MISSING
    ),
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
    for decision in STRICT_DECISIONS if path.strict else DECISIONS:
        if detail := decision.applies(path):
            why = decision.name if detail is True else f"{decision.name}: {detail}"
            if isinstance(detail, Declaration):
                return Answer(decision.status, why, detail.claim)
            is_present = decision.status is Status.PRESENT
            found = path.tails[0] if is_present and len(path.tails) == 1 else None
            return Answer(decision.status, why, (path.claims or path.mentions)[0], found)
    return _scored(path)


def _scored(path: AbsentPath) -> Answer:
    cues = path.cues
    verdict, score = weigh(cues)
    if verdict is not Verdict.PASS and path.plan.facts.suggestions.near_miss(path.place.path):  # costly, so asked last
        cues = (*cues, "name.near_miss")
        verdict, score = weigh(cues)
    blocked = Status.MISSING if path.is_relied_on() else Status.UNDECLARED
    status = {Verdict.PASS: Status.NEW, Verdict.WARN: Status.DOUBTFUL, Verdict.BLOCK: blocked}[verdict]
    return Answer(status, f"its cues weigh {score:+.1f}", path.claims[0], cues=cues)
