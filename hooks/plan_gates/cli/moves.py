"""check-plan-moves"""

from collections.abc import Sequence

from plan_gates.cli.gate_command import gate_main
from plan_gates.engine.registry import MOVES

_ABOUT = "Refuse a commit that deletes or renames a file on which an open plan still relies."


def main(argv: Sequence[str] | None = None) -> int:
    return gate_main(MOVES, _ABOUT, ("--include-finished",), argv)
