"""Asks a reviewer that is a model on an OpenAI-compatible server."""

import json
import os
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, nullcontext
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.reviewers.contract import LARGER_CONTEXT, MAX_REPLY_BYTES, BadAnswer, OutOfRoom, ReviewerFailed

if TYPE_CHECKING:
    from openai import APIStatusError, AsyncOpenAI

_RETRIES = 3
_OPENAI = r"(?i)https://(?:[a-z]+\.)?api\.openai\.com(?::443)?(?:/|$)"  # the start of OpenAI's own base URL
# Matches an error such as "maximum context length exceeded".
_TOO_LONG = r"(?i)context[ _](?:length|size|window)|too long|too many tokens|too large|maximum context"
# Matches an error such as "response_format is not supported".
_REFUSES_THE_SCHEMA = r"(?i)response_format|schema|\bstrict\b"
_SMALLEST_WINDOW = 500  # No model has a smaller context, so a lower count of tokens means something else.
# Tokenisers split ASCII text into about these pieces, and then split the pieces further.
# `cart.total(1234)` gives `cart`, `.total`, `(`, `123`, `4` and `)`.
_PIECE = r"[^A-Za-z\d ]?[A-Za-z]+|\d{1,3}|[^A-Za-z\d ]+"
_FEWEST_TOKENS_PER_PIECE = 0.75
_MOST_BYTES_PER_TOKEN = 10  # for words that are not ASCII


class _Completion(NamedTuple):
    text: str
    refusal: str
    finish_reason: str
    tokens_read: int  # 0 if the server does not say


class ServerReviewer:
    """Sends each prompt to the server. OPENAI_API_KEY is not used, so it never goes to a host it was not meant for."""

    def __init__(self, model: str, base_url: str, api_key: str | None) -> None:
        if not re.match(r"https?://[^/\s]", base_url):
            raise UsageError("--base-url must start with http:// or https://, and name a host.")
        self.label = f"the model {model}"
        self._model = model
        self._base_url = base_url
        self._api_key = api_key

    async def ask(self, prompt: str, schema: dict[str, Any]) -> str:
        import openai

        try:
            completion = _read_completion(await self._complete(prompt, schema))
        except openai.APIStatusError as error:
            raise self._failure(error) from error
        except openai.OpenAIError as error:
            detail = str(error.__cause__ or "") or str(error)
            raise ReviewerFailed("the server could not be reached", "Check --base-url.", detail) from error
        if completion.refusal or completion.finish_reason == "content_filter":
            detail = completion.refusal or "a content filter stopped it"
            raise ReviewerFailed("the model refused to answer", "Reword the plan, or use another model.", detail)
        was_prompt_cut = _SMALLEST_WINDOW <= completion.tokens_read < _fewest_tokens(prompt)
        if was_prompt_cut:
            detail = f"the server cut the prompt to {completion.tokens_read} tokens"
            raise ReviewerFailed("the plan is too long for the model", LARGER_CONTEXT, detail)
        if completion.finish_reason == "length":
            raise OutOfRoom("its answer ran out of room in the model's context")
        return completion.text

    async def _complete(self, prompt: str, schema: dict[str, Any]) -> bytes:
        """Return the body of the server's reply. A server that refuses the schema is asked again without it."""
        import openai

        request = {"model": self._model, "messages": [{"role": "user", "content": prompt}]}
        shape = {"type": "json_schema", "json_schema": {"name": "review", "strict": True, "schema": schema}}
        is_openai = re.match(_OPENAI, self._base_url)
        environment = nullcontext() if is_openai else _without_openai_settings()
        with environment:
            client = openai.AsyncOpenAI(
                base_url=self._base_url,
                api_key=self._api_key or "none",
                max_retries=_RETRIES,
                timeout=None,
                http_client=openai.DefaultAsyncHttpxClient(event_hooks={"response": [_limit_body]}),
            )
        async with client:
            try:
                return await _post(client, **request, response_format=shape)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if not re.search(_REFUSES_THE_SCHEMA, error.message):
                    raise
            return await _post(client, **request)  # the prompt holds the schema too

    def _failure(self, error: "APIStatusError") -> ReviewerFailed:
        """Return the failure for an HTTP error, with the next step for the user. The API key is hidden."""
        said = error.message
        if isinstance(error.body, dict):
            said = str(error.body.get("message") or said)
        status = error.status_code
        # A rate limit is tested first, since its message may say "too many tokens" too.
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            cause, step = "the server's rate limit was reached", "Wait, or lower --jobs."
        elif re.search(_TOO_LONG, error.message) and status != HTTPStatus.SERVICE_UNAVAILABLE:
            cause, step = "the plan is too long for the model", LARGER_CONTEXT
        elif status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            cause, step = "the server refused", "Check the server, or try again later."
        else:
            cause, step = "the server refused", "Check --model, --base-url and PLAN_GATES_API_KEY."
        detail = said.replace(self._api_key, "…") if self._api_key else said
        return ReviewerFailed(f"{cause} (HTTP {status})", step, detail)


def _fewest_tokens(prompt: str) -> float:
    """Return a count that any tokeniser would exceed. A server that reports a lower one has cut the prompt."""
    words = prompt.split()
    pieces = re.findall(_PIECE, " ".join(filter(str.isascii, words)))
    other_bytes = sum(len(word.encode()) for word in words if not word.isascii())
    return len(pieces) * _FEWEST_TOKENS_PER_PIECE + other_bytes / _MOST_BYTES_PER_TOKEN


@contextmanager
def _without_openai_settings() -> Iterator[None]:
    """Hide OpenAI's variables, from which a new client takes headers whatever its host."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


async def _limit_body(response: Any) -> None:
    """Make any reading of the body raise ReviewerFailed past 4 MiB. The client reads an error's body by itself."""
    read_pieces = response.aiter_bytes

    async def limited_pieces(chunk_size: int | None = None) -> AsyncIterator[bytes]:
        size = 0
        try:
            async for piece in read_pieces(chunk_size):
                size += len(piece)
                if size > MAX_REPLY_BYTES:
                    break
                yield piece
        except Exception as error:  # Which HTTP library raises it depends on the client's version.
            raise ReviewerFailed("the server's answer broke off", "Check the server.", str(error)) from error
        if size > MAX_REPLY_BYTES:  # This is raised outside the `try`, which would report it as a broken answer.
            step = "Limit the length of its answers." if response.is_success else "Check the server."
            raise ReviewerFailed(f"the server sent over 4 MiB (HTTP {response.status_code})", step)

    response.aiter_bytes = limited_pieces


async def _post(client: "AsyncOpenAI", **request: Any) -> bytes:
    async with client.chat.completions.with_streaming_response.create(**request) as response:
        body: bytes = await response.read()
    return body


def _read_completion(body: bytes) -> _Completion:
    try:
        reply = json.loads(body)
        choice = reply["choices"][0]
        content = choice["message"].get("content") or ""
        refusal = choice["message"].get("refusal") or ""
        # The content is a string, or a list of parts.
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise BadAnswer("it is not a chat completion") from error
    return _Completion(text, str(refusal), str(choice.get("finish_reason")), _tokens_read(reply))


def _tokens_read(reply: Any) -> int:
    """Return how many tokens of the prompt the server read, or 0 if it does not say."""
    try:
        return int(reply["usage"]["prompt_tokens"])
    except (LookupError, TypeError, ValueError, OverflowError):
        return 0
