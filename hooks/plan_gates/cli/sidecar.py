"""check-plan-json"""

from collections.abc import Sequence

from plan_gates.cli.gate_command import gate_main
from plan_gates.engine.registry import SIDECAR

_ABOUT = "Check the plan.json of each Shield feature that the files affect (gates 0a, 0f and 0g)."


def main(argv: Sequence[str] | None = None) -> int:
    return gate_main(SIDECAR, _ABOUT, ("--strict-design-refs",), argv)
