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


class _ListedPlan(NamedTuple):
    name: str
    path: str | None  # of the plan, or of the feature's folder
    artifacts: list[str]
    runs: list[PastRun]
    other_reviews: list[ReviewRun]  # Shield's, of the PRD and of the code

    @property
    def recency(self) -> tuple[str, int]:
        dated = re.search(r"-(\d{4})(\d\d)(\d\d)$", self.name)
        return max([("-".join(dated.groups()) if dated else "", 0), *(each.run.order for each in self.runs)])


def index_page(workspace: Workspace, output_dir: str, file: str) -> str:
    histories: dict[str, list[PastRun]] = {}
    for past in past_runs(workspace, output_dir):
        histories.setdefault(past.history_id, []).append(past)
    entries = [_feature(workspace, each, histories.pop(each, [])) for each in feature_folders(workspace, output_dir)]
    entries = [entry for entry in entries if entry.artifacts or entry.runs or entry.other_reviews]
    entries += map(_plan, histories.values())
    page = posixpath.join(output_dir, file)
    return render(
        "index.html",
        page,
        None,
        entries=sorted(entries, key=lambda entry: entry.recency, reverse=True),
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
