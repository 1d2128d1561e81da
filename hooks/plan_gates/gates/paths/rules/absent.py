"""A path that the plan needs, and that is not there."""

from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Problem, Rule, plan_example
from plan_gates.gates.path_problems import APP, absence_problem, advised
from plan_gates.plan.cue import MARK
from plan_gates.project.paths import NamedPath
from plan_gates.project.verdict.table import Answer, Status

_HOW_TO_MARK = f"follow it with {MARK.words} and a sentence that says why."
_STRICT = {".plan-gates.yaml": "paths:\n  strict: true\n"}
PATH_MISSING = Rule(
    "path_missing",
    Severity.HIGH,
    "The plan relies on a path that is not there.",
    "Whoever builds from the plan finds out halfway through the work.",
    failing=plan_example("Add a retry to `src/client.py`.\n", APP),
    passing=plan_example("Add a retry to `src/app.py`.\n", APP),
    fixable=True,
)
PATH_UNDECLARED = Rule(
    "path_undeclared",
    Severity.MEDIUM,
    "Under --strict: a path is absent, and is not marked as new.",
    "A reader cannot tell a new file from a misremembered one.",
    failing=plan_example("- Create: `src/cache.py`\n", _STRICT),
    passing=plan_example("- `src/cache.py` [to-be-created] Holds the cache.\n", _STRICT),
    fixable=True,
)
PATH_DOUBTFUL = Rule(
    "path_doubtful",
    Severity.WARN,
    "A path is absent, and may be either a fault or a file to come.",
    "The evidence is too even to block on. `path_doubtful: medium` under `rules:` makes every doubt block.",
    failing=plan_example("## Files\n\n- `src/app.py`\n- `src/metrics.py`\n", APP),
    passing=plan_example("## Files\n\n- `src/app.py`\n- `src/metrics.py` (new)\n", APP),
    fixable=True,
)


def missing(path: NamedPath, answer: Answer) -> Iterator[Problem]:
    if answer.status is Status.MISSING:
        yield _correct_or_mark(PATH_MISSING, path, answer, "does not exist, but the plan treats it as there")


def undeclared(path: NamedPath, answer: Answer) -> Iterator[Problem]:
    if answer.status is Status.UNMARKED:
        complaint = f"is new by wording alone, and --strict accepts only {MARK.words}"
        yield absence_problem(PATH_UNDECLARED, path, answer.claim, complaint, f"If it is new, {_HOW_TO_MARK}")
    elif answer.status is Status.UNDECLARED:
        yield _correct_or_mark(
            PATH_UNDECLARED, path, answer, "does not exist, and the plan never says that it creates it"
        )


def doubtful(path: NamedPath, answer: Answer) -> Iterator[Problem]:
    if answer.status is Status.DOUBTFUL:
        yield _correct_or_mark(
            PATH_DOUBTFUL, path, answer, "does not exist, and it is not clear that the plan creates it"
        )


def _correct_or_mark(rule: Rule, path: NamedPath, answer: Answer, complaint: str) -> Problem:
    if any(map(path.plan.calls_existing, path.claims)):
        fix = "The plan calls it existing, so correct the path."
    elif answer.is_strict:
        fix = f"Correct the path or, if it is new, {_HOW_TO_MARK}"
    else:
        fix = 'Correct the path or, if it is new, write "(new)" after it.'
    problem = absence_problem(rule, path, answer.claim, complaint, fix)
    return advised(problem, path, path.plan.hint_for(path.place.path))
