"""Declares what every reviewer does, and the two ways in which it can fail."""

from typing import Any, Protocol

MAX_REPLY_BYTES = 4 * 1024 * 1024
MAX_DETAIL = 300  # characters of a reviewer's own complaint that are repeated


class BadAnswer(Exception):
    """The answer is unusable, but worth one more try. The message is in words that a model can act on."""


class ReviewerFailed(Exception):
    """The reviewer gave no answer, and asking again at once would not help."""

    def __init__(self, cause: str, next_step: str, detail: str = "") -> None:
        detail = " ".join(detail.split())[:MAX_DETAIL].rstrip(".")
        super().__init__(f"{cause}{': ' if detail else ''}{detail}. {next_step}")


class Reviewer(Protocol):
    label: str

    async def ask(self, prompt: str, schema: dict[str, Any]) -> str: ...
