"""A path that is here now, and that the commit will not hold."""

from collections.abc import Iterator

from plan_gates.core.findings import Rule, Severity, plan_example
from plan_gates.facts.facts import Facts
from plan_gates.facts.presence import Presence
from plan_gates.facts.suggestions import Basis, Suggestion
from plan_gates.gates.paths.advice import advised
from plan_gates.gates.paths.answer import Status
from plan_gates.gates.paths.lookup import CheckedPath
from plan_gates.gates.paths.rule import APP, Problem, rule
from plan_gates.plan.cue import MARK, NEW, Action

PATH_UNTRACKED = Rule(
    "path_untracked",
    Severity.WARN,
    "A path is on this disk only.",
    "It is absent from every clone.",
    failing=plan_example("Run `src/seed.py`.\n", APP, "touch src/seed.py"),
    passing=plan_example("Run `src/seed.py`.\n", APP, "touch src/seed.py", "git add src/seed.py"),
)
PATH_REMOVED = Rule(
    "path_removed",
    Severity.WARN,
    "This commit deletes or renames a path that the plan relies on.",
    "The plan is wrong from this commit on. check-plan-moves looks in every open plan, "
    "and there it is medium if work that is still to be done needs the file.",
    failing=plan_example("Modify `src/app.py`.\n", APP, "git mv src/app.py src/main.py"),
    passing=plan_example("Rename `src/app.py` to `src/main.py`.\n", APP, "git mv src/app.py src/main.py"),
    fixable=True,
)


@rule(PATH_UNTRACKED)
def untracked(path: CheckedPath, facts: Facts) -> Iterator[Problem]:
    place = path.place
    if place.presence is not Presence.UNTRACKED or path.answer.status is not Status.PRESENT:
        return
    is_own = f"{path.plan.name}/".startswith(f"{place.path}/") or place.path.split("/")[0] == ".git"
    if not is_own and path.actions.isdisjoint((*NEW, Action.REMOVE, Action.ALLOW_ABSENCE)):
        fix = f"Add `{place.path}` to the commit, or take it out of the plan."
        yield Problem(path.claims[0], "is on this disk only, so every clone lacks it", fix)


@rule(PATH_REMOVED)
def removed(path: CheckedPath, facts: Facts) -> Iterator[Problem]:
    if path.place.presence is not Presence.REMOVED or path.actions == {Action.ILLUSTRATE}:
        return
    if path.actions.isdisjoint((Action.REMOVE, Action.ALLOW_ABSENCE)) and MARK not in map(
        path.plan.cue_of, path.claims
    ):
        renamed = facts.moves.get(path.place.path)
        complaint = f"is {'renamed' if renamed else 'deleted'} by this commit, but the plan still relies on it"
        problem = Problem(path.reported, complaint, "Update the plan, or keep the file.", is_about_absence=True)
        yield advised(problem, path, Suggestion(renamed, Basis.RENAME) if renamed else None)
