"""Words the problems of the structure gate."""

from plan_gates.gates.contract import Problem, Rule
from plan_gates.plan.outline import Label

_MAX_LISTED = 5


def problem_at(rule: Rule, label: Label, message: str, fix: str, identity: str = "") -> Problem:
    """A problem whose token is the label's text."""
    return Problem(rule, label.source, label.start, label.text, message, fix, identity=identity)


def listed(names: list[str]) -> str:
    rest = len(names) - _MAX_LISTED
    return ", ".join(f"`{name}`" for name in names[:_MAX_LISTED]) + (f" and {rest} more" if rest > 0 else "")
