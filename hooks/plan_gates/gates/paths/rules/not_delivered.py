"""A ticked task whose file is absent."""

from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.facts.presence import Presence
from plan_gates.gates.contract import Escalation, Problem, Rule, plan_example
from plan_gates.gates.path_problems import APP, absence_problem, advised
from plan_gates.plan.claim import PathClaim
from plan_gates.project.paths import NamedPath
from plan_gates.project.verdict.table import Answer, Status

PATH_NOT_DELIVERED = Rule(
    "path_not_delivered",
    Severity.WARN,
    "A ticked task made or edited a path that is absent, or GSD's SUMMARY lists it as created.",
    "Either the box was ticked too early, or the file went elsewhere.",
    escalation=Escalation(
        Severity.MEDIUM, "in the commit that ticks the box or adds the SUMMARY, even if that finishes the plan"
    ),
    failing=plan_example("- [x] Create `src/cache.py`\n- [ ] Measure it\n", APP),
    passing=plan_example("- [ ] Create `src/cache.py`\n- [ ] Measure it\n", APP),
    fixable=True,
)


def not_delivered(path: NamedPath, answer: Answer) -> Iterator[Problem]:
    if answer.status is Status.NOT_DELIVERED:
        problem = _problem(path, answer.claim, "its task is ticked", "untick the task")
        yield problem._replace(is_escalated=answer.is_ticked_now)


def listed_as_created(path: NamedPath, claim: PathClaim, is_escalated: bool) -> Problem:
    return _problem(path, claim, "the summary lists it as created", "take it off the list")._replace(
        is_escalated=is_escalated
    )


def _problem(path: NamedPath, claim: PathClaim, promise: str, way_out: str) -> Problem:
    is_on_disk = path.place.presence is Presence.UNTRACKED
    complaint = f"is {'not staged' if is_on_disk else 'absent'}, though {promise}"
    fix = f"Correct the path, stage the file, or {way_out}."
    problem = absence_problem(PATH_NOT_DELIVERED, path, claim, complaint, fix)
    return advised(problem, path, None if is_on_disk else path.plan.hint_for(path.place.path))
