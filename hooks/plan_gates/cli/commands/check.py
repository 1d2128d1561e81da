"""plan-gates check"""

from plan_gates.cli.flags import parse_flags
from plan_gates.cli.gate_command import check
from plan_gates.engine.registry import FILE_GATES

_ABOUT = "Run the leak, path and Shield gates in one process, each on the files that are its own."
_FLAGS = ("--strict", "--include-finished", "--strict-design-refs")


def run(argv: list[str]) -> int:
    return check(FILE_GATES, parse_flags("plan-gates check", _ABOUT, _FLAGS, argv))
