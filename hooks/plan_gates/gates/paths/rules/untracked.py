"""A path that is on this disk, and that the commit will not hold."""

from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.facts.presence import Presence
from plan_gates.gates.contract import Problem, Rule, plan_example
from plan_gates.gates.path_problems import APP, path_problem
from plan_gates.plan.cue import NEW, Action
from plan_gates.project.paths import NamedPath
from plan_gates.project.verdict.table import Answer, Status

PATH_UNTRACKED = Rule(
    "path_untracked",
    Severity.WARN,
    "A path is on this disk only.",
    "It is absent from every clone.",
    failing=plan_example("Run `src/seed.py`.\n", APP, "touch src/seed.py"),
    passing=plan_example("Run `src/seed.py`.\n", APP, "touch src/seed.py", "git add src/seed.py"),
)


def untracked(path: NamedPath, answer: Answer) -> Iterator[Problem]:
    place = path.place
    if place.presence is not Presence.UNTRACKED or answer.status is not Status.PRESENT:
        return
    is_own = f"{path.plan.name}/".startswith(f"{place.path}/") or place.path.split("/")[0] == ".git"
    if not is_own and path.actions.isdisjoint((*NEW, Action.REMOVE, Action.ALLOW_ABSENCE)):
        fix = f"Add `{place.path}` to the commit, or take it out of the plan."
        yield path_problem(PATH_UNTRACKED, path, path.claims[0], "is on this disk only, so every clone lacks it", fix)
