"""Tells which boxes were ticked between two versions of a plan."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from plan_gates.plan.plan import Plan
from plan_gates.plan.task import Task, TaskState


def ticked_since(earlier: Plan, plan: Plan) -> list[Task]:
    """Return the tasks that are ticked in `plan`, and were open or absent in `earlier`."""
    counterparts = _counterparts(earlier, plan)
    done_files = {path for task in earlier.tasks if task.state is TaskState.DONE for path in _files(earlier, task)}

    def was_ticked(task: Task) -> bool:
        if task in counterparts:
            return counterparts[task].state is TaskState.DONE
        files = _files(plan, task)  # by these a task is known that was reworded, and has no id
        return bool(files) and files <= done_files

    return [task for task in plan.tasks if task.state is TaskState.DONE and not was_ticked(task)]


def _counterparts(earlier: Plan, plan: Plan) -> dict[Task, Task]:
    """Pair each task with its earlier self. Ids and steps repeat under other headings, so those count first."""
    keys: tuple[Callable[[Plan, Task], Hashable], ...] = (
        lambda owner, task: (_heading(owner, task), _wording(owner, task)),
        lambda owner, task: task.id and (_heading(owner, task), task.id),
        _wording,
        lambda owner, task: task.id,
    )
    pairs: dict[Task, Task] = {}
    for key in keys:
        taken, waiting = set(pairs.values()), defaultdict(list)
        for old in reversed(earlier.tasks):
            if old not in taken and (name := key(earlier, old)):
                waiting[name].append(old)
        for task in plan.tasks:
            if task not in pairs and (olds := waiting.get(key(plan, task))):
                pairs[task] = olds.pop()
    return pairs


def _heading(plan: Plan, task: Task) -> str:
    return plan.document.text_of(task.block.heading)[:200] if task.block.heading else ""


def _wording(plan: Plan, task: Task) -> str:
    """The task's text less its id, so that renumbering makes no new tick."""
    return " ".join(plan.source.text[slice(*task.span)].replace(task.id, "", 1).split())


def _files(plan: Plan, task: Task) -> set[str]:
    return {claim.shape.path for claim in plan.claims_of(task)}
