"""A rollback that git cannot carry out."""

from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.core.locations import is_outside
from plan_gates.gates.contract import Problem, Rule, plan_example
from plan_gates.gates.path_problems import APP, path_problem
from plan_gates.plan.intent.rollback import is_restored_by_git
from plan_gates.project.paths import NamedPath
from plan_gates.project.verdict.table import Answer

PATH_NOT_RESTORABLE = Rule(
    "path_not_restorable",
    Severity.WARN,
    "A rollback relies on git to restore a file that git ignores.",
    "git has no copy of it, so the rollback fails when it is needed.",
    failing=plan_example("## Rollback\n\nRun `git restore config/local.yaml`.\n", {".gitignore": "local.yaml\n"}),
    passing=plan_example("## Rollback\n\nRun `git restore src/app.py`.\n", APP),
)


def not_restorable(path: NamedPath, answer: Answer) -> Iterator[Problem]:
    if answer.found or is_outside(path.place.path):
        return
    claim = next((each for each in path.claims if is_restored_by_git(path.plan, each)), None)
    if claim and path.plan.facts.files.is_ignored(path.place.path):
        fix = "Have the plan copy the file aside first, and restore that copy."
        yield path_problem(PATH_NOT_RESTORABLE, path, claim, "is ignored by git, so git cannot restore it", fix)
