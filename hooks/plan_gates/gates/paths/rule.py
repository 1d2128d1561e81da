"""What a rule of the path gate is: a function from one path to its problems."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from plan_gates.core.findings import Alias, Edit, Finding, Rule, Severity
from plan_gates.facts.facts import Facts
from plan_gates.gates.paths.lookup import CheckedPath
from plan_gates.plan.claim import Claim

APP = {"src/app.py": "def main(): ...\n"}  # for the rules' examples
_MAX_ALIASES = 20


class Problem(NamedTuple):
    claim: Claim
    complaint: str  # the rest of a sentence that starts with the path
    fix: str
    edits: tuple[Edit, ...] = ()
    suggestion: tuple[Edit, ...] = ()  # edits that are likely, and not sure
    severity: Severity | None = None  # if not the rule's own
    message: str | None = None  # in place of the path and the complaint
    identity: str = ""  # tells it from other problems of the same path, in a baseline
    is_about_absence: bool = False


Find = Callable[[CheckedPath, Facts], Iterator[Problem]]


class PathRule(NamedTuple):
    rule: Rule
    find: Find

    def findings(self, path: CheckedPath, facts: Facts) -> list[Finding]:
        return [self.finding(path, problem) for problem in self.find(path, facts)]

    def finding(self, path: CheckedPath, problem: Problem) -> Finding:
        claim, shape = problem.claim, problem.claim.shape
        subject = f"`{shape.path if '{' in shape.written else shape.written}`"
        subject += f" in {claim.base}/" if claim.base else ""
        message = problem.message or f"{subject} {problem.complaint}."
        identity = _identity(claim) + problem.identity
        finding = path.plan.source.finding(
            self.rule, claim.start, shape.written, message, problem.fix, problem.edits, identity
        )
        aliases = tuple(_aliases(path, self.rule.kind)) if problem.is_about_absence else ()
        return finding._replace(
            severity=problem.severity or finding.severity, suggestion=problem.suggestion, aliases=aliases
        )


def _identity(claim: Claim) -> str:
    """Users' baselines hash this, so its form is frozen."""
    return f"{claim.base or ''}/{claim.shape.path}"


def _aliases(path: CheckedPath, kind: str) -> Iterator[Alias]:
    """Which mention is reported, and how strongly, follows the wording. Comments and baselines must outlast that."""
    for claim in path.claims[:_MAX_ALIASES]:
        line = path.plan.source.position(claim.start)[0]
        yield from (
            Alias(each, line, claim.shape.written, _identity(claim)) for each in dict.fromkeys((kind, "path_missing"))
        )


def rule(declaration: Rule) -> Callable[[Find], PathRule]:
    return lambda find: PathRule(declaration, find)
