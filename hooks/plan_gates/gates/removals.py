"""A path that the commit takes away from under a plan. The path gate and the moves gate share this rule."""

from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.facts.presence import Presence
from plan_gates.facts.suggestions import Basis, Suggestion
from plan_gates.gates.contract import Escalation, Problem, Rule, plan_example
from plan_gates.gates.path_problems import APP, absence_problem, advised
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import MARK, Action
from plan_gates.project.paths import NamedPath

PATH_REMOVED = Rule(
    "path_removed",
    Severity.WARN,
    "This commit deletes or renames a path that the plan relies on.",
    "The plan is wrong from this commit on. check-plan-moves looks in every open plan.",
    escalation=Escalation(Severity.MEDIUM, "in check-plan-moves, if work that is still to be done needs the file"),
    failing=plan_example("Modify `src/app.py`.\n", APP, "git mv src/app.py src/main.py"),
    passing=plan_example("Rename `src/app.py` to `src/main.py`.\n", APP, "git mv src/app.py src/main.py"),
    fixable=True,
)


def removed(path: NamedPath, claim: PathClaim) -> Iterator[Problem]:
    """Report the path at that mention, if this commit takes the path away and the plan relies on it."""
    if is_removed_unexpectedly(path):
        yield removal_problem(path, claim)


def is_removed_unexpectedly(path: NamedPath) -> bool:
    """Whether this commit takes the path away, and no mention of the path allows for that."""
    if path.place.presence is not Presence.REMOVED:
        return False
    is_only_an_example = path.actions == {Action.ILLUSTRATE}
    if is_only_an_example:
        return False
    is_marked_to_be_created = MARK in map(path.plan.cue_of, path.claims)
    if is_marked_to_be_created:
        return False
    return path.actions.isdisjoint((Action.REMOVE, Action.ALLOW_ABSENCE))


def removal_problem(path: NamedPath, claim: PathClaim) -> Problem:
    """Return the problem of a removed path, with the new name as advice if the commit renames the path."""
    renamed = path.plan.facts.change.moves_with_folders.get(path.place.path)
    complaint = f"is {'renamed' if renamed else 'deleted'} by this commit, but the plan still relies on it"
    problem = absence_problem(PATH_REMOVED, path, claim, complaint, "Update the plan, or keep the file.")
    return advised(problem, path, Suggestion(renamed, Basis.RENAME) if renamed else None)
