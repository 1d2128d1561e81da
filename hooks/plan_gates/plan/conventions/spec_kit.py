"""What the spec.md, plan.md and tasks.md of a Spec Kit feature say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plan_gates.plan.claim import claims_between
from plan_gates.plan.extract.paths import path_claims
from plan_gates.plan.outline import BULLET, Label, Outline
from plan_gates.plan.task import Task
from plan_gates.plan.task_ids import TaskId

# Neither id may be the start of a range or of a list of ids.
_DEFINITION = (
    r"(?:\*\*|__)((?:N?FR|SC)-[A-Z]*+-?\d++[A-Za-z]?(?:[-.][A-Za-z\d]++)*+)"
    r"(?=\*\*|__|[:.]|\s++[(\[—–-])(?![\s*]*+(?:[-–—/,&+]|\.\.+|to|and|through)[\s*]*+(?:N?FR|SC)-)"
    r"(?!(?:\*\*|__)(?:['’]s)? ++[a-z])"  # "**FR-001** is met when" only cites it
)
_ID = r"T\d{1,9}+(?:\.\d++)*+[a-z]?+(?![A-Za-z\d])"
_IDS = rf"{_ID}(?:[ *`]*+(?:[-–—~/,&+]|\.\.+|and|to|through)(?: and)?[ *`]*+{_ID})*+"
# What follows the ids may show that they are another feature's.
_DEPENDENCY = (
    rf"(?i:\b(?:depends?(?: on)?|dependent on|dependenc(?:y|ies)|blocked by|requires))[: *`]++(?P<ids>{_IDS})"
    r"(?![ *`]*+(?:(?:of|in|from) |\()(?:the )?(?i:spec|feature|[`#]?\d|`))"
)
_TASK = (
    r"[\s*_]*+(T\d++(?:\.\d++)*+[A-Za-z]?+)(?![A-Za-z\d]|[-–.][A-Za-z\d]|[ *]*+(?:[-–—~/,&+]|\.\.+)[ *]*+T\d)"
    r"(?P<labels>(?:[\s*_:]*+\[[^\[\]\n]*+\](?!\())*+)[\s*_:.—–-]*+(?P<verb>[A-Za-z]*)"
)
_STORY_HEADING = r"(?i)(?:(?<![a-z])(?:story|US)|ストーリー)[ \t#-]{0,3}(\d{1,9})"
_CLARIFICATION = (
    r"(?m)(?P<marker>\[NEEDS CLARIFICATION[ \t]?:\s*+[^\]\s][^\]\n]*+\]?)"
    rf"|^[ \t]*+{BULLET}?(?P<field>\*\*[^*\n]++(?:\*\*[ \t]?:|(?<=:)\*\*)[ \t*]*+NEEDS CLARIFICATION)"
)
_PLACEHOLDER = (
    r"(?m)(?P<bracket>\[(?:(?:FEATURE|FEATURE NAME|DATE|###-feature-name|Brief Title)\]"
    r"|(?:e\.g\.,|Gates determined)[^\]\n]*+\]?))"
    rf"|^[ \t]*+{BULLET}\[.\][ \t*]*+(?P<id>TXXX)\b"
)


class FeatureTask(NamedTuple):
    id: Label
    task: Task
    is_parallel: bool
    stories: list[Label]  # US2, of the label [US2]
    verb: str  # its first word, in lower case


def _key(written: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", written)


def definitions(spec: Outline) -> Iterator[tuple[str, Label]]:
    """Each requirement and success criterion, with a key in which leading zeros do not matter."""
    for block in spec.document.blocks:
        if block.is_item and block.ticked is None and (found := spec.match(_DEFINITION, block)):
            yield _key(found[1]), spec.label(found, 1)


def story_numbers(spec: Outline) -> set[int]:
    titles = (spec.text[heading.start : heading.end] for heading in spec.document.headings)
    return {int(number) for title in titles for number in re.findall(_STORY_HEADING, title)}


def feature_tasks(outline: Outline) -> Iterator[FeatureTask]:
    text = outline.source.text
    for task in outline.tasks:
        found = outline.match(_TASK, task.block, task.text_start)
        # A note that opens with the label [P] has the shape of a checkbox.
        if found and not text.endswith("[P]", 0, task.text_start):
            stories = re.compile(r"\bUS\d{1,9}(?!\d)").finditer(text, *found.span("labels"))
            labels = list(map(outline.label, stories))
            yield FeatureTask(outline.label(found, 1), task, "[P]" in found["labels"], labels, found["verb"].lower())


def task_ids(tasks: list[FeatureTask]) -> Iterator[TaskId]:
    return (TaskId(each.id, _key(each.id.text)) for each in tasks)


def unknown_dependencies(outline: Outline, tasks: list[FeatureTask]) -> Iterator[Label]:
    """Yield each id that is depended on and absent, once. One past the last task may be in a part yet to be written."""
    named = [
        outline.label(each)
        for found in re.finditer(_DEPENDENCY, outline.prose)
        for each in re.compile(_ID).finditer(outline.prose, *found.span("ids"))
    ]
    if not named:
        return
    last = max((_number(each.id.text) for each in tasks), default=0)
    spans, seen = set(_defined_spans(outline)), set()
    for label in named:
        number = _number(label.text)
        if number < last and number not in seen:
            seen.add(number)
            if (number, number) not in spans and not any(low <= number <= high for low, high in spans):
                yield label


def _number(task_id: str) -> int:
    """T003a and T003.1 are parts of task 3."""
    return int(re.split(r"\D", task_id[1:10])[0])


def _defined_spans(outline: Outline) -> Iterator[tuple[int, int]]:
    """Yield the lowest and highest id that opens each checkbox, heading and table row. Any of these may be a task."""
    starts = {task.block: task.text_start for task in outline.tasks}
    for block in outline.document.blocks:
        if block in starts or block.kind == "heading" or (block.row and block.row[0] is block):
            opening = outline.match(rf"(?:\[.\]|Task|[\s*_~`\[])*+({_IDS})", block, starts.get(block))
            if numbers := list(map(_number, re.findall(_ID, opening[1]))) if opening else []:
                yield min(numbers), max(numbers)


def files_named(outline: Outline, tasks: list[FeatureTask]) -> dict[Label, set[str]]:
    """Return the files of each task, by its id. A file has a slash and an extension."""
    claims = path_claims(outline.document)
    files = {}
    for each in tasks:
        paths = (claim.shape.path.removeprefix("./") for claim in claims_between(claims, *each.task.span))
        files[each.id] = {path for path in paths if "/" in path and "." in path.rpartition("/")[2]}
    return files


def open_clarifications(outline: Outline) -> list[Label]:
    """Return the first open question of each line that has one."""
    found = re.finditer(_CLARIFICATION, outline.prose_without("code"))
    labels = [outline.label(each, each.lastgroup or 0) for each in found]
    return list({label.line: label for label in reversed(labels)}.values())


def first_placeholder(outline: Outline) -> Label | None:
    found = re.search(_PLACEHOLDER, outline.prose_without("code", "link"))
    return outline.label(found, found.lastgroup or 0) if found else None
