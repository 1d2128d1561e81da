"""Where errors become exit statuses, and text reaches the terminal."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TextIO

from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.text import printable

PASSED, BLOCKED, BAD_USAGE, INTERRUPTED = 0, 1, 2, 130
_MOST_PROCESSES = 8  # each reads the index and searches the code for itself
_ALLOCATIONS_BETWEEN_COLLECTIONS = 30_000
_is_own_process = False  # True when we run as a script, and False inside a program that calls `main(argv)`


def guarded(program: str, command: Callable[[list[str]], int], argv: Sequence[str] | None) -> int:
    """Run the command, and end in an exit status whatever happens. `argv` is None when we run as a script."""
    if argv is None:
        _restart_in_utf8_mode_if_needed()
        _set_up_own_process()
        argv = sys.argv[1:]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        return command(list(argv))
    except KeyboardInterrupt:
        return INTERRUPTED
    except Unreadable as error:  # settings, or a command's only input: there is nothing else to go on with
        say(f"{program}: error: {error.in_full}")
    except (UsageError, OSError) as error:
        say(f"{program}: error: {error}")
    except Exception as error:
        if os.environ.get("PLAN_GATES_DEBUG"):
            raise
        say(f"{program}: internal error, so nothing passed: {error!r}. PLAN_GATES_DEBUG=1 shows where.")
    return BAD_USAGE


def _restart_in_utf8_mode_if_needed() -> None:
    """Have Python read file names as UTF-8, which is how plans and git spell them, whatever the locale says."""
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _set_up_own_process() -> None:
    """Change the settings that hold for the whole process, which we may do only in a process of our own."""
    global _is_own_process
    _is_own_process = True
    # A run makes little cyclic garbage, yet searching for it takes a tenth of the time. So search rarely.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # This spares the last search, as Python exits.
    if sys.platform == "win32":  # Windows would otherwise prefer a git.exe that lies in the repository.
        os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112


def processes() -> int:
    """Return how many processes a run may use.

    A program that calls `main(argv)` gets no workers: where they are spawned, each would run that program again.
    """
    return min(usable_cores(), _MOST_PROCESSES) if _is_own_process else 1


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # macOS and Windows lack it.
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def emit(text: str, stream: TextIO | None = None) -> None:
    """Write to stdout or the stream. A reader that has gone away changes nothing about the verdict."""
    stream = stream or sys.stdout
    if stream is None or not text:
        return
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        if not _is_a_closed_pipe(error):
            raise
        # Later writes, and the flush at exit, now go nowhere and so cannot fail.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _is_a_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as EINVAL, and other systems as EPIPE."""
    return isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL


def emit_lines(lines: Iterable[str], stream: TextIO | None = None) -> None:
    """Write lines of a plan. Controls are escaped, but for the CR of a line end, which a diff needs."""
    emit("".join(map(_printable_line, lines)), stream)


def _printable_line(line: str) -> str:
    if line.endswith("\r"):
        return printable(line.removesuffix("\r")) + "\r\n"
    return printable(line) + "\n"


def emit_patch(lines: Iterable[str], stream: TextIO | None = None) -> None:
    """Write a patch. A pipe or a file gets every byte, so that git takes it; a terminal gets controls escaped."""
    stream = stream or sys.stdout
    if stream is not None and not stream.isatty():
        emit("".join(f"{line}\n" for line in lines), stream)
    else:
        emit_lines(lines, stream)


def say(line: str) -> None:
    """Write one line on stderr."""
    if sys.stderr is not None:
        emit(f"{printable(line)}\n", sys.stderr)


def ask(question: str) -> str:
    """Return the user's reply, which is empty if the input ends."""
    emit(printable(question), sys.stderr)
    return sys.stdin.readline().strip()


def wants_colour() -> bool:
    is_terminal = sys.stdout is not None and sys.stdout.isatty()
    return is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
