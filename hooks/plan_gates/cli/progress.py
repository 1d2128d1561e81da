"""A line on the terminal that counts a long run's jobs."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from plan_gates.cli.boundary import emit
from plan_gates.engine.jobs import Progress

_QUIET_JOBS = 200  # a shorter run is over before anyone wonders
_INTERVAL = 0.1


@contextmanager
def progress_line() -> Iterator[Progress | None]:
    # pre-commit gives a hook a terminal too, but shows its output only at the end.
    if (
        sys.stderr is None
        or not sys.stderr.isatty()
        or os.environ.get("PRE_COMMIT")
        or os.environ.get("TERM") == "dumb"
    ):
        yield None
        return
    shown_at: float | None = None

    def show(done: int, jobs: int) -> None:
        nonlocal shown_at
        if jobs > _QUIET_JOBS and (shown_at is None or time.monotonic() - shown_at >= _INTERVAL):
            shown_at = time.monotonic()
            emit(f"\rChecking plans: {done * 100 // jobs}%", sys.stderr)

    try:
        yield show
    finally:
        if shown_at is not None:
            emit("\r\x1b[K", sys.stderr)
