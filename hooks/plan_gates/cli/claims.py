"""check-plan-claims"""

from collections.abc import Sequence

from plan_gates.cli.gate_command import gate_main
from plan_gates.engine.registry import CLAIMS

_ABOUT = "Warn of plans that rely on a symbol, a script or a quoted piece of code which the repository lacks."


def main(argv: Sequence[str] | None = None) -> int:
    return gate_main(CLAIMS, _ABOUT, ("--include-finished",), argv)
