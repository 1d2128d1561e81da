"""The next step for a plan."""

import posixpath
import shlex

from plan_gates.core.invocation import command
from plan_gates.plan.conventions.gsd_names import summaries_of
from plan_gates.plan.conventions.names import UnitKind, is_archived, unit_of
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.records import lanes_of, summary_beside
from plan_gates.project.state import Stage
from plan_gates.status.fields import TaskStatus


def next_step(plan: ProjectPlan, stage: Stage, tasks: list[TaskStatus]) -> str | None:
    if stage is Stage.FINISHED:
        return None
    if stage is Stage.BUILT:
        return f"If the work is done, {_how_to_close(plan)}."
    if stage is Stage.STALE:
        return f"If it is still to do, bring its paths up to date. If not, {_how_to_close(plan)}."
    if stage is Stage.UNKNOWN:
        return f"Give it tasks or name its files. If the work is done, {_how_to_close(plan)}."
    task = next((task for task in tasks if not task["done"]), None)
    work = f"Its first open task is on line {task['line']} of {posixpath.basename(task['file'])}. " if task else ""
    return f"{work}Once the work is done, {_how_to_close(plan)}."


def _how_to_close(plan: ProjectPlan) -> str:
    shown = plan.workspace.shown(plan.name)
    return tools_own_step(plan) or f"run `{command('close', f'./{shown}' if shown.startswith('-') else shown)}`"


def tools_own_step(plan: ProjectPlan) -> str | None:
    """Return how to close a plan whose tool keeps a record of its own; None for any other plan."""
    kind, unit = unit_of(plan.name)
    if any(lanes_of(plan)):
        return "have Spec Kitty move each work package to `done`"
    if kind is UnitKind.CHANGE and not is_archived(plan.name):
        return f"run `openspec archive {shlex.quote(posixpath.basename(unit))}`"
    is_gsd = not {".planning", ".gsd"}.isdisjoint(plan.name.split("/"))
    if is_gsd and (summaries := summaries_of(plan.name)) and not summary_beside(plan):
        name = posixpath.basename(summaries[0])
        is_there = plan.snapshot.has_file(summaries[0])
        return f"take `status: blocked` out of `{name}`" if is_there else f"have GSD write `{name}` beside it"
    return None
