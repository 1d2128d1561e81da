"""One review, from the gates to the pages."""

import json
import posixpath
import re
import shutil
from collections.abc import Callable
from datetime import date

from plan_gates.core.errors import UsageError
from plan_gates.documents.workspace import Workspace
from plan_gates.review import pages, reports
from plan_gates.review.enhance import enhanced_plan
from plan_gates.review.folder import RECORD, Record, claim_run, digest, write, write_json
from plan_gates.review.gate_results import run_every_gate
from plan_gates.review.manifest import manifest_of, scan_features
from plan_gates.review.panel import Opinion, Panel
from plan_gates.review.personas import Seat, select
from plan_gates.review.progress import shown_progress
from plan_gates.review.prompt import prompt_for
from plan_gates.review.result import Review, stopping_codes
from plan_gates.review.subject import Subject


def conduct(
    workspace: Workspace, subject: Subject, panel: Panel | None, max_prompt: int, announce: Callable[[list[Seat]], None]
) -> Review:
    gates = run_every_gate(workspace, subject)
    seats = [] if stopping_codes(gates) else _seats(subject)
    if panel and not stopping_codes(gates):
        _refuse_the_impossible(seats, subject, max_prompt)
    run = claim_run(workspace, subject.folder, date.today().isoformat())
    folder = f"{subject.folder}/reviews/plan/{run}"
    try:
        write(workspace, f"{folder}/source-plan.md", subject.plan.to_bytes())
        announce(seats)
        opinions = [Opinion(*seat) for seat in seats]
        if panel and seats:
            with shown_progress(seats) as progress:
                opinions = panel.consult(seats, subject.documents, progress)
    except BaseException:  # a folder with a snapshot alone would be listed as a review
        shutil.rmtree(workspace.path(folder), ignore_errors=True)
        raise
    review = Review(subject, run, gates, opinions, panel.reviewer.label if panel else None)
    _write_review(workspace, review, folder)
    _write_index(workspace, subject.project.output_dir)
    return review


def _seats(subject: Subject) -> list[Seat]:
    text = "\n".join(source.text for source in subject.documents)
    sidecar = subject.feature.sound_sidecar() if subject.feature else None
    settings = subject.project.settings.get("reviewers") or {}
    if not isinstance(settings, dict):
        raise UsageError(".shield.json: `reviewers` must be an object.")
    if sidecar:
        return select(text, bool(sidecar.stories), bool(sidecar.milestones), settings)
    has_stories = re.search(r"(?im)^#+ .{0,80}\bstor(?:y|ies)\b|\bEPIC-\d+-S\d+\b", text)
    has_milestones = re.search(r"(?im)^#+ .{0,80}\bmilestones?\b", text)
    return select(text, bool(has_stories), bool(has_milestones), settings)


def _refuse_the_impossible(seats: list[Seat], subject: Subject, max_prompt: int) -> None:
    if not seats:
        raise UsageError("`reviewers` in .shield.json leaves no persona to grade the plan.")
    longest = max(len(prompt_for(seat.persona, subject.documents)) for seat in seats)
    if longest > max_prompt:
        raise UsageError(
            f"the plan is too long: its prompt has {longest:,} characters, and the limit is {max_prompt:,}. "
            "Split the plan, or raise --max-prompt-chars if the model can read that much."
        )


def _write_review(workspace: Workspace, review: Review, folder: str) -> None:
    subject, enhanced = review.subject, enhanced_plan(review)
    plan = None if subject.original.name.startswith("../") else subject.original.name
    write_json(workspace, f"{folder}/{RECORD}", Record(plan, digest(subject.original)).as_json())
    write_json(workspace, f"{folder}/grades.json", review.grades)
    write(workspace, f"{folder}/enhanced-plan.md", enhanced.to_bytes())
    for opinion in review.opinions:
        if opinion.was_asked:
            write(workspace, f"{folder}/detailed/{opinion.persona.slug}.md", reports.detailed(opinion))
    write(workspace, f"{folder}/summary.md", reports.summary(review))
    for name, page in pages.review_pages(workspace, review, enhanced):
        write(workspace, f"{subject.folder}/outputs/reviews/plan/{review.run}/{name}", page)


def _write_index(workspace: Workspace, output_dir: str) -> None:
    """Again until the disk has stood still, so that of two runs at once the slower does not hide the other."""
    written = None
    while True:
        features = scan_features(workspace, output_dir)
        index = pages.index_page(workspace, output_dir, features)
        if (features, index) == written:
            return
        manifest, written = manifest_of(features), (features, index)
        write_json(workspace, posixpath.join(output_dir, "manifest.json"), manifest)
        script = f"window.SHIELD_MANIFEST = {json.dumps(manifest, indent=2)};\n".replace("<", "\\u003c")
        write(workspace, posixpath.join(output_dir, "manifest.js"), script)
        write(workspace, posixpath.join(output_dir, "index.html"), index)
