"""CPU time, peak memory and elapsed time of a command, with everything that it starts."""

import json
import statistics
import subprocess
import sys
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a small fresh parent does the measuring.
_PARENT = """
import os, sys, time
null = os.open(os.devnull, os.O_WRONLY)
start, pid = time.monotonic(), os.fork()
if not pid:
    os.dup2(null, 1), os.dup2(null, 2), os.execvp(sys.argv[1], sys.argv[1:])
_, status, used = os.wait4(pid, 0)
print([used.ru_utime + used.ru_stime, used.ru_maxrss, time.monotonic() - start, os.waitstatus_to_exitcode(status)])
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    elapsed: float

    def __str__(self):
        return f"{self.seconds * 1000:,.0f} ms, {self.megabytes:.0f} MB"


class Command(NamedTuple):
    folder: object
    words: list
    statuses: tuple = (0,)  # a run that ends otherwise measured something else
    stdin: str = ""
    undo: str | None = None  # a shell command that takes back what a run wrote. It is not timed.


def cost_of(command):
    measurer = [sys.executable, "-S", "-c", _PARENT, *map(str, command.words)]
    output = subprocess.check_output(measurer, cwd=command.folder, input=command.stdin.encode())
    if command.undo:
        subprocess.run(command.undo, shell=True, cwd=command.folder, check=True)
    seconds, peak, elapsed, status = json.loads(output)
    if status not in command.statuses:
        raise SystemExit(f"{command.words[:3]} exited with {status}")
    return Cost(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, elapsed)


def interleaved(commands, rounds):
    """The median cost of each, taking turns, after one round that warms the caches."""
    samples = [[cost_of(command) for command in commands] for _ in range(rounds + 1)][1:]
    return [Cost(*map(statistics.median, zip(*column, strict=True))) for column in zip(*samples, strict=True)]


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*header):
    print()
    row(*header)
    row(*["---"] * len(header))
