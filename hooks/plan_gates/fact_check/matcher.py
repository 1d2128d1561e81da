"""Runs a reviewer's patterns in another process, since a pattern such as `(a+)+$` can take for ever."""

import pickle
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from plan_gates.fact_check.requests import Refused

_SECONDS_FOR_A_REQUEST = 3.0
_LEAST_SECONDS = 0.01
_PROGRAM = Path(__file__).with_name("matcher_process.py")


class Matcher:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._seconds_left = _SECONDS_FOR_A_REQUEST

    def start_request(self) -> None:
        self._seconds_left = _SECONDS_FOR_A_REQUEST

    def matching_lines(self, expression: str, texts: list[str]) -> list[list[int]]:
        """Return the numbers of each text's matching lines. Raises Refused once the request's time is up."""
        if self._process is None:
            command = [sys.executable, "-I", "-S", str(_PROGRAM)]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        assert self._process.stdin
        assert self._process.stdout
        started = time.monotonic()
        try:
            pickle.dump((expression, texts, max(self._seconds_left, _LEAST_SECONDS)), self._process.stdin)
            self._process.stdin.flush()
            numbers: list[list[int]] = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            self.close()
            raise Refused("This took too long, and was stopped. Use a simpler pattern, or fewer files.") from error
        self._seconds_left -= time.monotonic() - started
        return numbers

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            with suppress(OSError):  # Its input may hold a job that it never read.
                self._process.communicate()
            self._process = None
