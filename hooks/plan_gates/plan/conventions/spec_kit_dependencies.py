"""Finds the tasks that a Spec Kit tasks.md depends on, but does not define.

`- [ ] T003 Create src/cart.py (depends on T001)` defines T003 and depends on T001. A heading or a table's row that
opens with an id defines that task too.
"""

import re
from collections.abc import Iterator

from plan_gates.plan.conventions.spec_kit import JOINING_MARK, FeatureTask
from plan_gates.plan.outline import Label, Outline

# Matches `T003`, `T003a` and `T003.1`.
_TASK_ID = r"T\d{1,9}+(?:\.\d++)*+[a-z]?+(?![A-Za-z\d])"
_MAX_DIGITS = 9  # of a task's number, as in _TASK_ID
# Matches "T001", "T001-T004" and "T001, T002, and T005".
_TASK_IDS = rf"{_TASK_ID}(?:[ *`]*+(?:{JOINING_MARK}|and|to|through)(?: and)?[ *`]*+{_TASK_ID})*+"
# Matches the start of "[x] **T001-T004**" and of "Task T001".
_OPENING_IDS = rf"(?:\[.\]|Task|[\s*_~`\[])*+(?P<ids>{_TASK_IDS})"
# These words after an id show that it is another feature's task.
_OF = r"[ *`]*+(?:(?:of|in|from) |\()(?:the )?"  # matches " of ", " in the " and " ("
_FEATURE = r"(?i:spec|feature|[`#]?\d|`)"  # matches the start of "spec 2", "feature 2", "#002" and "`cart`"
_OF_ANOTHER_FEATURE = _OF + _FEATURE
# Matches "depends on T001, T002" and "Blocked by: T003".
_DEPENDENCY = (
    r"(?i:\b(?:depends?(?: on)?|dependent on|dependenc(?:y|ies)|blocked by|requires))"
    rf"[: *`]++(?P<ids>{_TASK_IDS})(?!{_OF_ANOTHER_FEATURE})"
)


def unknown_dependencies(outline: Outline, tasks: list[FeatureTask]) -> Iterator[Label]:
    """Yield the first mention of each task that is depended on, but defined nowhere.

    Only numbers below the highest task's are checked, since the rest of the list may be yet to be written.
    """
    dependencies = list(_dependencies(outline))
    if not dependencies:
        return
    highest = max((_number(task.id.text) for task in tasks), default=0)
    defined = set(_defined_ranges(outline))
    seen = set()
    for label in dependencies:
        number = _number(label.text)
        if number >= highest or number in seen:
            continue
        seen.add(number)
        if not _is_in_a_range(number, defined):
            yield label


def _dependencies(outline: Outline) -> Iterator[Label]:
    """Yield each id that follows words such as "depends on"."""
    for dependency in re.finditer(_DEPENDENCY, outline.prose):
        for task_id in re.compile(_TASK_ID).finditer(outline.prose, *dependency.span("ids")):
            yield outline.label(task_id)


def _number(task_id: str) -> int:
    """Return the task's number: 3 for T003, and for its parts T003a and T003.1."""
    digits_and_part = task_id.removeprefix("T")[:_MAX_DIGITS]  # An id that `_TASK_ID` did not match may be longer.
    return int(re.split(r"\D", digits_and_part)[0])


def _is_in_a_range(number: int, ranges: set[tuple[int, int]]) -> bool:
    if (number, number) in ranges:  # the usual case, which needs no search
        return True
    return any(lowest <= number <= highest for lowest, highest in ranges)


def _defined_ranges(outline: Outline) -> Iterator[tuple[int, int]]:
    """Yield the lowest and highest number of the ids that open each checkbox, heading and table row.

    Several ids count as one range, whatever joins them: "T001, T005" defines T003 too, as "T001-T005" does.
    """
    checkbox_text_starts = {task.block: task.text_start for task in outline.tasks}
    for block in outline.document.blocks:
        is_first_cell = block.row and block.row[0] is block
        may_be_task = block in checkbox_text_starts or block.kind == "heading" or is_first_cell
        if not may_be_task:
            continue
        opening = outline.match(_OPENING_IDS, block, checkbox_text_starts.get(block))
        if opening:
            numbers = [_number(task_id) for task_id in re.findall(_TASK_ID, opening["ids"])]
            yield min(numbers), max(numbers)
