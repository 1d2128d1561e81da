"""What came of adding the check to one runner."""

from collections.abc import Sequence
from typing import NamedTuple

from plan_gates.core.config import CONFIG_FILE


class HookSetup(NamedTuple):
    told: Sequence[str] = ()  # lines for the user
    obstacles: Sequence[str] = ()  # Each says what keeps plans from the check, and how to remove it.
    trial_names: Sequence[str] = ()  # A new plan under any of these free names would be checked by the hook.


def hiding(setting: str, hidden: Sequence[str], advice: str) -> list[str]:
    """Return the obstacle, if the setting hides any plan."""
    if not hidden:
        return []
    return [
        f"{setting} hides plans from the hook, such as {hidden[0]}. {advice} "
        f"If they need no check, list them under `plans.exclude` in {CONFIG_FILE}."
    ]
