"""The next step for a plan."""

import posixpath
import shlex

from plan_gates.plan.conventions.gsd_names import summaries_of
from plan_gates.plan.conventions.names import UnitKind, unit_of
from plan_gates.plan.task import TaskState
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.records import lanes_of
from plan_gates.project.state import Stage
from plan_gates.status.fields import TaskStatus


def next_step(plan: ProjectPlan, stage: Stage, tasks: list[TaskStatus]) -> str | None:
    if stage is Stage.FINISHED:
        return None
    if stage is Stage.BUILT:
        return f"If the work is done, close the plan: {_how_to_close(plan)}."
    if stage is Stage.STALE:
        return f"If it is still to do, bring its paths up to date. If it is done or dropped, {_how_to_close(plan)}."
    if stage is Stage.UNKNOWN:
        return f"Give it tasks or name its files. If the work is done, {_how_to_close(plan)}."
    task = next((task for task in tasks if not task["done"]), None)
    work = f"Its first open task is on line {task['line']} of {posixpath.basename(task['file'])}. " if task else ""
    return f"{work}Once the work is done, {_how_to_close(plan)}."


def _how_to_close(plan: ProjectPlan) -> str:
    kind, unit = unit_of(plan.name)
    if any(lanes_of(plan)):
        return "have Spec Kitty move each work package to `done`"
    if plan.status is TaskState.OPEN:  # its status outweighs its place and its ticks
        return "change its status to `done`"
    if kind is UnitKind.CHANGE:
        return f"run `openspec archive {shlex.quote(posixpath.basename(unit))}`"
    if summaries := summaries_of(plan.name):
        name = posixpath.basename(summaries[0])
        is_there = plan.snapshot.has_file(summaries[0])
        return f"take `status: blocked` out of `{name}`" if is_there else f"write `{name}` beside it"
    completed = posixpath.join(posixpath.dirname(plan.name).removesuffix("/active"), "completed")
    if completed.endswith("exec-plans/completed") or (
        completed.endswith("plans/completed") and plan.snapshot.holds(completed)
    ):
        return f"move it to `{completed}/`"
    stating = "`status: done` in its front matter" if plan.document.fields else "`Status: done` under its title"
    return f"{'tick its tasks, or ' if plan.tasks else ''}put {stating}"
