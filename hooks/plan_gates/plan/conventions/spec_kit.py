"""Reads what the spec.md, plan.md and tasks.md of a Spec Kit feature say.

spec.md defines requirements, as in `- **FR-001**: The cart keeps its items`. tasks.md lists tasks, as in
`- [ ] T003 [P] [US2] Create src/cart.py (depends on T001)`. There, `[P]` says that the task can run in parallel with
others, and `[US2]` names its user story.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.plan.claim import claims_between
from plan_gates.plan.extract.paths import path_claims
from plan_gates.plan.outline import BULLET, Label, Outline
from plan_gates.plan.task import Task
from plan_gates.plan.task_ids import TaskId

_BOLD = r"(?:\*\*|__)"
_JOINING_MARK = r"[-–—~/,&+]|\.\.+"  # joins two ids into a range or a list
_LEADING_ZEROS = r"(?<!\d)0+(?=\d)"  # matches the zeros of `T007`, but not those of `T100`

# Matches `FR-001`, `NFR-SEC-2a` and `SC-3.1`.
_REQUIREMENT_ID = r"(?:N?FR|SC)-[A-Z]*+-?\d++[A-Za-z]?(?:[-.][A-Za-z\d]++)*+"
# Matches the start of "**FR-001**: The cart…".
_DEFINITION = (
    rf"{_BOLD}(?P<id>{_REQUIREMENT_ID})"
    r"(?=\*\*|__|[:.]|\s++[(\[—–-])"  # the bold ends, or punctuation follows
    r"(?![\s*]*+(?:[-–—/,&+]|\.\.+|to|and|through)[\s*]*+(?:N?FR|SC)-)"  # not "**FR-001** to **FR-004**"
    rf"(?!{_BOLD}(?:['’]s)? ++[a-z])"  # not "**FR-001** is met when", which only cites the id
)
# Matches "Story 2", "US2" and "ストーリー2", and captures the number.
_STORY_IN_HEADING = r"(?i)(?:(?<![a-z])(?:story|US)|ストーリー)[ \t#-]{0,3}(\d{1,9})"
_STORY_LABEL = r"\bUS\d{1,9}(?!\d)"  # matches `US2`

# Matches `T003`, `T003a` and `T003.1`.
_TASK_ID = r"T\d{1,9}+(?:\.\d++)*+[a-z]?+(?![A-Za-z\d])"
_MAX_DIGITS = 9  # of a task's number, as in _TASK_ID
# Matches "T001", "T001-T004" and "T001, T002, and T005".
_TASK_IDS = rf"{_TASK_ID}(?:[ *`]*+(?:{_JOINING_MARK}|and|to|through)(?: and)?[ *`]*+{_TASK_ID})*+"
# Matches the start of "[x] **T001-T004**" and of "Task T001".
_OPENING_IDS = rf"(?:\[.\]|Task|[\s*_~`\[])*+(?P<ids>{_TASK_IDS})"
# Matches "depends on T001, T002" and "Blocked by: T003".
_DEPENDENCY = (
    r"(?i:\b(?:depends?(?: on)?|dependent on|dependenc(?:y|ies)|blocked by|requires))"
    rf"[: *`]++(?P<ids>{_TASK_IDS})"
    r"(?![ *`]*+(?:(?:of|in|from) |\()(?:the )?(?i:spec|feature|[`#]?\d|`))"  # not another's: "T003 of feature 002"
)

# The three things that show an id to be no single task's, with what each matches after `T001`.
_MORE_LETTERS = r"[A-Za-z\d]"  # T001ab
_COMPOUND = r"[-–.][A-Za-z\d]"  # T001-b
_ANOTHER_ID = rf"[ *]*+(?:{_JOINING_MARK})[ *]*+T\d"  # T001, T002
# Matches "**T003** [P] [US2]: Create", which follows a checkbox.
_TASK = (
    r"[\s*_]*+(?P<id>T\d++(?:\.\d++)*+[A-Za-z]?+)"
    rf"(?!{_MORE_LETTERS}|{_COMPOUND}|{_ANOTHER_ID})"
    r"(?P<labels>(?:[\s*_:]*+\[[^\[\]\n]*+\](?!\())*+)"  # any number of [labels], but no [link](target)
    r"[\s*_:.—–-]*+(?P<verb>[A-Za-z]*)"
)

# Matches "[NEEDS CLARIFICATION: which currency?]".
_OPEN_QUESTION = r"\[NEEDS CLARIFICATION[ \t]?:\s*+[^\]\s][^\]\n]*+\]?"
# Matches "**Storage**: NEEDS CLARIFICATION", with the colon inside or outside the bold.
_OPEN_FIELD = r"\*\*[^*\n]++(?:\*\*[ \t]?:|(?<=:)\*\*)[ \t*]*+NEEDS CLARIFICATION"
_CLARIFICATION = rf"(?m)(?P<question>{_OPEN_QUESTION})|^[ \t]*+{BULLET}?(?P<field>{_OPEN_FIELD})"

# What Spec Kit's templates leave to be filled in.
_BLANK = r"(?:FEATURE|FEATURE NAME|DATE|###-feature-name|Brief Title)\]"
_HINT = r"(?:e\.g\.,|Gates determined)[^\]\n]*+\]?"
# Matches "[DATE]", "[e.g., Python 3.11]" and "- [ ] TXXX".
_PLACEHOLDER = rf"(?m)(?P<bracket>\[(?:{_BLANK}|{_HINT}))|^[ \t]*+{BULLET}\[.\][ \t*]*+(?P<id>TXXX)\b"


class FeatureTask(NamedTuple):
    """A checkbox of tasks.md that opens with one task id."""

    id: Label
    task: Task
    is_parallel: bool
    stories: list[Label]  # US2, of the label [US2]
    verb: str  # its first word, in lower case


def _without_leading_zeros(written_id: str) -> str:
    return re.sub(_LEADING_ZEROS, "", written_id)


def definitions(spec: Outline) -> Iterator[tuple[str, Label]]:
    """Yield the id of each requirement and success criterion: first without leading zeros, then as written."""
    for block in spec.document.blocks:
        is_plain_item = block.is_item and block.ticked is None
        if is_plain_item and (found := spec.match(_DEFINITION, block)):
            yield _without_leading_zeros(found["id"]), spec.label(found, "id")


def story_numbers(spec: Outline) -> set[int]:
    """Return the numbers of the user stories that the headings name."""
    numbers = set()
    for heading in spec.document.headings:
        for number in re.findall(_STORY_IN_HEADING, spec.text[heading.start : heading.end]):
            numbers.add(int(number))
    return numbers


def feature_tasks(outline: Outline) -> Iterator[FeatureTask]:
    """Yield each checkbox that opens with one task id."""
    text = outline.source.text
    for task in outline.tasks:
        found = outline.match(_TASK, task.block, task.text_start)
        is_note = text.endswith("[P]", 0, task.text_start)  # the label of "- [P] T003 can…" looks like a checkbox
        if found is None or is_note:
            continue
        stories = re.compile(_STORY_LABEL).finditer(text, *found.span("labels"))
        yield FeatureTask(
            id=outline.label(found, "id"),
            task=task,
            is_parallel="[P]" in found["labels"],
            stories=[outline.label(story) for story in stories],
            verb=found["verb"].lower(),
        )


def task_ids(tasks: list[FeatureTask]) -> Iterator[TaskId]:
    return (TaskId(task.id, _without_leading_zeros(task.id.text)) for task in tasks)


def unknown_dependencies(outline: Outline, tasks: list[FeatureTask]) -> Iterator[Label]:
    """Yield the first mention of each task that is depended on, but defined nowhere.

    A number higher than every task's is let pass, since that part of the list may be yet to be written.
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
    digits_and_part = task_id.removeprefix("T")[:_MAX_DIGITS]
    return int(re.split(r"\D", digits_and_part)[0])


def _is_in_a_range(number: int, ranges: set[tuple[int, int]]) -> bool:
    if (number, number) in ranges:  # the usual case, which needs no search
        return True
    return any(lowest <= number <= highest for lowest, highest in ranges)


def _defined_ranges(outline: Outline) -> Iterator[tuple[int, int]]:
    """Yield the lowest and highest number of the ids that open each checkbox, heading and table row."""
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


def files_named(outline: Outline, tasks: list[FeatureTask]) -> dict[Label, set[str]]:
    """Return the files of each task, by its id. A file has a slash and an extension."""
    claims = path_claims(outline.document)
    files = {}
    for task in tasks:
        paths = (claim.shape.path.removeprefix("./") for claim in claims_between(claims, *task.task.span))
        files[task.id] = {path for path in paths if "/" in path and "." in posixpath.basename(path)}
    return files


def open_clarifications(outline: Outline) -> list[Label]:
    """Return the first open question of each line that has one, from the last line to the first."""
    first_by_line: dict[int, Label] = {}
    for found in re.finditer(_CLARIFICATION, outline.prose_without("code")):
        label = outline.label(found, "question" if found["question"] else "field")
        first_by_line.setdefault(label.line, label)
    return list(reversed(first_by_line.values()))


def first_placeholder(outline: Outline) -> Label | None:
    """Return the first of the template's placeholders that is still to be filled in."""
    found = re.search(_PLACEHOLDER, outline.prose_without("code", "link"))
    if found is None:
        return None
    return outline.label(found, "bracket" if found["bracket"] else "id")
