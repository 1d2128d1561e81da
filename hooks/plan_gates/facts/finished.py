"""Tells a finished plan, which is a record, from an open one."""

import posixpath
from collections.abc import Callable

from plan_gates.core.locations import is_outside
from plan_gates.facts.siblings import Siblings
from plan_gates.plan.conventions import finished_folder, shares_tasks, summary_of
from plan_gates.plan.plan import Plan
from plan_gates.plan.task import State


def why_finished(plan: Plan, siblings_for: Callable[[Plan], Siblings]) -> str | None:
    name = "" if is_outside(plan.name) else plan.name
    if plan.status is State.OPEN:
        return None
    if folder := finished_folder(name):
        return f"it is under {folder}/"
    if plan.status is State.DONE:
        return "its status says so"
    if name and (summary := summary_of(name)) and siblings_for(plan).snapshot.has_file(summary):
        return f"{posixpath.basename(summary)} is beside it"
    states = list(plan.progress)
    if shares_tasks(name):
        siblings = siblings_for(plan)
        task_list = siblings.plan(posixpath.join(posixpath.dirname(name), "tasks.md"))
        states += task_list.progress if task_list else []
        states += _stories(siblings.content(posixpath.join(posixpath.dirname(name), "plan.json")))
    return "all its tasks are done" if states and State.OPEN not in states else None


def _stories(sidecar: bytes) -> list[State]:
    if not sidecar:
        return []
    import json

    try:
        stories = [story for epic in json.loads(sidecar)["epics"] for story in epic["stories"]]
        return [State.DONE if story["status"] == "done" else State.OPEN for story in stories]
    except (ValueError, LookupError, TypeError, RecursionError):  # check-plan-json reports it; the plan stays open
        return [State.OPEN]
