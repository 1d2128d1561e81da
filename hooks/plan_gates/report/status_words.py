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
_PERIODS = (("year", 365), ("month", 30), ("week", 7), ("day", 1))


def state_name(plan: PlanStatus) -> str:
    return "unreadable" if plan["unreadable"] else plan["state"].replace("_", " ")


def cells(plan: PlanStatus) -> list[str]:
    """Return the plan's row, under `HEADER`."""
    tasks = f"{plan['tasks_done']}/{plan['tasks_total']}" if plan["tasks_total"] else ""
    return [state_name(plan), plan["file"], tasks, _files_in_short(plan), ago(plan["changed"])]


def _files_in_short(plan: PlanStatus) -> str:
    if plan["state"] == "stale":
        return f"{plan['files_gone']} needed, gone"
    evidence = [each["evidence"] for each in plan["files"] if each["evidence"] is not None]
    return f"{sum(evidence)} of {len(evidence)} {plan['evidence']}" if evidence else ""


def ago(date: str | None) -> str:
    if date is None:
        return ""
    days = (datetime.now(UTC) - datetime.fromisoformat(date)).days
    return next((f"{counted(days // length, unit)} ago" for unit, length in _PERIODS if days >= length), "today")


def about(plan: PlanStatus) -> str:
    """Return the reasons for the plan's state, and its dates."""
    dates = [f"added {ago(plan['added'])}"] if plan["added"] else []
    if plan["changed"] and ago(plan["changed"]) != ago(plan["added"]):
        dates.append(f"last changed {ago(plan['changed'])}")
    return "; ".join([*plan["reasons"], *dates])


def file_cells(file: FileStatus) -> list[str]:
    """Return what was to happen to the file, what did, and its path."""
    return [_ROLES.get(file["role"], file["role"]), file["outcome"].replace("_then_", ", then "), file["path"]]


def under_headings(tasks: list[TaskStatus]) -> list[tuple[str | None, list[TaskStatus]]]:
    """ "Step 1: Write the test" tells little without its heading. One heading above them all tells nothing."""
    groups = [(heading, list(group)) for heading, group in groupby(tasks, lambda task: task["heading"])]
    return groups if len(groups) > 1 else [(None, tasks)]


def relation(plan: PlanStatus, work: BranchWork) -> str:
    tasks = f" It has {plan['tasks_done']} of {counted(plan['tasks_total'], 'task')} ticked."
    return _RELATIONS[work["relation"]] + (tasks if plan["tasks_total"] else "")


def forbidden(report: StatusReport) -> list[ForbiddenChange]:
    """Return those of every plan, since they open the report."""
    return [each for plan in report["plans"] if "branch" in plan for each in plan["branch"]["forbidden"]]


def gaps(work: BranchWork) -> list[tuple[str, list[str]]]:
    """Return each list of files that a reviewer would ask about, with its title."""
    untouched = work["ticked_but_untouched"]
    lists = {
        "Ticked as edited, but not changed": untouched,
        "Planned, and not changed": sorted({*work["not_changed"]} - {*untouched}),
    }
    return [(title, paths) for title, paths in lists.items() if paths]


def closing_lines(report: StatusReport) -> list[str]:
    """Return what a list of plans leaves to be said."""
    lines = [f"{plan['file']} cannot be read: {plan['reasons'][0]}." for plan in report["plans"] if plan["unreadable"]]
    hidden, built = report["finished_left_out"], sum(plan["state"] == "built" for plan in report["plans"])
    if hidden:
        lines.append(
            f"{counted(hidden, 'finished plan')} {'is' if hidden == 1 else 'are'} not shown; --all shows every plan."
        )
    if built:
        claim = "looks built, but says that it is" if built == 1 else "look built, but say that they are"
        lines.append(f"{counted(built, 'plan')} {claim} open. Next: `{command('close')}`.")
    elif any(plan["state"] == "stale" for plan in report["plans"]):
        lines.append(f"To close a stale plan, run `{command('close')}`.")
    if not report["plans"] and not hidden:
        lines.append("No plans were found. Name a file, or list its folder under `plans.include`.")
    return lines


def unlisted_tasks(plan: PlanStatus) -> list[str]:
    elsewhere = plan["tasks_total"] - len(plan["tasks"])
    return [f"{counted(elsewhere, 'task')} in the front matter, or in a file beside it."] if elsewhere > 0 else []
