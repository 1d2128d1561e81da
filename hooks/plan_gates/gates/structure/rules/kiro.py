"""A Kiro feature."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from plan_gates.core.findings import Severity
from plan_gates.gates.contract import Example, Problem, Rule
from plan_gates.gates.structure.problems import problem_at
from plan_gates.gates.structure.rules.duplicates import requirement_duplicate, task_id_duplicate
from plan_gates.gates.structure.unit import Unit
from plan_gates.plan.conventions import kiro as says
from plan_gates.plan.outline import Outline
from plan_gates.plan.task_ids import dotted_ids

# Below this share, the authors do not mean to cite every criterion.
_CITES_EVERYTHING = 0.75


class _Feature(NamedTuple):
    requirements: list[says.NumberedRequirement]
    citations: list[says.Citation]
    tasks: Outline


def _example(cited: str) -> Example:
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
    criteria = dict(criterion for each in feature.requirements for criterion in each.criteria)
    cited = sorted([*feature.citations, *says.table_citations(feature.tasks)], key=lambda each: each.first)
    # Ranges are compared and never expanded, since one may be 1-999999999. All of 3.x comes before the bound 4.
    reach = list(accumulate(((*each.last[:-1], each.last[-1] + 1) for each in cited), max))

    def is_cited(number: says.Number) -> bool:
        before = bisect_right(cited, number, key=lambda each: each.first)
        return before > 0 and number < reach[before - 1]

    left = [number for number in criteria if not is_cited(number)]
    if len(criteria) - len(left) >= _CITES_EVERYTHING * len(criteria):
        for number in left:
            at = criteria[number]._replace(text=says.dotted(number))
            fix = f"Add {at.text} to the `_Requirements:_` line of the task that meets it, or add such a task."
            yield problem_at(REQUIREMENT_UNCOVERED, at, f"No task cites criterion {at.text}.", fix)


REQUIREMENT_UNKNOWN = Rule(
    "requirement_unknown",
    Severity.WARN,
    "A Kiro task cites a requirement or criterion that requirements.md does not have.",
    "It was dropped or renumbered after the task was written.",
    failing=_example("1.5"),
    passing=_example("1.4"),
)


def unknown(feature: _Feature) -> Iterator[Problem]:
    known = {number for each in feature.requirements for number in (each.number, *dict(each.criteria))}
    # Criteria that are bullets or prose have no numbers to compare.
    unnumbered = {each.number for each in feature.requirements if not each.criteria}
    for citation in feature.citations:
        ends = (citation.first, citation.last)
        if absent := [end for end in ends if end not in known and end[:-1] not in unnumbered]:
            what = "criterion" if len(absent[0]) > 1 else "requirement"
            message = f"requirements.md has no {what} {says.dotted(absent[0])}."
            yield problem_at(
                REQUIREMENT_UNKNOWN, citation.label, message, f"Cite the number that it has now, or add the {what}."
            )


RULES = (REQUIREMENT_UNCOVERED, REQUIREMENT_UNKNOWN)


def check_unit(unit: Unit) -> Iterator[Problem]:
    stated, tasks = (unit.read(unit.file(stem), Outline) for stem in ("requirements", "tasks"))
    requirements = list(says.requirements(stated)) if stated else []
    yield from requirement_duplicate((says.dotted(each.number), each.label) for each in requirements)
    if tasks:
        yield from task_id_duplicate(dotted_ids(tasks))
    if tasks and requirements:
        feature = _Feature(requirements, list(says.citations(tasks)), tasks)
        yield from uncovered(feature)
        yield from unknown(feature)
