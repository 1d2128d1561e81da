"""A rollback that git cannot carry out."""

from collections.abc import Iterator

from plan_gates.core.findings import Rule, Severity, plan_example
from plan_gates.core.locations import is_outside
from plan_gates.facts.facts import Facts
from plan_gates.gates.paths.lookup import CheckedPath
from plan_gates.gates.paths.rule import APP, Problem, rule
from plan_gates.plan.intent.rollback import is_restored_by_git

PATH_NOT_RESTORABLE = Rule(
    "path_not_restorable",
    Severity.WARN,
    "A rollback relies on git to restore a file that git ignores.",
    "git has no copy of it, so the rollback fails when it is needed.",
    failing=plan_example("## Rollback\n\nRun `git restore config/local.yaml`.\n", {".gitignore": "local.yaml\n"}),
    passing=plan_example("## Rollback\n\nRun `git restore src/app.py`.\n", APP),
)


@rule(PATH_NOT_RESTORABLE)
def not_restorable(path: CheckedPath, facts: Facts) -> Iterator[Problem]:
    if path.answer.found or is_outside(path.place.path):
        return
    claim = next((each for each in path.claims if is_restored_by_git(path.plan, each)), None)
    if claim and facts.files.is_ignored(path.place.path):
        fix = "Have the plan copy the file aside first, and restore that copy."
        yield Problem(claim, "is ignored by git, so git cannot restore it", fix)
