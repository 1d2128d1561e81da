"""Runs the gates and the reviewers on a plan. Nothing is written until they have all finished."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from rich import progress as live
from rich.console import Console

from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.findings import Finding
from plan_gates.core.source import Source
from plan_gates.core.text import printable
from plan_gates.gates.shield.soundness import sound_sidecar
from plan_gates.repo.workspace import Workspace
from plan_gates.review.folder import check_writable
from plan_gates.review.gate_results import GateResult, facts_result, run_every_gate
from plan_gates.review.masking import Masks
from plan_gates.review.naming import folder_for
from plan_gates.review.panel import Opinion, Progress, consult
from plan_gates.review.personas import Persona, Seat, select
from plan_gates.review.prompt import prompt_for
from plan_gates.review.result import Review, stopping_kinds
from plan_gates.review.subject import Subject
from plan_gates.reviewers.asking import Asker
from plan_gates.reviewers.stopping import unwind_on_stop

_STORY_WORD = r"(?i)\bstor(?:y|ies)\b"
_STORY_ID = r"(?i)\bEPIC-\d+-S\d+\b"  # EPIC-1-S2
_MILESTONE_WORD = r"(?i)\bmilestones?\b"
_LONGEST_NEWS = 50  # characters in the live table


def run_review(
    workspace: Workspace,
    subject: Subject,
    asker: Asker | None,
    max_prompt: int,
    announce: Callable[[list[Seat]], None],
    check_facts: Callable[[], list[Finding]] | None = None,
) -> Review:
    """Run the gates, then the check of facts, then the personas. With no `asker`, nobody grades the plan.

    `announce` is told who will review, before any model is asked.
    """
    gates = run_every_gate(workspace, subject)
    may_go_on = not stopping_kinds(gates)
    seats = _seats(subject) if may_go_on else []
    if asker and may_go_on:
        _check_panel_and_prompt_length(seats, subject, max_prompt)
    check_writable(workspace, folder_for(workspace, subject))
    announce(seats)
    if check_facts and may_go_on:
        gates.append(facts_result(check_facts()))
    flagged = _flagged_files(workspace, subject, gates)
    opinions = [Opinion(seat.persona, seat.why) for seat in seats]
    if asker and seats:
        with unwind_on_stop(), shown_progress(seats) as progress:
            opinions = consult(asker, seats, subject.documents, progress)
    other_documents = [*subject.documents, *flagged.values()]
    masks = Masks(subject.original, other_documents, _replacements(opinions), workspace.config.allowed_accounts)
    graded_by = asker.reviewer.label if asker else None
    return Review(subject, gates, flagged, opinions, graded_by, masks)


def _replacements(opinions: list[Opinion]) -> list[str]:
    """Return the new text of each edit that a reviewer proposed."""
    texts = []
    for opinion in opinions:
        if opinion.answer:
            texts += [graded.edit.replacement for graded in opinion.answer.findings if graded.edit]
    return texts


def _flagged_files(workspace: Workspace, subject: Subject, gates: list[GateResult]) -> dict[str, Source]:
    """Return the files that have findings, read before the grading, as the author may go on editing."""
    # A finding's line counts in the text that the gates read: an HTML plan's Markdown, or else the file itself.
    checked = subject.plan if subject.is_html else subject.original
    known = {source.name: source for source in (checked, *subject.companions)}
    files = {}
    for name in dict.fromkeys(finding.file for gate in gates for finding in gate.findings):
        with suppress(Unreadable):  # The finding then says that the file cannot be read.
            files[name] = known.get(name) or workspace.read_contained(name)
    return files


def _seats(subject: Subject) -> list[Seat]:
    """Choose the personas. plan.json tells if there are stories and milestones; without one, the headings do."""
    text = "\n".join(source.text for source in subject.documents)
    sidecar = sound_sidecar(subject.feature) if subject.feature else None
    settings = subject.project.settings.get("reviewers") or {}
    if not isinstance(settings, dict):
        raise UsageError(".shield.json: `reviewers` must be an object.")
    if sidecar:
        return select(text, bool(sidecar.stories), bool(sidecar.milestones), settings)
    headings = "\n".join(subject.headings)
    has_stories = re.search(_STORY_WORD, headings) or re.search(_STORY_ID, text)
    has_milestones = re.search(_MILESTONE_WORD, headings)
    return select(text, bool(has_stories), bool(has_milestones), settings)


def _check_panel_and_prompt_length(seats: list[Seat], subject: Subject, max_prompt: int) -> None:
    if not seats:
        raise UsageError(
            "`reviewers` in .shield.json leaves no persona to grade the plan. Add one to `always_include`."
        )
    longest = max(len(prompt_for(seat.persona, subject.documents)) for seat in seats)
    if longest > max_prompt:
        raise UsageError(
            f"the plan is too long: its prompt has {longest:,} characters, and the limit is {max_prompt:,}. "
            "Split the plan, or raise --max-prompt-chars if the model can read that much."
        )


@contextmanager
def shown_progress(seats: Sequence[Seat]) -> Iterator[Progress]:
    """Yield a function that shows a persona's news: in a live table on a terminal, and as a line elsewhere."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        yield lambda persona, news, _: console.print(printable(f"  {persona.name}: {news}"), soft_wrap=True)
        return
    columns = (
        live.SpinnerColumn(finished_text="•"),
        live.TimeElapsedColumn(),
        live.TextColumn("{task.description}", markup=False),
        live.TextColumn("{task.fields[news]}", markup=False),
    )
    with live.Progress(*columns, console=console) as table:
        rows = {
            seat.persona.slug: table.add_task(seat.persona.name, start=False, total=1, news="waiting") for seat in seats
        }

        def update(persona: Persona, news: str, has_finished: bool) -> None:
            table.start_task(rows[persona.slug])
            table.update(rows[persona.slug], news=printable(news)[:_LONGEST_NEWS], completed=int(has_finished))

        yield update
