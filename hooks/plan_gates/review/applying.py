"""Finds a review's improved plan, and the file that it may replace."""

import os
import posixpath

from plan_gates.core.errors import UsageError
from plan_gates.core.locations import is_markdown
from plan_gates.documents.shield.feature import project_of
from plan_gates.documents.source import read_source
from plan_gates.documents.workspace import Workspace
from plan_gates.engine.fixing import Change
from plan_gates.review.folder import digest, read_record, run_order, runs_of, subfolders
from plan_gates.review.subject import is_html

ENHANCED = "enhanced-plan.md"


class PlanChanged(Exception):
    pass


def find_review(workspace: Workspace, argument: str | None) -> str:
    """A review's folder or a file in it; or the latest review of a feature, or of all."""
    output_dir = project_of(workspace, workspace.name_of(".")).output_dir
    if argument is None:
        features = [posixpath.join(output_dir, name) for name in subfolders(workspace, output_dir)]
    else:
        name = workspace.name_of(argument)
        for folder in (name, posixpath.dirname(name)):
            if workspace.exists(name) and workspace.exists(f"{folder}/{ENHANCED}"):
                return folder
        features = [name, posixpath.join(output_dir, argument)]
    folders = [f"{feature}/reviews/plan/{run}" for feature in features for run in runs_of(workspace, feature)[-1:]]
    folders = [folder for folder in folders if workspace.exists(f"{folder}/{ENHANCED}")]
    if not folders:
        raise UsageError(f"there is no review in {argument or output_dir}. `plan-gates review` writes one.")
    return max(
        folders, key=lambda each: (run_order(posixpath.basename(each))[0], os.path.getmtime(workspace.path(each)))
    )


def pending_change(workspace: Workspace, folder: str, named_plan: str | None) -> Change:
    """Read afresh at each call, since the user may edit either file meanwhile. Raises PlanChanged."""
    record = read_record(workspace, folder)
    plan = workspace.name_of(named_plan) if named_plan else record.plan
    # The record is a file of the repository, so it may not choose a target outside it.
    if plan is None or (not named_plan and plan.startswith(("../", "/"))):
        raise UsageError("the reviewed plan lies outside the repository. Name it with --plan.")
    if not (is_markdown(plan) or is_html(plan)):
        raise UsageError(f"{plan} is not Markdown, so the review's changes must be made by hand.")
    for name in (plan, f"{folder}/{ENHANCED}"):
        if workspace.links_out(name):
            raise UsageError(f"{workspace.shown(name)} is a link that leaves the repository.")
    before, after = (read_source(workspace.path(name), name) for name in (plan, f"{folder}/{ENHANCED}"))
    if before.text != after.text and digest(before) != record.sha256:
        raise PlanChanged(f"{workspace.shown(plan)} has changed since it was reviewed, and applying would undo that.")
    return Change(before, before.rewritten(after.text))
