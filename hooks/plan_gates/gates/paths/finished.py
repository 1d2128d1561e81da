"""Tells a finished plan, which is a record, from an open one."""

import json
import posixpath
import re

from plan_gates.documents.source import MAX_BYTES
from plan_gates.gates.paths.declarations import Siblings
from plan_gates.gates.paths.plan import Plan
from plan_gates.repo.repository import Repository

SKIPPED = "finished (--include-finished checks those too)"


def why_finished(plan: Plan, repository: Repository, siblings: Siblings) -> str | None:
    name = plan.source.name
    folder, own_name = posixpath.split(name)
    is_inside = not name.startswith("../")
    if is_inside and not {"archive", "archived"}.isdisjoint(folder.lower().split("/")):
        return "it is under archive/"
    if _is_done(plan, _status(plan)):
        return "its status says so"
    summary = re.sub(r"PLAN(?=\.\w+$)", "SUMMARY", own_name)
    is_phase = summary != own_name and (".planning/" in name or own_name[0].isdigit())
    if is_inside and is_phase and summary in repository.disk.entries(folder):
        return f"{summary} is beside it"
    tasks = _tasks(plan)
    if is_inside and own_name.lower() in ("plan.md", "design.md", "proposal.md"):
        task_list = siblings.plan(posixpath.join(folder, "tasks.md"))
        tasks += (_tasks(task_list) if task_list else []) + _stories(repository, posixpath.join(folder, "plan.json"))
    return "all its tasks are done" if tasks and all(tasks) else None


def _is_done(plan: Plan, status: str) -> bool:
    """ "Done (March)" is; "Not done", "Phase 1 complete" and "Complete once reviewed" are not."""
    verdict = re.split(r"[(,;.|#—–:]| - |\d| (?:on|in|by) ", status.lower().strip("\"'*_` ✅✔️☑🟢"))[0].strip(
        "\"'*_` ✅"
    )
    return any(plan.wording.phrases[group].found_in(verdict) == verdict for group in ("finished", "dropped"))


def _status(plan: Plan) -> str:
    """From the front matter, or from a line above the first section. A later one belongs to a task."""
    text, document = plan.source.text, plan.document
    if document.front_matter and (found := re.search(r"(?im)^status:(.*)", text[slice(*document.front_matter)])):
        return found[1]
    for number, block in enumerate(document.blocks[:30]):
        content = text[block.start : min(block.end, block.start + 2000)]
        if block.kind == "heading" and (block.level > 1 or number):
            following = document.blocks[number + 1 : number + 2]
            return document.text_of(following[0])[:200] if content.lower() == "status" and following else ""
        if block.kind == "text" and (found := re.search(r"(?im)(?:^|\| )[ >*_]*status[*_]*:(.*)", content)):
            return found[1]
    return ""


def _tasks(plan: Plan) -> list[bool]:
    """Whether each task is done: its box, or its status in the front matter's to-do list."""
    text, document = plan.source.text, plan.document
    front_matter = text[slice(*document.front_matter)] if document.front_matter else ""
    tasks = [_is_done(plan, status) for status in re.findall(r"(?m)^[ -]+status:(.*)", front_matter)]
    for block in document.blocks:
        if block.ticked is False or (block.is_item and text.startswith(("[-]", "[~]", "[/]", "[ ]"), block.start)):
            return [False]
        if block.ticked:
            label = document.text_of(block.heading)[:200].lower() if block.heading else ""
            tasks += [] if plan.wording.phrases["checklists"].found_in(label) else [True]
    return tasks


def _stories(repository: Repository, sidecar: str) -> list[bool]:
    data = repository.read(sidecar, MAX_BYTES)
    try:
        return (
            [story["status"] == "done" for epic in json.loads(data)["epics"] for story in epic["stories"]]
            if data
            else []
        )
    except (ValueError, LookupError, TypeError, RecursionError):  # check-plan-json reports it; the plan stays open
        return [False]
