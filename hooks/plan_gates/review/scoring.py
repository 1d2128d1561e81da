"""Turns grades into a verdict, in exact arithmetic.

Each reviewer, or persona, gives the plan a letter from A (4) to F (0). The composite is the weighted mean of those.
Each finding has a priority, from P0 (the most urgent) to P2. The grades are read from a grades.json such as:

    {"personas": [{"name": "architect", "grade": "B"}],
     "findings": [{"id": "CA1", "severity": "Critical", "grade": "D"}]}
"""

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
# A finding's priority, by its severity and its grade.
_PRIORITIES = {
    "Critical": {"B": "P2", "C": "P1", "D": "P0", "F": "P0"},
    "Important": {"B": "P2", "C": "P1", "D": "P1", "F": "P1"},
    "Warning": {"B": "P2", "C": "P2", "D": "P2", "F": "P2"},
}
_LOWEST_READY = Fraction("2.5")  # the lowest composite that rounds to a B
_LOWEST_NEEDS_WORK = Fraction("1.5")  # the lowest that rounds to a C
_LONGEST_SHOWN_VALUE = 40  # characters of a wrong value that an error repeats


def letter(score: Fraction) -> str:
    """Return the letter whose value is nearest to the score. A half rounds up, so 2.5 is a B."""
    return next(grade for grade, value in VALUES.items() if score >= value - Fraction(1, 2))


def mean_grade(grades: Iterable[str]) -> str:
    values = [VALUES[grade] for grade in grades if grade != NOT_APPLICABLE]
    return letter(Fraction(sum(values), len(values))) if values else NOT_APPLICABLE


def priority(severity: str, grade: str) -> str | None:
    """Return "P0", "P1" or "P2" for a finding, or None if its grade leaves nothing to do."""
    if grade in ("A", NOT_APPLICABLE):
        return None
    return _PRIORITIES[severity][grade]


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
        if self.composite < _LOWEST_NEEDS_WORK:
            return "Not Ready"
        if self.composite < _LOWEST_READY or self.p0_count > 0:
            return "Needs Work"
        return "Ready"

    @property
    def verdict(self) -> str:
        """Return a verdict such as "Needs Work (composite 3.10, blocked by 1 P0)"."""
        blocked = ""
        if self.composite >= _LOWEST_READY and self.p0_count > 0:
            blocked = f", blocked by {counted(self.p0_count, 'P0')}"
        return f"{self.label} (composite {self.number}{blocked}){self._share_suffix}"

    @property
    def _share_suffix(self) -> str:
        return f", from {self.share}" if self.share else ""

    def lines(self) -> list[str]:
        composite = f"{self.number} ({self.grade}){self._share_suffix}"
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
    if isinstance(grades, dict) and (score := standing_of(grades).score):
        return score
    raise UsageError('there are no personas: give {"personas": [{"name": "architect", "grade": "A"}]}.')


def standing_of(grades: object) -> Standing:
    """Return how a run ended, from the content of its grades.json. Raise UsageError if that is malformed."""
    if not isinstance(grades, dict):
        raise UsageError("the grades must be an object.")
    values = _values_by_persona(grades)
    findings = _entries(grades, "findings")
    p0_count = [_priority_of(finding) for finding in findings].count("P0")
    blocking_gates = _count_ids_starting_with(BLOCKING_GATE, findings)
    failed_reviewers = _count_ids_starting_with(FAILED_REVIEWER, findings)
    score = None
    if values:
        graders = len(values)
        reviewers = graders + failed_reviewers + len(_entries(grades, "abstained"))
        score = Score(_weighted_mean(values), p0_count, graders, reviewers)
    return Standing(score, p0_count, blocking_gates, failed_reviewers)


class _Entry(NamedTuple):
    """An object in one of the arrays of grades.json."""

    where: str  # such as `findings[2]`
    members: dict[str, Any]

    def one_of(self, key: str, choices: Iterable[str]) -> str:
        """Return the choice that the member `key` names, in capitals or not. Raise UsageError if it names none."""
        given = self.members.get(key)
        for choice in choices:
            if isinstance(given, str) and given.strip().lower() == choice.lower():
                return choice
        found = f"is `{str(given)[:_LONGEST_SHOWN_VALUE]}`" if key in self.members else "is absent"
        raise UsageError(f"{self.where}.{key} {found}, but must be one of {', '.join(choices)}.")


def _entries(grades: dict[str, Any], key: str) -> list[_Entry]:
    array = grades.get(key) or []
    if not isinstance(array, list) or not all(isinstance(members, dict) for members in array):
        raise UsageError(f"`{key}` must be an array of objects.")
    return [_Entry(f"{key}[{number}]", members) for number, members in enumerate(array)]


def _values_by_persona(grades: dict[str, Any]) -> dict[str, int]:
    """Return the value of each persona's grade, such as `{"architect": 3}`."""
    values: dict[str, int] = {}
    for entry in _entries(grades, "personas"):
        name = entry.one_of("name", personas())
        if name in values:
            raise UsageError(f"{entry.where} grades {name} a second time.")
        values[name] = VALUES[entry.one_of("grade", VALUES)]
    return values


def _priority_of(finding: _Entry) -> str | None:
    severity = finding.one_of("severity", _PRIORITIES)
    grade = finding.one_of("grade", (*VALUES, NOT_APPLICABLE))
    return priority(severity, grade)


def _count_ids_starting_with(prefix: str, findings: list[_Entry]) -> int:
    return sum(1 for finding in findings if str(finding.members.get("id")).startswith(prefix))


def _weighted_mean(values_by_persona: dict[str, int]) -> Fraction:
    total = Fraction(0)
    total_weight = Fraction(0)
    for name, value in values_by_persona.items():
        weight = personas()[name].weight
        total += weight * value
        total_weight += weight
    return total / total_weight
