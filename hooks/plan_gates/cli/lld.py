"""check-plan-lld"""

from collections.abc import Sequence

from plan_gates.cli.gate_command import gate_main
from plan_gates.engine.registry import LLD

_ABOUT = "Check the low-level designs of each Shield feature that the files affect (gates 0h and 0i)."


def main(argv: Sequence[str] | None = None) -> int:
    return gate_main(LLD, _ABOUT, (), argv)
