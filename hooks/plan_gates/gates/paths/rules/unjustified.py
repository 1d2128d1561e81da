"""A mark that does not say what the file is for."""

from collections.abc import Iterator

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Problem, Rule, plan_example
from plan_gates.gates.path_problems import APP, path_problem
from plan_gates.plan.cue import MARK
from plan_gates.plan.intent.marks import is_a_reason, justification
from plan_gates.project.paths import NamedPath
from plan_gates.project.verdict.table import Answer

PATH_UNJUSTIFIED = Rule(
    "path_unjustified",
    Severity.MEDIUM,
    "A path is marked [to-be-created] with no reason.",
    "The mark switches the check off for that path, so it must say what the file is for.",
    failing=plan_example("- `src/cache.py` [to-be-created]\n", APP),
    passing=plan_example("- `src/cache.py` [to-be-created] Holds the lookup cache.\n", APP),
)


def unjustified(path: NamedPath, answer: Answer) -> Iterator[Problem]:
    reasons = {claim: justification(path.plan.source.text, claim) for claim in path.claims if path.plan.has_marks}
    marked = [claim for claim, reason in reasons.items() if reason is not None]
    if marked and not any(is_a_reason(reason) for reason in reasons.values() if reason):
        fix = "After the mark, add a sentence that says what the file is for."
        yield path_problem(PATH_UNJUSTIFIED, path, marked[0], f"is marked {MARK.words} with no reason", fix)
