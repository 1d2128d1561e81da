"""The wording that the status report's formats share."""

from datetime import UTC, datetime
from itertools import groupby

from plan_gates.core.invocation import command
from plan_gates.core.text import counted
from plan_gates.status.fields import BranchWork, FileStatus, ForbiddenChange, PlanStatus, StatusReport, TaskStatus

HEADER = ("State", "Plan", "Tasks", "Files", "Changed")
FORBIDDEN = "Changed, though the plan says not to"
TICKED = "Ticked"
NAMED = "Named, and changed"
UNNAMED = "Changed, and named by no plan"
SHORT_LIST = 10
NO_PLAN = "This branch works on no plan."
_RELATIONS = {
    "adds": "The branch adds this plan.",
    "edits": "The branch edits this plan.",
    "overlaps": "The branch changes this plan's files, but not the plan.",
    "named": "The branch does not change this plan.",
}
_ROLES = {"write": "create or edit", "mention": "named"}
_PERIODS = (("year", 365), ("month", 30), ("week", 7), ("day", 1))  # in days


def state_name(plan: PlanStatus) -> str:
    """Return the plan's state as the report spells it, such as "under way"."""
    return "unreadable" if plan["unreadable"] else plan["state"].replace("_", " ")


def cells(plan: PlanStatus) -> list[str]:
    """Return the plan's row, under `HEADER`."""
    tasks = f"{plan['tasks_done']}/{plan['tasks_total']}" if plan["tasks_total"] else ""
    return [state_name(plan), plan["file"], tasks, _files_in_short(plan), ago(plan["changed"])]


def _files_in_short(plan: PlanStatus) -> str:
    """Return the cell under "Files": how many of the files that can show the plan's work do show it."""
    if plan["state"] == "stale":
        return f"{plan['files_gone']} needed, gone"
    # A file's evidence is True (done), False (not done) or None (it cannot tell). A plan's is a word for the reader.
    telling = [file for file in plan["files"] if file["evidence"] is not None]
    if not telling:
        return ""
    done = [file for file in telling if file["evidence"]]
    return f"{len(done)} of {len(telling)} {plan['evidence']}"


def ago(date: str | None) -> str:
    """Return the age of an ISO date in its largest whole unit, such as "3 weeks ago"."""
    if date is None:
        return ""
    days = (datetime.now(UTC) - datetime.fromisoformat(date)).days
    for unit, length in _PERIODS:
        if days >= length:
            return f"{counted(days // length, unit)} ago"
    return "today"


def about(plan: PlanStatus) -> str:
    """Return the reasons for the plan's state, and its dates."""
    dates = []
    if plan["added"]:
        dates.append(f"added {ago(plan['added'])}")
    if plan["changed"] and ago(plan["changed"]) != ago(plan["added"]):
        dates.append(f"last changed {ago(plan['changed'])}")
    return "; ".join([*plan["reasons"], *dates])


def file_cells(file: FileStatus) -> list[str]:
    """Return what was to happen to the file, what did, and its path."""
    return [_ROLES.get(file["role"], file["role"]), file["outcome"].replace("_then_", ", then "), file["path"]]


def box(task: TaskStatus) -> str:
    return "[x]" if task["done"] else "[ ]"


def under_headings(tasks: list[TaskStatus]) -> list[tuple[str | None, list[TaskStatus]]]:
    """Return the tasks in groups, each with its heading. If one heading is above them all, it is left out."""
    groups = [(heading, list(group)) for heading, group in groupby(tasks, lambda task: task["heading"])]
    return groups if len(groups) > 1 else [(None, tasks)]


def relation(plan: PlanStatus, work: BranchWork) -> str:
    """Return what the branch has to do with the plan, and how far the plan's tasks are."""
    text = _RELATIONS[work["relation"]]
    if plan["tasks_total"]:
        text += f" It has {plan['tasks_done']} of {counted(plan['tasks_total'], 'task')} ticked."
    return text


def forbidden(report: StatusReport) -> list[ForbiddenChange]:
    """Return the branch's changes to files that any of its plans says to leave alone."""
    changes = []
    for plan in report["plans"]:
        if "branch" in plan:
            changes += plan["branch"]["forbidden"]
    return changes


def gaps(work: BranchWork) -> list[tuple[str, list[str]]]:
    """Return each list of files that a reviewer would ask about, with its title."""
    untouched = work["ticked_but_untouched"]
    other_unchanged = {path for path in work["not_changed"] if path not in untouched}
    lists = {
        "Ticked as edited, but not changed": untouched,
        "Planned, and not changed": sorted(other_unchanged),
    }
    return [(title, paths) for title, paths in lists.items() if paths]


def closing_lines(report: StatusReport) -> list[str]:
    """Return the lines below a table of plans: which are unreadable, how many are left out, and what to do next."""
    plans = report["plans"]
    lines = [f"{plan['file']} cannot be read: {plan['reasons'][0]}." for plan in plans if plan["unreadable"]]
    hidden = report["finished_left_out"]
    if hidden:
        verb = "is" if hidden == 1 else "are"
        lines.append(f"{counted(hidden, 'finished plan')} {verb} not shown; --all shows every plan.")
    states = [plan["state"] for plan in plans]
    if built := states.count("built"):
        claim = "looks built, but says that it is" if built == 1 else "look built, but say that they are"
        lines.append(f"{counted(built, 'plan')} {claim} open. Next: `{command('close')}`.")
    elif "stale" in states:
        lines.append(f"To close a stale plan, run `{command('close')}`.")
    if not plans and not hidden:
        lines.append("No plans were found. Name a file, or list its folder under `plans.include`.")
    return lines


def unlisted_tasks(plan: PlanStatus) -> list[str]:
    """Return a line about the tasks that count towards the plan's total but are not in its list, if there are any."""
    elsewhere = plan["tasks_total"] - len(plan["tasks"])
    return [f"{counted(elsewhere, 'task')} in the front matter, or in a file beside it."] if elsewhere > 0 else []
