"""Reads the finished runs on disk, and tells which plan each is about."""

import json
from typing import NamedTuple

from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.repo.workspace import Workspace
from plan_gates.review.folder import ReviewRun, feature_folders, runs_of
from plan_gates.review.record import RECORD, ReviewRecord, read_record
from plan_gates.review.scoring import Standing, standing_of


class PastRun(NamedTuple):
    run: ReviewRun
    record: ReviewRecord | None
    standing: Standing | None  # Shield's earlier runs keep their grades in the summary alone.

    @property
    def history_id(self) -> str:
        """Return what the runs of one plan share. A feature has one history, whichever of its files was reviewed."""
        plan_id = self.record and self.record.plan_id
        return self.run.feature if not plan_id or plan_id.startswith(f"{self.run.feature}/") else plan_id


def past_runs(workspace: Workspace, output_dir: str) -> list[PastRun]:
    """Return the finished runs, the oldest first. A summary is written last, so a run without one is unfinished."""
    runs = [run for feature in feature_folders(workspace, output_dir) for run in runs_of(workspace, feature)]
    return [
        PastRun(run, readable_record(workspace, run), past_standing(workspace, run.folder))
        for run in sorted(runs, key=lambda run: run.order)
        if workspace.exists(f"{run.folder}/summary.md")
    ]


def readable_record(workspace: Workspace, run: ReviewRun) -> ReviewRecord | None:
    """Return the run's record, or None if it is absent or damaged, which must not stop another plan's review."""
    try:
        return read_record(workspace, run.folder) if workspace.exists(f"{run.folder}/{RECORD}") else None
    except (Unreadable, UsageError):
        return None


def past_standing(workspace: Workspace, folder: str) -> Standing | None:
    """Return how the run ended, or None if its grades.json is absent or damaged."""
    try:
        return standing_of(json.loads(workspace.read_contained(f"{folder}/grades.json").text))
    except (Unreadable, UsageError, ValueError, RecursionError):
        return None
