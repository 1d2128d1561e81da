"""A file that lacks the line, symbol or heading that the plan cites."""

import re
from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Problem, Rule, plan_example
from plan_gates.gates.path_problems import APP, path_problem
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import NEW
from plan_gates.project.paths import NamedPath
from plan_gates.project.verdict.table import Answer

PATH_STALE_LOCATION = Rule(
    "path_stale_location",
    Severity.WARN,
    "The file lacks the line, symbol or heading that the plan cites.",
    "The file has changed since the plan was written, so the step may no longer fit.",
    failing=plan_example("Change `src/app.py::start`.\n", APP),
    passing=plan_example("Change `src/app.py::main`.\n", APP),
)


def stale(path: NamedPath, answer: Answer) -> Iterator[Problem]:
    if answer.found is None:
        return
    cited = {claim.shape.suffix: claim for claim in reversed(path.claims) if claim.shape.suffix}
    for suffix, claim in cited.items():
        lacking = path.plan.facts.citations.what_is_lacking(answer.found, suffix)
        if lacking and not (suffix.startswith("::") and _adds_symbol(path, claim)):
            problem = path_problem(
                PATH_STALE_LOCATION, path, claim, lacking, "Open the file, and cite the place as it is now."
            )
            yield problem._replace(identity=problem.identity + suffix)


def _adds_symbol(path: NamedPath, claim: PathClaim) -> bool:
    """A test that is run by name is usually one that an earlier step writes."""
    name = re.split(r"::|\[", claim.shape.suffix)[-1 if "[" not in claim.shape.suffix else -2]
    return name in path.plan.defined_names or path.plan.cue_of(claim).action in NEW
