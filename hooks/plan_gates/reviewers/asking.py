"""Puts questions to a reviewer, several at a time, and asks once more after a bad answer."""

import asyncio
import json
import re
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from plan_gates.core.schema import schema_errors
from plan_gates.documents.json_document import dotted
from plan_gates.reviewers.contract import LARGER_CONTEXT, BadAnswer, OutOfRoom, Reviewer, ReviewerFailed
from plan_gates.reviewers.stopping import run_until_stopped

Answer = TypeVar("Answer")

_NAMED_PROBLEMS = 3
# Some chat templates open the block themselves, so that only its closing tag is in the reply.
_THINKING = r"(?s)\s*<think>.*?(?:</think>|\Z)|.*?\n</think>"


class Question(NamedTuple, Generic[Answer]):
    prompt: str
    schema: dict[str, Any]
    read: Callable[[str], Answer]  # It raises BadAnswer.
    activity: str  # the first news, such as "grading"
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
        async def ask(prompt: str) -> Answer:
            async with asyncio.timeout(self.timeout):
                reply = await self.reviewer.ask(prompt, question.schema)
            return question.read(reply)

        try:
            try:
                question.on_news(question.activity)
                return await ask(question.prompt)
            except BadAnswer as fault:
                question.on_news(f"asking again: {fault}")
                # A longer prompt would leave even less room for the answer.
                complaint = f"\nYour last answer was refused: {fault}. Answer again, in full.\n"
                return await ask(question.prompt + ("" if isinstance(fault, OutOfRoom) else complaint))
        except OutOfRoom as fault:
            return ReviewerFailed(str(fault), LARGER_CONTEXT)
        except BadAnswer as fault:
            cause = f"its second answer was refused too: {fault}"
            return ReviewerFailed(cause, "Try again, or use a more capable model.")
        except ReviewerFailed as failure:
            return failure
        except TimeoutError:
            return ReviewerFailed(f"it timed out after {self.timeout:g} s", "Raise --timeout, or lower --jobs.")


def json_in(reply: str, schema: dict[str, Any]) -> Any:
    """Return the reply's JSON object, or raise BadAnswer. Models often put thoughts or a fence around it."""
    thinking = re.match(_THINKING, reply)
    opening = re.compile(r'\{\s*"').search(reply, thinking.end() if thinking else 0)
    if opening is None:
        raise BadAnswer("it holds no JSON object")
    try:
        value = json.JSONDecoder().raw_decode(reply, opening.start())[0]
        json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair could not be saved
    except (ValueError, RecursionError) as error:
        raise BadAnswer(f"it is not valid JSON ({error})") from error
    if errors := schema_errors(value, schema)[:_NAMED_PROBLEMS]:
        problems = (f"{dotted(each.absolute_path)}: {each.message[-160:]}" for each in errors)
        raise BadAnswer(f"it does not meet the schema ({'; '.join(problems)})")
    return value
