"""Puts the plan before the personas, several at a time."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple

from plan_gates.core.source import Source
from plan_gates.review.answers import PersonaAnswer, read_answer
from plan_gates.review.personas import Persona, Seat
from plan_gates.review.prompt import asked_schema, prompt_for
from plan_gates.reviewers.contract import BadAnswer, Reviewer, ReviewerFailed
from plan_gates.reviewers.stopping import run_until_stopped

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


class Panel(NamedTuple):
    reviewer: Reviewer
    jobs: int
    timeout: float  # seconds for each answer

    def consult(self, seats: Sequence[Seat], documents: Sequence[Source], progress: Progress) -> list[Opinion]:
        async def everyone() -> list[Opinion]:
            slots = asyncio.Semaphore(self.jobs)

            async def one(seat: Seat) -> Opinion:
                async with slots:
                    opinion = await self._opinion(seat, documents, progress)
                news = f"grade {opinion.grade}" if opinion.answer else f"failed: {opinion.failure}"
                progress(seat.persona, news, True)
                return opinion

            async with asyncio.TaskGroup() as group:  # when cancelled, it waits for each reviewer to be stopped
                tasks = [group.create_task(one(seat)) for seat in seats]
            return [task.result() for task in tasks]

        return run_until_stopped(everyone())

    async def _opinion(self, seat: Seat, documents: Sequence[Source], progress: Progress) -> Opinion:
        persona = seat.persona
        prompt, schema = prompt_for(persona, documents), asked_schema(persona, documents)

        async def ask(text: str) -> Opinion:
            async with asyncio.timeout(self.timeout):
                reply = await self.reviewer.ask(text, schema)
            return Opinion(persona, seat.why, answer=read_answer(reply, persona, documents))

        try:
            try:
                progress(persona, "grading", False)
                return await ask(prompt)
            except BadAnswer as fault:
                progress(persona, f"asking again: {fault}", False)
                return await ask(f"{prompt}\nYour last answer was refused: {fault}. Answer again, in full.\n")
        except BadAnswer as fault:
            failure = f"its second answer was refused too: {fault}. Review again, or use a more capable model."
        except ReviewerFailed as fault:
            failure = str(fault)
        except TimeoutError:
            failure = f"it timed out after {self.timeout:g} s. Raise --timeout, or lower --jobs."
        return Opinion(persona, seat.why, failure=failure)
