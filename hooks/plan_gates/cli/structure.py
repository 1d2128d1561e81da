"""check-plan-structure"""

from collections.abc import Sequence

from plan_gates.cli.gate_command import gate_main
from plan_gates.engine.registry import STRUCTURE

_ABOUT = "Refuse OpenSpec, Spec Kit, Kiro and GSD files, and plain task lists, that contradict themselves."


def main(argv: Sequence[str] | None = None) -> int:
    return gate_main(STRUCTURE, _ABOUT, (), argv)
