"""A line on the terminal that counts a long run's jobs."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from plan_gates.cli.boundary import emit
from plan_gates.engine.work import Progress

_MANY_JOBS = 200  # A run with more shows the line at once.
_QUIET_SECONDS = 0.5  # A smaller run shows it after this long, when the user starts to wonder.
_SECONDS_BETWEEN_UPDATES = 0.1


@contextmanager
def progress_line() -> Iterator[Progress | None]:
    """Give a function that shows the progress, and wipe its line afterwards. Give None if nobody would see it."""
    if not _is_watched():
        yield None
        return
    started_at = time.monotonic()
    shown_at: float | None = None

    def show(done: int, jobs: int) -> None:
        nonlocal shown_at
        now = time.monotonic()
        if shown_at is None:
            is_due = jobs > _MANY_JOBS or now - started_at >= _QUIET_SECONDS
        else:
            is_due = now - shown_at >= _SECONDS_BETWEEN_UPDATES
        if is_due:
            shown_at = now
            emit(f"\rChecking plans: {done * 100 // jobs}%", sys.stderr)

    try:
        yield show
    finally:
        if shown_at is not None:
            emit("\r\x1b[K", sys.stderr)


def _is_watched() -> bool:
    """Whether stderr is a terminal that shows a line as soon as it is written, and can wipe it."""
    if os.environ.get("PRE_COMMIT"):  # It gives a hook a terminal too, but shows the output only at the end.
        return False
    if os.environ.get("TERM") == "dumb":
        return False
    return sys.stderr is not None and sys.stderr.isatty()
