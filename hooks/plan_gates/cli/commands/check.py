"""plan-gates check"""

import sys

from plan_gates.cli.flags import FROM_RUNNER, parse_flags
from plan_gates.cli.gate_command import check
from plan_gates.core.errors import UsageError
from plan_gates.core.source import MAX_BYTES
from plan_gates.engine.registry import FILE_GATES

_ABOUT = "Run every gate but check-plan-moves in one process, each on the files that are its own."
_FLAGS = (
    "--strict",
    "--include-finished",
    "--strict-design-refs",
    "--root",
    "--stdin-filename",
    "--staged",
    FROM_RUNNER,
)
_UNNAMED = "stdin.md"


def run(argv: list[str]) -> int:
    flags = parse_flags("plan-gates check", _ABOUT, _FLAGS, argv)
    if "-" not in flags.files:
        if flags.stdin_filename:
            raise UsageError("--stdin-filename needs `-` among the files.")
        return check(FILE_GATES, flags)
    if flags.fix:
        raise UsageError("--fix cannot write to stdin. Use --diff, or name the file.")
    name = flags.stdin_filename or _UNNAMED
    flags.files = [name if each == "-" else each for each in flags.files]
    return check(FILE_GATES, flags, {name: sys.stdin.buffer.read(MAX_BYTES + 1)})
