"""A check by `grep` that the plan's own code would fail."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from plan_gates.core.findings import Severity
from plan_gates.core.locations import is_markdown
from plan_gates.gates.contract import Problem, Rule, Unchecked, plan_example
from plan_gates.project.plan import ProjectPlan

if TYPE_CHECKING:
    from plan_gates.plan.extract.greps import Grep

_STEP = "Create `src/cart.py`:\n\n```python\n{}TAX = 20\n```\n\nRun: `grep -c VAT src/cart.py`\nExpected: 0\n"
_MAX_CHECKS = 200
_MAX_LISTED = 5  # line numbers, in a message
_MAX_COMPARISONS = 50_000_000  # the length of each pattern, times that of the code which it is tried on

VERIFY_CONTRADICTED = Rule(
    "verify_contradicted",
    Severity.WARN,
    "A step's `grep` must find nothing, or a stated count, and the plan's own code has more matching lines.",
    "The check cannot pass. Whoever follows the plan either stops there, or bends the code to fit the count.",
    failing=plan_example(_STEP.format("# This was called VAT.\n")),
    passing=plan_example(_STEP.format("")),
)


def verify_contradicted(plan: ProjectPlan) -> Iterator[Problem | Unchecked]:
    if "grep " not in plan.source.text or not any(block.fence for block in plan.document.blocks):
        return
    from plan_gates.plan.extract.destinations import Destinations
    from plan_gates.plan.extract.greps import greps_in

    greps = (grep for grep in greps_in(plan.document) if not is_markdown(grep.path) and not plan.is_done(grep.block))
    destinations, comparisons = Destinations(plan), 0
    for number, grep in enumerate(greps):
        lines = destinations.last_written(grep.path, grep.start)
        comparisons += (len(grep.pattern) + 1) * sum(map(len, lines))
        if number == _MAX_CHECKS or comparisons > _MAX_COMPARISONS:
            yield Unchecked("only its first `grep` checks were compared with its code, as there is too much of both")
            return
        matches = [start for line, start in lines.items() if grep.matcher.search(line)]
        if len(matches) > grep.expected and any(map(plan.is_due_for_checking, (grep.start, *matches))):
            yield _problem(plan, grep, matches)


def _problem(plan: ProjectPlan, grep: "Grep", matches: list[int]) -> Problem:
    numbers = [str(plan.source.position(start)[0]) for start in sorted(matches)]
    noun = "lines" if len(numbers) > 1 else "line"
    where = f"{noun} {', '.join(numbers[:_MAX_LISTED])}"
    if len(numbers) > _MAX_LISTED:
        where += ", …"
    if grep.expected == 0:
        wanted = "no line"
    elif grep.expected == 1:
        wanted = "exactly 1 line"
    else:
        wanted = f"exactly {grep.expected} lines"
    message = (
        f"This check expects {wanted} of {grep.path} to match `{grep.pattern}`, "
        f"but the plan writes {len(matches)} there (see its {where})."
    )
    fix = "Narrow the pattern, correct the count, or change that code. A comment or an import matches too."
    return Problem(VERIFY_CONTRADICTED, plan.source, grep.start, grep.pattern, message, fix, identity=grep.path)
