"""Declares what every reviewer does, and the ways in which it can fail."""

from typing import Any, Protocol

MAX_REPLY_BYTES = 4 * 1024 * 1024
MAX_DETAIL = 300  # characters of a reviewer's own complaint that are repeated
LARGER_CONTEXT = "Give the model a larger context (llama.cpp: --ctx-size; Ollama: OLLAMA_CONTEXT_LENGTH), or send less."


class BadAnswer(Exception):
    """The answer is unusable, but worth one more try. The message is in words that a model can act on."""


class OutOfRoom(BadAnswer):
    """The answer was cut off, since the prompt and the answer together filled the model's context."""


class ReviewerFailed(Exception):
    """The reviewer gave no answer, and asking again at once would not help."""

    def __init__(self, cause: str, next_step: str, detail: str = "") -> None:
        detail = " ".join(detail.split())[:MAX_DETAIL].rstrip(".")
        self.cause = f"{cause}: {detail}" if detail else cause
        self.next_step = next_step
        super().__init__(f"{self.cause}. {next_step}")


class Reviewer(Protocol):
    label: str

    async def ask(self, prompt: str, schema: dict[str, Any]) -> str: ...
