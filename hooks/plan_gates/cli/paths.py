"""check-plan-paths"""

from collections.abc import Sequence

from plan_gates.cli.gate_command import gate_main
from plan_gates.engine.registry import PATHS

_ABOUT = "Refuse plans that rely on a file which the commit does not hold, or which is deprecated."


def main(argv: Sequence[str] | None = None) -> int:
    return gate_main(PATHS, _ABOUT, ("--strict", "--include-finished"), argv)
