"""Puts the plan before the personas, several at a time."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple

from plan_gates.documents.source import Source
from plan_gates.review.answers import Answer, BadAnswer, answer_schema, prompt_for, read_answer
from plan_gates.review.personas import Persona, Seat
from plan_gates.review.reviewers import Reviewer, ReviewerFailed

Progress = Callable[[Persona, str, bool], None]  # with its news, and whether it has finished


class Opinion(NamedTuple):
    persona: Persona
    why_chosen: str
    answer: Answer | None = None
    failure: str | None = None  # with no answer either, nobody was asked

    @property
    def was_asked(self) -> bool:
        return bool(self.answer or self.failure)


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
                progress(
                    seat.persona,
                    f"grade {opinion.answer.grade}" if opinion.answer else f"failed: {opinion.failure}",
                    True,
                )
                return opinion

            return await asyncio.gather(*map(one, seats))

        return asyncio.run(everyone())

    async def _opinion(self, seat: Seat, documents: Sequence[Source], progress: Progress) -> Opinion:
        prompt = prompt_for(seat.persona, documents)

        async def ask(text: str) -> Opinion:
            reply = await asyncio.wait_for(self.reviewer.ask(text, answer_schema(seat.persona)), self.timeout)
            return Opinion(*seat, answer=read_answer(reply, seat.persona, documents))

        try:
            try:
                progress(seat.persona, "grading", False)
                return await ask(prompt)
            except BadAnswer as fault:
                progress(seat.persona, f"asking again: {fault}", False)
                return await ask(f"{prompt}\nYour last answer was refused: {fault}. Answer again, in full.\n")
        except BadAnswer as fault:
            return Opinion(*seat, failure=f"its second answer was refused too: {fault}")
        except ReviewerFailed as fault:
            return Opinion(*seat, failure=str(fault))
        except TimeoutError:
            return Opinion(*seat, failure=f"it timed out after {self.timeout:g} s")
