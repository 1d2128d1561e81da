"""Renders the page that lists every plan and its runs."""

import posixpath
import re
from functools import partial
from typing import NamedTuple

from plan_gates.repo.workspace import Workspace
from plan_gates.review.folder import KINDS, OUTPUTS, ReviewRun, feature_folders, runs_of
from plan_gates.review.history import PastRun, past_runs
from plan_gates.review.manifest import ARTIFACTS
from plan_gates.review.pages.links import can_link, summary_to_open
from plan_gates.review.pages.templates import render

_DATE_IN_NAME = r"-(\d{4})(\d\d)(\d\d)$"  # the end of `order-export-20260310`


class _ListedPlan(NamedTuple):
    name: str
    path: str | None  # of the plan, or of the feature's folder
    artifacts: list[str]
    runs: list[PastRun]
    other_reviews: list[ReviewRun]  # Shield's, of the PRD and of the code

    @property
    def recency(self) -> tuple[str, int]:
        """Return a sort key: the date and number of the latest run, or the date in the name if that is later."""
        dated = re.search(_DATE_IN_NAME, self.name)
        date_in_name = "-".join(dated.groups()) if dated else ""
        return max([(date_in_name, 0), *(past.run.order for past in self.runs)])


def index_page(workspace: Workspace, output_dir: str, file: str) -> str:
    """Return the page that will be saved as `file` in the output folder. The most recent plan comes first."""
    histories: dict[str, list[PastRun]] = {}
    for past in past_runs(workspace, output_dir):
        histories.setdefault(past.history_id, []).append(past)
    entries = []
    for folder in feature_folders(workspace, output_dir):
        feature = _feature(workspace, folder, histories.pop(folder, []))
        if feature.artifacts or feature.runs or feature.other_reviews:
            entries.append(feature)
    entries += map(_plan, histories.values())  # The histories that are left belong to no feature.
    page = posixpath.join(output_dir, file)
    return render(
        "index.html",
        page,
        masks=None,
        entries=sorted(entries, key=lambda entry: entry.recency, reverse=True),
        # If git ignores the pages, a second index lies among them, and this one says so.
        has_local_twin=not can_link(workspace, page, posixpath.join(output_dir, OUTPUTS, "index.html")),
        summary_of=partial(summary_to_open, workspace, page),
    )


def _feature(workspace: Workspace, folder: str, runs: list[PastRun]) -> _ListedPlan:
    artifacts = [f"{folder}/{file}" for file in ARTIFACTS.values() if workspace.exists(f"{folder}/{file}")]
    others = (run for kind in KINDS if kind != "plan" for run in runs_of(workspace, folder, kind))
    finished = [run for run in others if workspace.exists(f"{run.folder}/summary.md")]
    return _ListedPlan(posixpath.basename(folder), f"{folder}/" if artifacts else None, artifacts, runs, finished)


def _plan(runs: list[PastRun]) -> _ListedPlan:
    latest = runs[-1]
    return _ListedPlan(
        posixpath.basename(latest.run.feature), latest.record.plan if latest.record else None, [], runs, []
    )
