"""Reads what the spec.md and tasks.md of a Spec Kit feature say.

spec.md defines requirements, as in `- **FR-001**: The cart keeps its items`. tasks.md lists tasks, as in
`- [ ] T003 [P] [US2] Create src/cart.py`. There, `[P]` says that the task can run in parallel with
others, and `[US2]` names its user story.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.plan.claim import claims_between
from plan_gates.plan.extract.paths import path_claims
from plan_gates.plan.outline import Label, Outline
from plan_gates.plan.task import Task
from plan_gates.plan.task_ids import TaskId

_BOLD = r"(?:\*\*|__)"
JOINING_MARK = r"[-–—~/,&+]|\.\.+"  # joins two ids into a range or a list
_LEADING_ZEROS = r"(?<!\d)0+(?=\d)"  # matches the zeros of `T007`, but not those of `T100`

# Matches `FR-001`, `NFR-SEC-2a` and `SC-3.1`.
_REQUIREMENT_ID = r"(?:N?FR|SC)-[A-Z]*+-?\d++[A-Za-z]?(?:[-.][A-Za-z\d]++)*+"
# In a definition, this must follow the id:
_END_OF_ID = r"\*\*|__|[:.]|\s++[(\[—–-]"  # "**", ":" or " (core)"
# Neither of these may follow the id:
_SECOND_REQUIREMENT = r"[\s*]*+(?:[-–—/,&+]|\.\.+|to|and|through)[\s*]*+(?:N?FR|SC)-"  # "** to **FR-"
_SENTENCE_GOES_ON = rf"{_BOLD}(?:['’]s)? ++[a-z]"  # "** is met when", which only cites the id
# Matches the start of "**FR-001**: The cart…".
_DEFINITION = rf"{_BOLD}(?P<id>{_REQUIREMENT_ID})(?={_END_OF_ID})(?!{_SECOND_REQUIREMENT})(?!{_SENTENCE_GOES_ON})"
# Matches "Story 2", "US2" and "ストーリー2", and captures the number.
_STORY_IN_HEADING = r"(?i)(?:(?<![a-z])(?:story|US)|ストーリー)[ \t#-]{0,3}(\d{1,9})"
_STORY_LABEL = r"\bUS\d{1,9}(?!\d)"  # matches `US2`

# The three things that show an id to be no single task's, with what each matches after `T001`.
_MORE_LETTERS = r"[A-Za-z\d]"  # T001ab
_COMPOUND = r"[-–.][A-Za-z\d]"  # T001-b
_ANOTHER_ID = rf"[ *]*+(?:{JOINING_MARK})[ *]*+T\d"  # T001, T002
# Matches "**T003** [P] [US2]: Create", which follows a checkbox.
_TASK = (
    r"[\s*_]*+(?P<id>T\d++(?:\.\d++)*+[A-Za-z]?+)"
    rf"(?!{_MORE_LETTERS}|{_COMPOUND}|{_ANOTHER_ID})"
    r"(?P<labels>(?:[\s*_:]*+\[[^\[\]\n]*+\](?!\())*+)"  # any number of [labels], but no [link](target)
    r"[\s*_:.—–-]*+(?P<verb>[A-Za-z]*)"
)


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
        box_is_the_parallel_mark = text.endswith("[P]", 0, task.text_start)  # "- [P] T003 can…" is a note, not a task
        if found is None or box_is_the_parallel_mark:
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


def files_named(outline: Outline, tasks: list[FeatureTask]) -> dict[Label, set[str]]:
    """Return the files of each task, by its id. A file has a slash and an extension."""
    claims = path_claims(outline.document)
    files = {}
    for task in tasks:
        paths = (claim.shape.path.removeprefix("./") for claim in claims_between(claims, *task.task.span))
        files[task.id] = {path for path in paths if "/" in path and "." in posixpath.basename(path)}
    return files
