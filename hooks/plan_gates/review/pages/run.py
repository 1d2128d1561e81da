"""Renders the pages of one run."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from markupsafe import Markup

from plan_gates.core.plain_text import legible
from plan_gates.repo.workspace import Workspace
from plan_gates.review.enhance import Improvement
from plan_gates.review.folder import ReviewRun
from plan_gates.review.gate_results import priority_of
from plan_gates.review.history import PastRun, past_runs
from plan_gates.review.notes import Note
from plan_gates.review.pages.changes import hunks
from plan_gates.review.pages.links import plan_link, summary_to_open
from plan_gates.review.pages.plan_html import plan_html
from plan_gates.review.pages.sources import SourcePages
from plan_gates.review.pages.templates import render
from plan_gates.review.pages.tracing import TracedText
from plan_gates.review.record import record_of
from plan_gates.review.reports import source_prd
from plan_gates.review.result import PRIORITIES, Review
from plan_gates.review.scoring import standing_of


def run_pages(
    workspace: Workspace, review: Review, improvement: Improvement, run: ReviewRun, index: str | None
) -> Iterator[tuple[str, str]]:
    """Yield the name and the content of each page. `index` is the list of all reviews, which they link back to."""
    subject, masks, sources = review.subject, review.masks, SourcePages(review, improvement)
    graded = TracedText.as_graded(subject.editable)
    edited = graded.edited(list(improvement.edits))
    before = graded.masked(masks)
    shared = {
        "review": review,
        "improvement": improvement,
        "run": run,
        "feature": run.feature.rpartition("/")[2],
        "index": index,
        "sources": sources,
        "hunks": hunks(before, edited.masked(masks)),
    }

    def page(file: str, template: str, **values: Any) -> tuple[str, str]:
        name = f"{run.pages}/{file}"
        up = "../" * file.count("/")  # the way from this page to the run's folder of pages
        return name, render(template, name, masks, up=up, **shared, **values)

    after = edited.edited(improvement.insertions).masked(masks)
    plan = _improved_plan(workspace, review, improvement, sources, run, before=before, after=after)
    yield page("enhanced-plan.html", "plan.html", plan=plan)
    for opinion in review.opinions:
        if opinion.was_asked:
            yield page(f"detailed/{opinion.persona.slug}.html", "detailed.html", opinion=opinion)
    for source, file in sources.names.items():
        yield page(file, "source.html", source=source)
    summary = f"{run.pages}/summary.html"
    yield page(
        "summary.html",
        "summary.html",
        runs=_history(workspace, review, run),
        summary_of=lambda other: summary if other == run else summary_to_open(workspace, summary, other),
        priorities=PRIORITIES,
        source_prd=source_prd(subject),
        priority_of=priority_of,
    )


def _history(workspace: Workspace, review: Review, run: ReviewRun) -> list[PastRun]:
    """Return the earlier runs on the same plan, and then this one."""
    record = record_of(review.subject, masks={})  # Only `apply` needs to know what the masks hide.
    this = PastRun(run, record, standing_of(review.grades))
    earlier = past_runs(workspace, review.subject.project.output_dir)
    return [*(past for past in earlier if past.history_id == this.history_id), this]


def _improved_plan(
    workspace: Workspace,
    review: Review,
    improvement: Improvement,
    sources: SourcePages,
    run: ReviewRun,
    *,
    before: TracedText,
    after: TracedText,
) -> Markup:
    """Return the improved plan as HTML, with its changes marked; or as plain text, where that cannot be done."""
    subject, page = review.subject, f"{run.pages}/enhanced-plan.html"

    def show_note(note: Note, is_earlier: bool) -> Markup:
        source = sources.link_to(note.cause) if note.cause else None
        return Markup(render("note.html", page, review.masks, note=note, source=source, is_earlier=is_earlier))

    if not subject.is_html:  # An HTML plan's own markup must not reach the page.
        locate = partial(plan_link, workspace, subject, page)
        with suppress(RecursionError):  # The parser lets emphasis nest without end.
            return plan_html(before, after, improvement, locate, show_note)
    return Markup("<pre>%s</pre>") % legible(review.masks.hide_in(improvement.plan).text)
