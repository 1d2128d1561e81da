"""Puts the plan before the personas, several at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from plan_gates.core.source import Source
from plan_gates.review.answers import PersonaAnswer, read_answer
from plan_gates.review.personas import Persona, Seat
from plan_gates.review.prompt import asked_schema, prompt_for
from plan_gates.reviewers.asking import Asker, Question
from plan_gates.reviewers.contract import ReviewerFailed

Progress = Callable[[Persona, str, bool], None]  # with its news, and whether it has finished


class Opinion(NamedTuple):
    persona: Persona
    why_chosen: str
    answer: PersonaAnswer | None = None
    failure: str | None = None  # with no answer either, nobody was asked

    @property
    def was_asked(self) -> bool:
        return bool(self.answer or self.failure)

    @property
    def grade(self) -> str:
        """Return the persona's letter, or the words that stand in its place."""
        if self.answer:
            return self.answer.grade
        return "failed" if self.failure else "not graded"

    @property
    def key_finding(self) -> str:
        if self.answer:
            return self.answer.key_finding
        return (
            f"No grade: {self.failure}"
            if self.failure
            else f"No model played it. Why it was chosen: {self.why_chosen}."
        )


def consult(asker: Asker, seats: Sequence[Seat], documents: Sequence[Source], progress: Progress) -> list[Opinion]:
    def question(persona: Persona) -> Question[PersonaAnswer]:
        def on_end(result: PersonaAnswer | ReviewerFailed) -> None:
            news = f"failed: {result}" if isinstance(result, ReviewerFailed) else f"grade {result.grade}"
            progress(persona, news, True)

        read = partial(read_answer, persona=persona, documents=documents)
        prompt, schema = prompt_for(persona, documents), asked_schema(persona, documents)
        return Question(prompt, schema, read, "grading", lambda news: progress(persona, news, False), on_end)

    results = asker.ask_all([question(seat.persona) for seat in seats])
    return [
        Opinion(seat.persona, seat.why, failure=str(result))
        if isinstance(result, ReviewerFailed)
        else Opinion(seat.persona, seat.why, answer=result)
        for seat, result in zip(seats, results, strict=True)
    ]
