"""Turns grades into a verdict, in exact arithmetic."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.core.text import counted
from plan_gates.review.personas import personas

VALUES = {"A": 4, "B": 3, "C": 2, "D": 1, "F": 0}
NOT_APPLICABLE = "N/A"
# In grades.json, these open the id of a finding that is no persona's point.
FAILED_REVIEWER, BLOCKING_GATE = "failed reviewer ", "gate "
_SEVERITIES = ("Critical", "Important", "Warning")


def letter(score: Fraction) -> str:
    return next(grade for grade, value in VALUES.items() if score >= value - Fraction(1, 2))


def mean_grade(grades: Iterable[str]) -> str:
    values = [VALUES[grade] for grade in grades if grade != NOT_APPLICABLE]
    return letter(Fraction(sum(values), len(values))) if values else NOT_APPLICABLE


def priority(severity: str, grade: str) -> str | None:
    if grade in ("A", NOT_APPLICABLE):
        return None
    if grade == "B" or severity == "Warning":
        return "P2"
    return "P0" if severity == "Critical" and grade != "C" else "P1"


class Score(NamedTuple):
    composite: Fraction
    p0_count: int
    graders: int  # the reviewers whose grades make the composite
    reviewers: int  # all those who were asked

    @property
    def share(self) -> str | None:
        """Return "2 of 3 reviewers" or the like if the score is partial, and otherwise None."""
        return f"{self.graders} of {self.reviewers} reviewers" if self.graders < self.reviewers else None

    @property
    def number(self) -> str:
        return f"{float(round(self.composite, 2)):.2f}"

    @property
    def grade(self) -> str:
        return letter(self.composite)

    @property
    def label(self) -> str:
        if self.composite < Fraction(3, 2):
            return "Not Ready"
        return "Needs Work" if self.composite < Fraction(5, 2) or self.p0_count else "Ready"

    @property
    def verdict(self) -> str:
        is_blocked = self.p0_count and self.composite >= Fraction(5, 2)
        blocked = f", blocked by {counted(self.p0_count, 'P0')}" if is_blocked else ""
        return f"{self.label} (composite {self.number}{blocked}){self._from_share}"

    @property
    def _from_share(self) -> str:
        return f", from {self.share}" if self.share else ""

    def lines(self) -> list[str]:
        composite = f"{self.number} ({self.grade}){self._from_share}"
        return [f"composite: {composite}", f"p0_count: {self.p0_count}", f"verdict: {self.verdict}"]


class Standing(NamedTuple):
    """This is how a run ended, whether or not anybody graded the plan."""

    score: Score | None
    p0_count: int
    blocking_gates: int
    failed_reviewers: int


def caveat_for(score: Score | None) -> str | None:
    """Return a warning if some reviewer gave no grades, since a short list of changes then proves little."""
    if score and not score.share:
        return None
    who = f"Only {score.share}" if score else "Nobody"
    return f"{who} graded the plan, so it may need changes that are not listed here."


def score_of(grades: object) -> Score:
    """Return the score for the content of a grades.json. Raise UsageError if that is malformed, or grades nothing."""
    score = standing_of(grades).score if isinstance(grades, dict) else None
    if score is None:
        raise UsageError('there are no personas: give {"personas": [{"name": "architect", "grade": "A"}]}.')
    return score


def standing_of(grades: object) -> Standing:
    """Return how a run ended, from the content of its grades.json. Raise UsageError if that is malformed."""
    if not isinstance(grades, dict):
        raise UsageError("the grades must be an object.")
    values: dict[str, int] = {}
    for where, row in _rows(grades, "personas"):
        name = _one_of(row, "name", personas(), where)
        if name in values:
            raise UsageError(f"{where} grades {name} a second time.")
        values[name] = VALUES[_one_of(row, "grade", VALUES, where)]
    findings, choices = _rows(grades, "findings"), (*VALUES, NOT_APPLICABLE)
    priorities = [
        priority(_one_of(row, "severity", _SEVERITIES, where), _one_of(row, "grade", choices, where))
        for where, row in findings
    ]
    ids = [str(row.get("id")) for _, row in findings]
    gates, failed = (sum(each.startswith(prefix) for each in ids) for prefix in (BLOCKING_GATE, FAILED_REVIEWER))
    score, p0_count = None, priorities.count("P0")
    if values:
        weights = {name: personas()[name].weight for name in values}
        composite = sum((weights[name] * value for name, value in values.items()), Fraction()) / sum(weights.values())
        score = Score(composite, p0_count, len(values), len(values) + failed + len(_rows(grades, "abstained")))
    return Standing(score, p0_count, gates, failed)


def _rows(grades: dict[str, Any], key: str) -> list[tuple[str, dict[str, Any]]]:
    rows = grades.get(key) or []
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise UsageError(f"`{key}` must be an array of objects.")
    return [(f"{key}[{number}]", row) for number, row in enumerate(rows)]


def _one_of(row: dict[str, Any], key: str, choices: Iterable[str], where: str) -> str:
    given = row.get(key)
    for choice in choices:
        if isinstance(given, str) and given.strip().lower() == choice.lower():
            return choice
    found = f"is `{str(given)[:40]}`" if key in row else "is absent"
    raise UsageError(f"{where}.{key} {found}, but must be one of {', '.join(choices)}.")
