"""The next step for a plan."""

import posixpath

from plan_gates.core.invocation import command, shell_line
from plan_gates.engine.discovery import is_in_place
from plan_gates.engine.registry import SIDECAR
from plan_gates.plan.conventions.gsd_names import summaries_of
from plan_gates.plan.conventions.names import UnitKind, is_archived, unit_of
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.records import lanes_of, summary_beside
from plan_gates.project.state import Stage, why_finished
from plan_gates.repo.workspace import Workspace
from plan_gates.status.fields import TaskStatus

_BMAD_FOLDER = "_bmad-output/implementation-artifacts/"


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
    closing = f"Once the work is done, {_how_to_close(plan)}."
    if task is None:
        return closing
    return f"Its first open task is on line {task['line']} of {posixpath.basename(task['file'])}. {closing}"


def _how_to_close(plan: ProjectPlan) -> str:
    shown = plan.workspace.shown(plan.name)
    argument = f"./{shown}" if shown.startswith("-") else shown
    return tools_own_step(plan) or f"run `{command('close', argument)}`"


def tools_own_step(plan: ProjectPlan) -> str | None:
    """Return how to close a plan whose tool keeps a record of its own; None for any other plan."""
    for step_of in (
        _spec_kitty_step,
        _openspec_step,
        _gsd_step,
        _conductor_step,
        _bmad_step,
        _cursor_step,
        _shield_step,
    ):
        if step := step_of(plan):
            return step
    return None


def _spec_kitty_step(plan: ProjectPlan) -> str | None:
    return "have Spec Kitty move each work package to `done`" if any(lanes_of(plan)) else None


def _openspec_step(plan: ProjectPlan) -> str | None:
    kind, unit = unit_of(plan.name)
    if kind is not UnitKind.CHANGE or is_archived(plan.name):
        return None
    return f"run `{shell_line(['openspec', 'archive', posixpath.basename(unit)])}`"


def _gsd_step(plan: ProjectPlan) -> str | None:
    is_gsd = any(folder in (".planning", ".gsd") for folder in plan.name.split("/"))
    summaries = summaries_of(plan.name)
    if not is_gsd or not summaries or summary_beside(plan):
        return None
    name = posixpath.basename(summaries[0])
    if plan.snapshot.has_file(summaries[0]):  # `summary_beside` passes over a summary that says it is blocked.
        return f"take `status: blocked` out of `{name}`"
    return f"have GSD write `{name}` beside it"


def _conductor_step(plan: ProjectPlan) -> str | None:
    is_a_track = "conductor/tracks/" in plan.name
    home = plan.name.rpartition("conductor/tracks/")[0]
    if is_a_track and plan.workspace.exists(f"{home}conductor/tracks.md"):
        return "have Conductor tick the track in `tracks.md`, and archive it"
    return None


def _bmad_step(plan: ProjectPlan) -> str | None:
    is_a_story = _BMAD_FOLDER in plan.name
    home = plan.name.rpartition(_BMAD_FOLDER)[0]
    if is_a_story and plan.workspace.exists(f"{home}{_BMAD_FOLDER}sprint-status.yaml"):
        return "have BMAD set the story to `done`, in its file and in `sprint-status.yaml`"
    return None


def _cursor_step(plan: ProjectPlan) -> str | None:
    is_cursors = ".cursor/plans/" in plan.name or plan.name.endswith(".plan.md")
    if not is_cursors or why_finished(plan):
        return None
    has_todos = any(field.parent and field.parent.key == "todos" for field in plan.document.fields)
    return "mark its to-dos as completed in Cursor" if has_todos else None


def _shield_step(plan: ProjectPlan) -> str | None:
    if not is_in_a_shield_feature(plan.workspace, plan.name) or why_finished(plan):
        return None
    has_record = plan.workspace.exists(_sidecar_of(plan.name))
    return "have Shield set each story to `done` in `plan.json`" if has_record else None


def is_in_a_shield_feature(workspace: Workspace, name: str) -> bool:
    """Whether the file lies in the folder of a Shield feature, wherever .shield.json puts those."""
    return is_in_place(workspace, SIDECAR, _sidecar_of(name))


def _sidecar_of(name: str) -> str:
    return posixpath.join(posixpath.dirname(name), "plan.json")
