"""Finds a review's improved plan, and the file that it may replace."""

import os
import posixpath

from plan_gates.core.errors import UsageError
from plan_gates.core.locations import is_markdown, is_outside
from plan_gates.core.source import read_source
from plan_gates.engine.fixing import Revision
from plan_gates.project.shield_feature import project_of
from plan_gates.repo.workspace import Workspace
from plan_gates.review.folder import ENHANCED, ReviewRun, feature_folders, runs_of
from plan_gates.review.history import readable_record
from plan_gates.review.masking import is_masked_copy, unmasked
from plan_gates.review.record import digest, read_record
from plan_gates.review.subject import is_html


class PlanChanged(Exception):
    pass


def find_review(workspace: Workspace, argument: str | None) -> str:
    """Return the folder of the review that the argument names, or of the latest one of a feature, a plan or all."""
    output_dir = project_of(workspace, workspace.name_of(".")).output_dir
    runs = _with_a_plan(workspace, feature_folders(workspace, output_dir))
    if argument is not None:
        name = workspace.name_of(argument)
        for folder in (name, posixpath.dirname(name)):
            if workspace.exists(name) and workspace.exists(f"{folder}/{ENHANCED}"):
                return folder
        of_plan = (run for run in runs if (record := readable_record(workspace, run)) and record.plan == name)
        runs = _with_a_plan(workspace, [name, posixpath.join(output_dir, argument)]) or list(of_plan)
    if not runs:
        raise UsageError(f"there is no review in {argument or output_dir}. `plan-gates review` writes one.")
    latest = {run.feature: run for run in runs}.values()
    return max(latest, key=lambda run: (run.date, os.path.getmtime(workspace.path(run.folder)))).folder


def _with_a_plan(workspace: Workspace, features: list[str]) -> list[ReviewRun]:
    runs = (run for feature in features for run in runs_of(workspace, feature))
    return [run for run in runs if workspace.exists(f"{run.folder}/{ENHANCED}")]


def pending_change(workspace: Workspace, folder: str, named_plan: str | None) -> Revision:
    """Return the plan as it is now and as the review would leave it. Raise PlanChanged if it was edited since."""
    record = read_record(workspace, folder)
    plan = workspace.name_of(named_plan) if named_plan else record.plan
    # The record is a file of the repository, so it may not choose a target outside it.
    if plan is None or (not named_plan and is_outside(plan)):
        raise UsageError("the reviewed plan lies outside the repository. Name it with --plan.")
    if not (is_markdown(plan) or is_html(plan)):
        raise UsageError(f"{plan} is not Markdown, so the review's changes must be made by hand.")
    for name in (plan, f"{folder}/{ENHANCED}"):
        if workspace.links_out(name):
            raise UsageError(
                f"{workspace.shown(name)} is a link that leaves the repository. Put the file itself there."
            )
    before, after = (read_source(workspace.path(name), name) for name in (plan, f"{folder}/{ENHANCED}"))
    if digest(before) == record.sha256:
        # A leak that nothing fixed stays as the author wrote it: a mask in its place would break a command.
        return Revision(before, before.rewritten(unmasked(after.text, record.masks, before.text)))
    if before.text == after.text or (record.masks and is_masked_copy(after.text, before)):  # applied already
        return Revision(before, before)
    raise PlanChanged(f"{workspace.shown(plan)} has changed since it was reviewed, and applying would undo that.")
