"""Writes a finished review: its folder, its pages, and then the index."""

import json
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from plan_gates.repo.workspace import Workspace
from plan_gates.review.enhance import improve
from plan_gates.review.folder import ENHANCED, ReviewRun, new_run, write
from plan_gates.review.index import index_for_pages, rebuild_index
from plan_gates.review.naming import folder_for
from plan_gates.review.pages.later_runs import point_to_latest
from plan_gates.review.pages.run import run_pages
from plan_gates.review.record import RECORD, record_of
from plan_gates.review.reports import Reports, snapshots
from plan_gates.review.result import Review
from plan_gates.reviewers.stopping import stop_after, unwind_on_stop


class Saved(NamedTuple):
    run: ReviewRun
    left_alone: list[str]  # an index or a manifest that is somebody else's


def save_review(workspace: Workspace, review: Review) -> Saved:
    with unwind_on_stop(), new_run(workspace, folder_for(workspace, review.subject), date.today().isoformat()) as run:
        for name, content in _files(workspace, review, run):
            write(workspace, name, content, was=None)
    with stop_after():  # the run is whole by now, so it must be listed
        point_to_latest(workspace, review.subject.project.output_dir, run)
        return Saved(run, rebuild_index(workspace, review.subject.project.output_dir))


def _files(workspace: Workspace, review: Review, run: ReviewRun) -> Iterator[tuple[str, str | bytes]]:
    """Yield each file's name and content. The record claims the folder, so it is first; the summary ends the run."""
    improvement = improve(review, run.folder)
    subject, masks, reports = review.subject, review.masks, Reports(review, improvement)
    for name, value in ((RECORD, record_of(subject, masks.origins).as_json()), ("grades.json", review.grades)):
        yield f"{run.folder}/{name}", json.dumps(value, indent=2) + "\n"
    for source, name in (snapshots(subject) | {improvement.plan: ENHANCED}).items():
        yield f"{run.folder}/{name}", masks.hide_in(source).to_bytes()
    for opinion in review.opinions:
        if opinion.was_asked:
            yield f"{run.folder}/detailed/{opinion.persona.slug}.md", reports.detailed(opinion)
    yield from run_pages(workspace, review, improvement, run, index_for_pages(workspace, subject.project.output_dir))
    yield f"{run.folder}/summary.md", reports.summary(run.date)
