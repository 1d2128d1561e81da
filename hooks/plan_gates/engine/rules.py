"""The findings that the engine itself gives, in every gate, and the one that a model gives."""

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Finding, Severity
from plan_gates.gates.contract import Rule, plan_example

UNREADABLE = Rule(
    "unreadable",
    Severity.CRITICAL,
    "The file could not be read, so it was not checked.",
    "A file that is absent, not UTF-8, over 10 MiB or nested over 100 deep never passes. "
    "No comment, baseline or severity hides this; `plans.exclude` leaves a file out.",
    failing=plan_example("# Plan\n", None, "printf '\\351' >> docs/plans/example.md"),
    passing=plan_example("# Plan\n"),
)


def unreadable_finding(error: Unreadable) -> Finding:
    place = error.file, error.line, error.column
    return Finding(*place, UNREADABLE.kind, error.file, UNREADABLE.severity, f"Not checked: {error.cause}.", error.fix)


IGNORE_INVALID = Rule(
    "ignore_invalid",
    Severity.WARN,
    "An ignore comment names a kind that does not exist.",
    "It silences nothing, though its author believes that it does.",
    failing=plan_example("<!-- plan-gates: ignore env-hom -- the installer expands it -->\n"),
    passing=plan_example("<!-- plan-gates: ignore env-home -- the installer expands it -->\n"),
)
ENGINE_RULES = (UNREADABLE, IGNORE_INVALID)

# No gate gives this one, but settings, comments and reports must know it.
FACT_CHECK = "plan-gates fact-check"
_CART = {"src/cart.py": "def total(cart): ...\n"}
FACT_CONTRADICTED = Rule(
    "fact_contradicted",
    Severity.WARN,
    "A model found a line of code, or of the plan, that contradicts a step.",
    "The quote is verified, but the reasoning is the model's, and may be wrong.",
    failing=plan_example("Call the existing `total(cart, tax)`.\n", _CART),
    passing=plan_example("Call the existing `total(cart)`.\n", _CART),
)
