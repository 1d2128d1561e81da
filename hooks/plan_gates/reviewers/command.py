"""Asks a reviewer that is a program. The prompt goes to its stdin, and no shell is involved."""

import asyncio
import os
from typing import Any, NamedTuple, cast

from plan_gates.core.command_line import resolve_command
from plan_gates.reviewers.contract import MAX_REPLY_BYTES, ReviewerFailed
from plan_gates.reviewers.envelopes import unwrap
from plan_gates.reviewers.stopping import kill_with_children

_STDIN, _STDOUT, _STDERR = 0, 1, 2


class Command(NamedTuple):
    words: list[str]  # the program's path, then its arguments
    name: str = "the command"  # what a failure calls it
    advice: str = "Run the command by itself to see why."  # the next step after a failure
    folder: str | None = None  # by default, the current one
    environment: dict[str, str] | None = None  # by default, that of this process


class CommandReviewer:
    def __init__(self, command: str) -> None:
        words = resolve_command(command, "--reviewer-command")
        self._command = Command(words)
        self.label = f"the command {os.path.basename(words[0])}"  # its arguments may hold a key

    async def ask(self, prompt: str, schema: dict[str, Any]) -> str:
        return await reply_of(self._command, prompt)


async def reply_of(command: Command, prompt: str) -> str:
    """Run the command on the prompt, and return its model's words. Raise ReviewerFailed if it has none."""
    ended = await _run(command, prompt)
    output = unwrap(ended.stdout)
    if ended.status:
        last_line = (ended.stderr.strip() or output.text.strip()).rpartition("\n")[2]
        detail = output.error or unwrap(ended.stderr).error or last_line
        raise ReviewerFailed(f"{command.name} exited with status {ended.status}", command.advice, detail)
    if output.error:
        raise ReviewerFailed(f"{command.name} reported an error", command.advice, output.error)
    return output.text


class _Ended(NamedTuple):
    status: int | None
    stdout: str
    stderr: str


class _Listener(asyncio.SubprocessProtocol):
    """Gathers what a process prints, until it ends or has printed too much."""

    def __init__(self) -> None:
        self.printed = {_STDOUT: bytearray(), _STDERR: bytearray()}
        self.is_too_much = False
        self.done = asyncio.Event()  # set when there is no more to read, or too much
        self.exited = asyncio.Event()  # set when the process itself has ended

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self.printed[fd] += data
        if len(self.printed[fd]) > MAX_REPLY_BYTES:
            self.is_too_much = True
            self.done.set()

    def process_exited(self) -> None:
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.done.set()


async def _run(command: Command, prompt: str) -> _Ended:
    try:
        process, listener = await asyncio.get_running_loop().subprocess_exec(
            _Listener, *command.words, cwd=command.folder, env=command.environment, start_new_session=True
        )
    except OSError as error:
        raise ReviewerFailed(f"{command.name} could not start", command.advice, error.strerror or "") from error
    try:
        stdin = cast(asyncio.WriteTransport, process.get_pipe_transport(_STDIN))
        stdin.write(prompt.encode())
        stdin.close()
        await listener.done.wait()
        if listener.is_too_much:
            raise ReviewerFailed(f"{command.name} printed over 4 MiB", "Have it print only its answer.")
    except BaseException:
        kill_with_children(process)
        await listener.exited.wait()
        raise
    finally:
        process.close()
    stdout, stderr = (listener.printed[fd].decode(errors="replace") for fd in (_STDOUT, _STDERR))
    return _Ended(process.get_returncode(), stdout, stderr)
