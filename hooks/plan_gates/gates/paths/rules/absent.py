"""A path that the plan needs, and that is not there."""

from collections.abc import Iterator

from plan_gates.core.findings import Rule, Severity, plan_example
from plan_gates.facts.facts import Facts
from plan_gates.gates.paths.advice import advised
from plan_gates.gates.paths.answer import Status
from plan_gates.gates.paths.lookup import CheckedPath
from plan_gates.gates.paths.rule import APP, Problem, rule
from plan_gates.plan.cue import EXISTING, MARK

_HOW_TO_MARK = f"follow it with {MARK.words} and a sentence that says why."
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
    "A path is absent, and the plan never says that it creates it.",
    "A reader cannot tell a new file from a misremembered one.",
    failing=plan_example("- `src/cache.py`\n", APP),
    passing=plan_example("- Create: `src/cache.py`\n", APP),
    fixable=True,
)
PATH_DOUBTFUL = Rule(
    "path_doubtful",
    Severity.WARN,
    "A path is absent, and may be either a fault or a file to come.",
    "The evidence is too even to block on. `path_doubtful: medium` under `rules:` makes every doubt block.",
    failing=plan_example("Create `src/cache.py`.\n\n## Layout\n\n- `src/cache.py`\n- `src/metrics.py`\n", APP),
    passing=plan_example("Create `src/cache.py`.\n\n## Layout\n\n- `src/cache.py`\n- `src/metrics.py` (new)\n", APP),
    fixable=True,
)


@rule(PATH_MISSING)
def missing(path: CheckedPath, facts: Facts) -> Iterator[Problem]:
    if path.answer.status is Status.MISSING:
        yield _correct_or_mark(path, facts, "does not exist, but the plan treats it as there")


@rule(PATH_UNDECLARED)
def undeclared(path: CheckedPath, facts: Facts) -> Iterator[Problem]:
    if path.answer.status is Status.UNMARKED:
        complaint = f"is new by wording alone, and --strict accepts only {MARK.words}"
        yield Problem(path.reported, complaint, f"If it is new, {_HOW_TO_MARK}", is_about_absence=True)
    elif path.answer.status is Status.UNDECLARED:
        yield _correct_or_mark(path, facts, "does not exist, and the plan never says that it creates it")


@rule(PATH_DOUBTFUL)
def doubtful(path: CheckedPath, facts: Facts) -> Iterator[Problem]:
    if path.answer.status is Status.DOUBTFUL:
        yield _correct_or_mark(path, facts, "does not exist, and it is not clear that the plan creates it")


def _correct_or_mark(path: CheckedPath, facts: Facts, complaint: str) -> Problem:
    cues = (cue for claim in path.claims for cue in path.plan.cues_of(claim))
    if any(cue.name == EXISTING for cue in cues):
        fix = "The plan calls it existing, so correct the path."
    elif path.answer.status is Status.DOUBTFUL:
        fix = 'Correct the path or, if it is new, say so: "Create", or "(new)" after it.'
    else:
        fix = f"Correct the path or, if it is new, {_HOW_TO_MARK}"
    problem = Problem(path.reported, complaint, fix, is_about_absence=True)
    return advised(problem, path, facts.suggestions.for_absent(path.place.path))
