"""An id or a name that is given twice, in any convention."""

from collections.abc import Iterable, Iterator

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Example, Problem, Rule, plan_example
from plan_gates.gates.structure.problems import problem_at
from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.outline import Label, Outline
from plan_gates.plan.task_ids import TaskId, plain_ids

TASK_ID_DUPLICATE = Rule(
    "task_id_duplicate",
    Severity.MEDIUM,
    "Two tasks have one id.",
    "Whoever is told to do that task, or to wait for it, may pick the wrong one.",
    failing=plan_example("## Task 1: Add the cache\n\n## Task 1: Measure it\n"),
    passing=plan_example("## Task 1: Add the cache\n\n## Task 2: Measure it\n"),
)


def task_id_duplicate(ids: Iterable[TaskId]) -> Iterator[Problem]:
    seen: dict[object, Label] = {}
    for label, key, section in ids:
        if (first := seen.setdefault((section, key), label)) is not label:
            message = f"The task id `{label.text}` is already used on line {first.line}."
            yield problem_at(
                TASK_ID_DUPLICATE, label, message, "Give this task an id of its own, and update what refers to it."
            )


_SPEC = "specs/001-cart/spec.md"
REQUIREMENT_DUPLICATE = Rule(
    "requirement_duplicate",
    Severity.MEDIUM,
    "Two requirements have one name or id.",
    "A task, a test or a later change that names it could mean either.",
    failing=Example({_SPEC: "- **FR-001**: A cart holds items.\n- **FR-001**: A cart expires.\n"}),
    passing=Example({_SPEC: "- **FR-001**: A cart holds items.\n- **FR-002**: A cart expires.\n"}),
)


def requirement_duplicate(requirements: Iterable[tuple[str, Label]]) -> Iterator[Problem]:
    seen: dict[str, Label] = {}
    for key, label in sorted(requirements, key=lambda each: each[1].start):
        if (first := seen.setdefault(key, label)) is not label:
            message = f"The requirement `{label.text}` already appears on line {first.line}."
            yield problem_at(
                REQUIREMENT_DUPLICATE, label, message, "Merge the two, or give this one a name or id of its own."
            )


RULES = (TASK_ID_DUPLICATE, REQUIREMENT_DUPLICATE)


def check_unit(unit: Unit) -> Iterator[Problem]:
    if outline := unit.read(unit.path, Outline):
        yield from task_id_duplicate(plain_ids(outline))
