"""plan-gates check"""

import sys

from plan_gates.cli.boundary import PASSED, say
from plan_gates.cli.flags import FROM_RUNNER, Flags, parse_flags
from plan_gates.cli.gate_command import check
from plan_gates.core.errors import UsageError
from plan_gates.core.source import MAX_BYTES
from plan_gates.engine.registry import FILE_GATES

_ABOUT = "Run every gate but check-plan-moves in one process, each on the files that are its own."
_FLAGS = (
    "--strict",
    "--include-finished",
    "--strict-design-refs",
    "--checkout",
    "--root",
    "--stdin-filename",
    "--staged",
    "--pre-push",
    FROM_RUNNER,
)
_UNNAMED = "stdin.md"


def run(argv: list[str]) -> int:
    flags = parse_flags("plan-gates check", _ABOUT, _FLAGS, argv)
    if flags.pre_push is not None:
        return _check_push(flags, flags.pre_push)
    if "-" not in flags.files:
        if flags.stdin_filename:
            raise UsageError("--stdin-filename needs `-` among the files.")
        return check(FILE_GATES, flags)
    if flags.fix:
        raise UsageError("--fix cannot write to stdin. Use --diff, or name the file.")
    name = flags.stdin_filename or _UNNAMED
    flags.files = [name if each == "-" else each for each in flags.files]
    return check(FILE_GATES, flags, {name: sys.stdin.buffer.read(MAX_BYTES + 1)})


def _check_push(flags: Flags, remote: str) -> int:
    from plan_gates.cli.pre_push import pushed_ranges

    if not remote or sys.stdin.isatty():
        raise UsageError("--pre-push is for git's pre-push hook, which has the remote in $1 and the refs on stdin.")
    if flags.files or flags.staged or flags.from_ref or flags.to_ref or flags.format not in (None, "text"):
        raise UsageError("--pre-push finds its own files and commits, and prints text.")
    lines = sys.stdin.buffer.read().decode(errors="replace").splitlines()
    if not lines:
        say("Nothing was checked: stdin lists no pushed refs.")
    status = PASSED
    for pushed in pushed_ranges(flags.root, remote, lines):
        flags.from_ref, flags.to_ref, flags.published = pushed.from_ref, pushed.to_ref, pushed.published
        status = max(status, check(FILE_GATES, flags))
    return status
