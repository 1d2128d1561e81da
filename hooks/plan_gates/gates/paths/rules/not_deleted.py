"""A ticked task that deletes a file which is still there."""

import re
from collections.abc import Iterator, Sequence

from plan_gates.core.findings import Severity
from plan_gates.facts.presence import Presence
from plan_gates.gates.contract import Problem, Rule, plan_example
from plan_gates.gates.path_problems import APP, path_problem
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import NEW, Action
from plan_gates.plan.intent.grammar import THING
from plan_gates.plan.task import Task, TaskState
from plan_gates.project.paths import paths_of
from plan_gates.project.plan import ProjectPlan

PATH_NOT_DELETED = Rule(
    "path_not_deleted",
    Severity.WARN,
    "A ticked task deleted or moved a path that is still there.",
    "Either the box was ticked too early, or the deletion is not staged.",
    failing=plan_example("- [x] Delete `src/app.py`\n- [ ] Announce it\n", APP),
    passing=plan_example("- [ ] Delete `src/app.py`\n- [ ] Announce it\n", APP),
)
# Matches " file." and ", and", after a path that is the whole object of its verb.
# In "remove the `a.py` tests" and "remove `a.py` from the list", the file stays.
_ENDS_THE_OBJECT = rf"(?: (?:file|folder|directory|entirely))?\s*(?:$|[.,;(—–]|(?:and|to {THING}|→|->)(?!\w))"


def not_deleted(plan: ProjectPlan, tasks: Sequence[Task]) -> Iterator[Problem]:
    ticked = {task.block: task for task in tasks if task.state is TaskState.DONE}
    if not ticked:
        return
    for path in paths_of(plan):
        if path.place.presence is not Presence.TRACKED:
            continue
        deletions = (each for each in path.claims if each.block in ticked and _deletes(plan, each, path.place.path))
        claim = next(deletions, None)
        if claim and path.actions.isdisjoint(NEW) and not plan.says_of_itself(ticked[claim.block], "waivers"):
            complaint = "is still there, though the task that takes it away is ticked"
            yield path_problem(PATH_NOT_DELETED, path, claim, complaint, "Stage its removal, or untick the task.")


def _deletes(plan: ProjectPlan, claim: PathClaim, path: str) -> bool:
    """Whether the claim names the whole path, and its sentence says with no hedge to delete that file."""
    if "/" not in path or claim.shape.path != path or claim.shape.suffix:
        return False
    cue, after = plan.cue_of(claim), plan.sentences.around(claim)[1]
    takes_it_away = cue.action is Action.REMOVE and cue.is_direct and cue.verb in plan.wording.removing
    rest = re.sub(rf"^(?:(?:,| and|, and) {THING})+", "", after)  # less the other files of a list
    return takes_it_away and bool(re.match(_ENDS_THE_OBJECT, rest)) and not plan.is_hedged(claim)
