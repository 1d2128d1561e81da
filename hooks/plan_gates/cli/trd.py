"""check-plan-trd"""

from collections.abc import Sequence

from plan_gates.cli.gate_command import gate_main
from plan_gates.engine.registry import TRD

_ABOUT = "Check the trd.md of each Shield feature that the files affect (gates 0b to 0e)."


def main(argv: Sequence[str] | None = None) -> int:
    return gate_main(TRD, _ABOUT, ("--sidecar", "--prd"), argv)
