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
from plan_gates.review.result import Review, stopping_codes
from plan_gates.review.subject import Subject
from plan_gates.reviewers.asking import Asker
from plan_gates.reviewers.stopping import unwind_on_stop


def run_review(
    workspace: Workspace,
    subject: Subject,
    asker: Asker | None,
    max_prompt: int,
    announce: Callable[[list[Seat]], None],
    check_facts: Callable[[], list[Finding]] | None = None,
) -> Review:
    gates = run_every_gate(workspace, subject)
    seats = [] if stopping_codes(gates) else _seats(subject)
    if asker and not stopping_codes(gates):
        _refuse_the_impossible(seats, subject, max_prompt)
    check_writable(workspace, folder_for(workspace, subject))
    announce(seats)
    if check_facts and not stopping_codes(gates):
        gates.append(facts_result(check_facts()))
    flagged = _flagged_files(workspace, subject, gates)
    opinions = [Opinion(seat.persona, seat.why) for seat in seats]
    if asker and seats:
        with unwind_on_stop(), shown_progress(seats) as progress:
            opinions = consult(asker, seats, subject.documents, progress)
    edits = [graded.edit for each in opinions if each.answer for graded in each.answer.findings if graded.edit]
    masks = Masks(subject.original, [*subject.documents, *flagged.values()], edits, workspace.config.allowed_accounts)
    return Review(subject, gates, flagged, opinions, asker.reviewer.label if asker else None, masks)


def _flagged_files(workspace: Workspace, subject: Subject, gates: list[GateResult]) -> dict[str, Source]:
    """Return the files that have findings, read before the grading, as the author may go on editing."""
    checked = subject.plan if subject.is_html else subject.original
    known = {source.name: source for source in (checked, *subject.companions)}
    files = {}
    for name in dict.fromkeys(finding.file for gate in gates for finding in gate.findings):
        with suppress(Unreadable):  # which is the finding
            files[name] = known.get(name) or workspace.read_committed(name)
    return files


def _seats(subject: Subject) -> list[Seat]:
    text = "\n".join(source.text for source in subject.documents)
    sidecar = sound_sidecar(subject.feature) if subject.feature else None
    settings = subject.project.settings.get("reviewers") or {}
    if not isinstance(settings, dict):
        raise UsageError(".shield.json: `reviewers` must be an object.")
    if sidecar:
        return select(text, bool(sidecar.stories), bool(sidecar.milestones), settings)
    headings = "\n".join(subject.headings)
    has_stories = re.search(r"(?i)\bstor(?:y|ies)\b", headings) or re.search(r"(?i)\bEPIC-\d+-S\d+\b", text)
    has_milestones = re.search(r"(?i)\bmilestones?\b", headings)
    return select(text, bool(has_stories), bool(has_milestones), settings)


def _refuse_the_impossible(seats: list[Seat], subject: Subject, max_prompt: int) -> None:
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
    texts = (live.TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[news]}"))
    with live.Progress(
        live.SpinnerColumn(finished_text="•"), live.TimeElapsedColumn(), *texts, console=console
    ) as table:
        rows = {
            seat.persona.slug: table.add_task(seat.persona.name, start=False, total=1, news="waiting") for seat in seats
        }

        def update(persona: Persona, news: str, has_finished: bool) -> None:
            table.start_task(rows[persona.slug])
            table.update(rows[persona.slug], news=printable(news)[:50], completed=int(has_finished))

        yield update
