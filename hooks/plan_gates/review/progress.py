"""Shows how the personas are getting on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich import progress as live
from rich.console import Console

from plan_gates.core.text import printable
from plan_gates.review.panel import Progress
from plan_gates.review.personas import Persona, Seat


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
