"""check-plan-safety"""

from collections.abc import Sequence

from plan_gates.cli.boundary import guarded
from plan_gates.cli.flags import FROM_RUNNER, parse_flags
from plan_gates.cli.gate_command import check
from plan_gates.engine.registry import SAFETY

_ABOUT = (
    "Refuse plans that hold a home folder or another reference to one machine. "
    "With no FILE it is an audit: it prints TOON, and a leak fails it only with --check."
)


def main(argv: Sequence[str] | None = None) -> int:
    return guarded(SAFETY.name, _scan, argv)


def _scan(argv: list[str]) -> int:
    flags = parse_flags(SAFETY.name, _ABOUT, ("--root", "--path", "--check", "--checkout", FROM_RUNNER), argv)
    if flags.from_runner:
        return check([SAFETY], flags)
    if not flags.files:
        flags.format = flags.format or "toon"
        flags.audit = not flags.check
    flags.files = [*flags.files, *(flags.path or ())] or ["."]
    return check([SAFETY], flags)
