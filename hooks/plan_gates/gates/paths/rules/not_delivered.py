"""A ticked task whose file is absent."""

from collections.abc import Iterator

from plan_gates.core.findings import Rule, Severity, plan_example
from plan_gates.facts.facts import Facts
from plan_gates.facts.presence import Presence
from plan_gates.gates.paths.advice import advised
from plan_gates.gates.paths.answer import Status
from plan_gates.gates.paths.lookup import CheckedPath
from plan_gates.gates.paths.rule import APP, Problem, rule

PATH_NOT_DELIVERED = Rule(
    "path_not_delivered",
    Severity.WARN,
    "A ticked task made or edited a path that is absent.",
    "Either the box was ticked too early, or the file went elsewhere. "
    "In the commit that ticks the box it is medium, even if that finishes the plan.",
    failing=plan_example("- [x] Create `src/cache.py`\n- [ ] Measure it\n", APP),
    passing=plan_example("- [ ] Create `src/cache.py`\n- [ ] Measure it\n", APP),
    fixable=True,
)


@rule(PATH_NOT_DELIVERED)
def not_delivered(path: CheckedPath, facts: Facts) -> Iterator[Problem]:
    if path.answer.status is not Status.NOT_DELIVERED:
        return
    is_on_disk = path.place.presence is Presence.UNTRACKED
    complaint = f"is {'not staged' if is_on_disk else 'absent'}, though its task is ticked"
    severity = Severity.MEDIUM if path.answer.is_ticked_now else None
    problem = Problem(
        path.reported,
        complaint,
        "Correct the path, stage the file, or untick the task.",
        severity=severity,
        is_about_absence=True,
    )
    yield advised(problem, path, None if is_on_disk else facts.suggestions.for_absent(path.place.path))
