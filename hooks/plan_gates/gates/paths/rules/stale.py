"""A file that lacks the line, symbol or heading that the plan cites."""

import re
from collections.abc import Iterator

from plan_gates.core.findings import Rule, Severity, plan_example
from plan_gates.facts.facts import Facts
from plan_gates.gates.paths.lookup import CheckedPath
from plan_gates.gates.paths.rule import APP, Problem, rule
from plan_gates.plan.claim import Claim
from plan_gates.plan.cue import NEW

PATH_STALE_LOCATION = Rule(
    "path_stale_location",
    Severity.WARN,
    "The file lacks the line, symbol or heading that the plan cites.",
    "The file has changed since the plan was written, so the step may no longer fit.",
    failing=plan_example("Change `src/app.py::start`.\n", APP),
    passing=plan_example("Change `src/app.py::main`.\n", APP),
)


@rule(PATH_STALE_LOCATION)
def stale(path: CheckedPath, facts: Facts) -> Iterator[Problem]:
    if path.answer.found is None:
        return
    cited = {claim.shape.suffix: claim for claim in reversed(path.claims) if claim.shape.suffix}
    for suffix, claim in cited.items():
        lacking = facts.citations.what_is_lacking(path.answer.found, suffix)
        if lacking and not (suffix.startswith("::") and _adds_symbol(path, claim)):
            yield Problem(claim, lacking, "Open the file, and cite the place as it is now.", identity=suffix)


def _adds_symbol(path: CheckedPath, claim: Claim) -> bool:
    """A test that is run by name is usually one that an earlier step writes."""
    name = re.split(r"::|\[", claim.shape.suffix)[-1 if "[" not in claim.shape.suffix else -2]
    return name in path.plan.defined_names or path.plan.cue_of(claim).action in NEW
