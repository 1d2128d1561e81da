"""Lets a run tidy up when it is told to stop. Ctrl-C needs none of this, being an exception already."""

import asyncio
import os
import signal
import subprocess
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_Result = TypeVar("_Result")


class _Stopped(BaseException):
    pass


@contextmanager
def stop_after(on_signal: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Hold a signal back until the block ends. It then has its usual effect, so the exit status still names it."""
    received: list[int] = []

    def handle(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # a second one must not cut the tidying short
            on_signal()

    can_handle = threading.current_thread() is threading.main_thread()
    # Under nohup, SIGHUP is ignored, and must stay so.
    numbers = [number for number in _SIGNALS if can_handle and signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


@contextmanager
def unwind_on_stop() -> Iterator[None]:
    """Turn a signal into an exception in the block, so that each `finally` runs before the process ends."""

    def unwind() -> None:
        raise _Stopped

    with stop_after(unwind):
        yield


def run_until_stopped(work: Coroutine[Any, Any, _Result]) -> _Result:
    """Run the work and return its result. A signal cancels it, since a stray exception could lose a process."""

    async def watched() -> _Result:
        task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()
        handlers.enter_context(stop_after(lambda: loop.is_closed() or loop.call_soon_threadsafe(task.cancel)))
        return await task

    with ExitStack() as handlers:  # which outlive the loop, so that the signal takes effect once that has closed
        return asyncio.run(watched())


def kill_with_children(process: asyncio.SubprocessTransport) -> None:
    """Kill a process that leads its own session, and every program that it started."""
    if hasattr(os, "killpg"):
        # On macOS, a group whose members have all ended gives PermissionError.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.get_pid(), signal.SIGKILL)
        return
    # On Windows, npm installs a program as a .cmd file. `kill` would end only the cmd.exe that runs that file.
    with suppress(OSError):
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.get_pid())], capture_output=True)
    with suppress(ProcessLookupError):
        process.kill()
