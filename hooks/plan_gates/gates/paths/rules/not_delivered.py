"""A ticked task whose file is absent."""

from collections.abc import Iterator

from plan_gates.core.findings import Rule, Severity, plan_example
from plan_gates.facts.facts import Facts
from plan_gates.gates.paths.absence import Status
from plan_gates.gates.paths.lookup import CheckedPath
from plan_gates.gates.paths.rule import APP, Problem, rule
from plan_gates.plan.cue import NEW, Action
from plan_gates.plan.task import is_ticked

PATH_NOT_DELIVERED = Rule(
    "path_not_delivered",
    Severity.WARN,
    "A ticked task creates a path that is absent.",
    "Either the box was ticked too early, or the file went elsewhere.",
    failing=plan_example("- [x] Create `src/cache.py`\n- [ ] Measure it\n", APP),
    passing=plan_example("- [ ] Create `src/cache.py`\n- [ ] Measure it\n", APP),
)


@rule(PATH_NOT_DELIVERED)
def not_delivered(path: CheckedPath, facts: Facts) -> Iterator[Problem]:
    claim = path.answer.claim
    if path.answer.status is not Status.NEW or claim is None or claim not in path.claims:
        return
    if (
        is_ticked(claim.block)
        and "/" in claim.shape.path
        and path.plan.cue_of(claim).action in NEW
        and Action.REMOVE not in path.actions
        and path.place.anchored
        and not path.resolver.unreachable(claim, path.place)
        and not path.resolver.by_tail(claim)
    ):
        yield Problem(
            claim, "is absent, though its task is ticked", "Add the file, correct the path, or untick the task."
        )
