"""Puts questions to a reviewer, several at a time, for as many turns as each takes."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from plan_gates.reviewers.contract import LARGER_CONTEXT, BadAnswer, OutOfRoom, Reviewer, ReviewerFailed
from plan_gates.reviewers.stopping import run_until_stopped

Answer = TypeVar("Answer")


class NextTurn(NamedTuple):
    """What a reply leads to when it is not yet the answer."""

    prompt: str
    activity: str


class Question(NamedTuple, Generic[Answer]):
    prompt: str
    schema: dict[str, Any]
    read: Callable[[str], Answer | NextTurn]  # It raises BadAnswer.
    activity: str  # the first *news*, which is a short message of progress, such as "grading"
    on_news: Callable[[str], None]
    on_end: Callable[[Answer | ReviewerFailed], None]


class Asker(NamedTuple):
    reviewer: Reviewer
    jobs: int
    timeout: float  # seconds for each answer

    def ask_all(self, questions: Sequence[Question[Answer]]) -> list[Answer | ReviewerFailed]:
        async def every_answer() -> list[Answer | ReviewerFailed]:
            slots = asyncio.Semaphore(self.jobs)

            async def one(question: Question[Answer]) -> Answer | ReviewerFailed:
                async with slots:
                    result = await self._result(question)
                question.on_end(result)
                return result

            async with asyncio.TaskGroup() as group:  # when cancelled, it waits for each reviewer to be stopped
                tasks = [group.create_task(one(question)) for question in questions]
            return [task.result() for task in tasks]

        return run_until_stopped(every_answer())

    async def _result(self, question: Question[Answer]) -> Answer | ReviewerFailed:
        """Take turns until the reviewer answers. A failure in any turn is the result."""
        step: Answer | NextTurn = NextTurn(question.prompt, question.activity)
        try:
            while isinstance(step, NextTurn):
                question.on_news(step.activity)
                step = await self._take_turn(question, step.prompt)
        except OutOfRoom as fault:  # a kind of BadAnswer
            return ReviewerFailed(str(fault), LARGER_CONTEXT)
        except BadAnswer as fault:
            cause = f"its second answer was refused too: {fault}"
            return ReviewerFailed(cause, "Try again, or use a more capable model.")
        except ReviewerFailed as failure:
            return failure
        except TimeoutError:
            return ReviewerFailed(f"it timed out after {self.timeout:g} s", "Raise --timeout, or lower --jobs.")
        return step

    async def _take_turn(self, question: Question[Answer], prompt: str) -> Answer | NextTurn:
        """Send the prompt, and send it once more after a bad answer."""
        try:
            return await self._ask(question, prompt)
        except BadAnswer as fault:
            question.on_news(f"asking again: {fault}")
            if not isinstance(fault, OutOfRoom):  # A longer prompt would leave even less room for the answer.
                prompt += f"\nYour last answer was refused: {fault}. Answer again, in full.\n"
            return await self._ask(question, prompt)

    async def _ask(self, question: Question[Answer], prompt: str) -> Answer | NextTurn:
        async with asyncio.timeout(self.timeout):
            reply = await self.reviewer.ask(prompt, question.schema)
        return question.read(reply)
