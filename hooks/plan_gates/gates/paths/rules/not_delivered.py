"""A ticked task whose file is absent."""

from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.facts.presence import Presence
from plan_gates.gates.contract import Graver, Problem, Rule, plan_example
from plan_gates.gates.path_problems import APP, absence_problem, advised
from plan_gates.gates.paths.answer import Answer, Status
from plan_gates.project.paths import NamedPath

PATH_NOT_DELIVERED = Rule(
    "path_not_delivered",
    Severity.WARN,
    "A ticked task made or edited a path that is absent.",
    "Either the box was ticked too early, or the file went elsewhere.",
    graver=Graver(Severity.MEDIUM, "in the commit that ticks the box, even if that finishes the plan"),
    failing=plan_example("- [x] Create `src/cache.py`\n- [ ] Measure it\n", APP),
    passing=plan_example("- [ ] Create `src/cache.py`\n- [ ] Measure it\n", APP),
    fixable=True,
)


def not_delivered(path: NamedPath, answer: Answer) -> Iterator[Problem]:
    if answer.status is not Status.NOT_DELIVERED:
        return
    is_on_disk = path.place.presence is Presence.UNTRACKED
    complaint = f"is {'not staged' if is_on_disk else 'absent'}, though its task is ticked"
    fix = "Correct the path, stage the file, or untick the task."
    problem = absence_problem(PATH_NOT_DELIVERED, path, answer.claim, complaint, fix)
    problem = problem._replace(is_graver=answer.is_ticked_now)
    yield advised(problem, path, None if is_on_disk else path.plan.facts.suggestions.for_absent(path.place.path))
