"""The two ways of reaching a model."""

import asyncio
import os
import re
import shlex
import shutil
import signal
from contextlib import suppress
from typing import Any, Protocol

from plan_gates.core.errors import UsageError
from plan_gates.review.answers import BadAnswer

_MAX_REPLY_BYTES = 4 * 1024 * 1024
_TOO_LONG = r"(?i)context[ _](?:length|size|window)|too long|too many tokens|too large|maximum context"
# No tokeniser gets this many characters into a token of ordinary text, and no context window is this small.
_MAX_CHARACTERS_PER_TOKEN = 8
_SMALLEST_WINDOW = 500


class ReviewerFailed(Exception):
    """Asking again would not help."""


class Reviewer(Protocol):
    label: str

    async def ask(self, prompt: str, schema: dict[str, Any]) -> str: ...


class CommandReviewer:
    """The prompt goes to the command's stdin, and no shell is involved."""

    def __init__(self, command: str) -> None:
        try:
            self._words = shlex.split(command, posix=os.name != "nt")
        except ValueError as error:
            raise UsageError(f"--reviewer-command: {error}.") from error
        program = shutil.which(self._words[0]) if self._words else None
        if program is None:
            raise UsageError(f"--reviewer-command: `{''.join(self._words[:1])}` is not a program on PATH.")
        self._words[0] = program
        self.label = f"the command {os.path.basename(program)}"  # its arguments may hold a key

    async def ask(self, prompt: str, schema: dict[str, Any]) -> str:
        pipe = asyncio.subprocess.PIPE
        try:
            process = await asyncio.create_subprocess_exec(
                *self._words, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise ReviewerFailed(f"the command could not start: {error.strerror}") from error
        assert process.stdin
        try:
            process.stdin.write(prompt.encode())
            process.stdin.close()
            reply, complaint, status = await asyncio.gather(
                _read(process.stdout), _read(process.stderr), process.wait()
            )
        except BaseException:
            with suppress(ProcessLookupError):  # an agent's helpers must stop with it
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
            raise
        if status:
            last_line = (complaint.strip() or reply.strip()).rpartition("\n")[2][:300]
            raise ReviewerFailed(f"the command exited with status {status}" + (f": {last_line}" if last_line else ""))
        return reply


async def _read(stream: asyncio.StreamReader | None) -> str:
    assert stream
    try:
        await stream.readexactly(_MAX_REPLY_BYTES)
    except asyncio.IncompleteReadError as ended:
        return ended.partial.decode(errors="replace")
    raise ReviewerFailed("the command printed over 4 MiB")


class ServerReviewer:
    """An OpenAI-compatible server. OPENAI_API_KEY is not used, so that it never goes to a host it was not meant for."""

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
            reply = await self._complete(prompt, schema)
            choice = reply.choices[0]
            text, tokens_read = choice.message.content or "", getattr(reply.usage, "prompt_tokens", None) or 0
        except openai.APIStatusError as error:
            cause = (
                "the plan is too long for the model" if re.search(_TOO_LONG, error.message) else "the server refused"
            )
            detail = error.message.replace(self._api_key, "…") if self._api_key else error.message
            raise ReviewerFailed(f"{cause} (HTTP {error.status_code}): {detail[:300]}") from error
        except openai.OpenAIError as error:
            raise ReviewerFailed(f"the server could not be reached: {error.__cause__ or error}") from error
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise BadAnswer("it is not a chat completion") from error
        if _SMALLEST_WINDOW <= tokens_read < len(" ".join(prompt.split())) / _MAX_CHARACTERS_PER_TOKEN:
            raise ReviewerFailed(
                f"the plan is too long for the model: the server cut the prompt to {tokens_read} tokens"
            )
        if choice.finish_reason == "length":
            raise BadAnswer("it ran out of room before it ended; be brief")
        return str(text)

    async def _complete(self, prompt: str, schema: dict[str, Any]) -> Any:
        import openai

        request: dict[str, Any] = {"model": self._model, "messages": [{"role": "user", "content": prompt}]}
        shape: Any = {"type": "json_schema", "json_schema": {"name": "review", "schema": schema}}
        key = self._api_key or "none"
        async with openai.AsyncOpenAI(base_url=self._base_url, api_key=key, max_retries=0, timeout=None) as client:
            try:
                return await client.chat.completions.create(**request, response_format=shape)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if not re.search(r"(?i)response_format|schema", error.message):
                    raise
            return await client.chat.completions.create(**request)  # the prompt holds the schema too
