"""Checks a Kiro feature: its requirements.md against its tasks.md.

Each requirement has numbered criteria. A task cites those that it meets, as in `_Requirements: 1.2, 2.1-2.3, 4_`.
A number is a tuple here: (1, 2) is a criterion, and (4,) is a whole requirement.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Example, Problem, Rule
from plan_gates.gates.structure.problems import problem_at
from plan_gates.gates.structure.rules.duplicates import requirement_duplicate, task_id_duplicate
from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.conventions import kiro
from plan_gates.plan.outline import Label, Outline
from plan_gates.plan.task_ids import dotted_ids

# Below this share, the authors do not mean to cite every criterion.
_MIN_CITED_SHARE = 0.75


class _Feature(NamedTuple):
    requirements: list[kiro.NumberedRequirement]
    citations: list[kiro.Citation]
    tasks: Outline


def _example(cited: str) -> Example:
    """Return a feature with the criteria 1.1 to 1.4, and one task that has this citation."""
    criteria = "1. A cart is saved\n2. It is restored\n3. It expires\n4. Its owner is told\n"
    return Example(
        {
            ".kiro/specs/cart/tasks.md": f"- [ ] 1. Keep carts\n  - _Requirements: {cited}_\n",
            ".kiro/specs/cart/requirements.md": f"### Requirement 1\n{criteria}",
        }
    )


REQUIREMENT_UNCOVERED = Rule(
    "requirement_uncovered",
    Severity.WARN,
    "No Kiro task cites this criterion, though three in four or more are cited.",
    "Either no task builds it, or the task that does has not said so.",
    failing=_example("1.1-1.3"),
    passing=_example("1.1-1.4"),
)


def uncovered(feature: _Feature) -> Iterator[Problem]:
    criteria: dict[kiro.Number, Label] = {}
    for requirement in feature.requirements:
        criteria.update(requirement.criteria)
    # A table such as a coverage matrix counts too. It may hold other numbers, so those are never called unknown.
    cited = _CitedRanges([*feature.citations, *kiro.table_citations(feature.tasks)])
    uncited = [number for number in criteria if not cited.covers(number)]
    cited_count = len(criteria) - len(uncited)
    if cited_count < _MIN_CITED_SHARE * len(criteria):
        return
    for number in uncited:
        label = criteria[number]._replace(text=kiro.dotted(number))
        fix = f"Add {label.text} to the `_Requirements:_` line of the task that meets it, or add such a task."
        yield problem_at(REQUIREMENT_UNCOVERED, label, f"No task cites criterion {label.text}.", fix)


class _CitedRanges:
    """The numbers that tasks cite. Ranges are compared and never expanded, since one may be 1-999999999."""

    def __init__(self, citations: list[kiro.Citation]) -> None:
        in_order = sorted(citations, key=lambda citation: citation.first)
        self._starts = [citation.first for citation in in_order]
        ends = [_number_after(citation.last) for citation in in_order]
        # For each range, the furthest that it or any earlier one reaches.
        self._furthest_ends = list(accumulate(ends, max))

    def covers(self, number: kiro.Number) -> bool:
        """Whether a range starts at or before the number, and ends after it."""
        ranges_started = bisect_right(self._starts, number)
        return ranges_started > 0 and number < self._furthest_ends[ranges_started - 1]


def _number_after(number: kiro.Number) -> kiro.Number:
    """Return 2.4 for 2.3, and 4 for 3. Every criterion 3.x sorts before 4, so a citation of 3 covers them all."""
    return (*number[:-1], number[-1] + 1)


REQUIREMENT_UNKNOWN = Rule(
    "requirement_unknown",
    Severity.WARN,
    "A Kiro task cites a requirement or criterion that requirements.md does not have.",
    "It was dropped or renumbered after the task was written.",
    failing=_example("1.5"),
    passing=_example("1.4"),
)


def unknown(feature: _Feature) -> Iterator[Problem]:
    known: set[kiro.Number] = set()
    for requirement in feature.requirements:
        known.add(requirement.number)
        known.update(number for number, _label in requirement.criteria)
    # Criteria that are bullets or prose have no numbers to compare.
    unnumbered = {each.number for each in feature.requirements if not each.criteria}
    for citation in feature.citations:
        for number in (citation.first, citation.last):
            parent = number[:-1]
            if number in known or parent in unnumbered:
                continue
            what = "criterion" if parent else "requirement"
            message = f"requirements.md has no {what} {kiro.dotted(number)}."
            fix = f"Cite the number that it has now, or add the {what}."
            yield problem_at(REQUIREMENT_UNKNOWN, citation.label, message, fix)
            break


RULES = (REQUIREMENT_UNCOVERED, REQUIREMENT_UNKNOWN)


def check_unit(unit: Unit) -> Iterator[Problem]:
    stated, tasks = (unit.read(unit.file(stem), Outline) for stem in ("requirements", "tasks"))
    requirements = list(kiro.requirements(stated)) if stated else []
    yield from requirement_duplicate((kiro.dotted(each.number), each.label) for each in requirements)
    if tasks:
        yield from task_id_duplicate(dotted_ids(tasks))
    if tasks and requirements:
        feature = _Feature(requirements, list(kiro.citations(tasks)), tasks)
        yield from uncovered(feature)
        yield from unknown(feature)
