"""What a plan says of its own progress."""

import re
from collections.abc import Sequence

from plan_gates.documents.markdown import Markdown
from plan_gates.plan.status_facts import status_among_facts
from plan_gates.plan.task import Task, TaskState
from plan_gates.plan.wording import Wording

_WORK_LISTS = ("todos", "todo", "tasks", "steps", "phases", "stories", "items", "milestones")
_NUMBERED_PART = r"\b(?:phase|stage|part|step|task|milestone|wave|slice)s? \w?\d|\d (?:\w+ )?(?:task|step|phase)"
_IS_LEFT = r"\b(?:pending|not started|in progress|underway|remaining)\W*$"


def stated_status(document: Markdown, wording: Wording) -> TaskState | None:
    """Return the status in the front matter, or above the first section. A later one belongs to a task."""
    status = _status_text(document).lower()
    if _is_done(wording, status):
        return TaskState.OPEN if _is_partial(wording, _without_remarks(status)) else TaskState.DONE
    return TaskState.OPEN if wording.phrases["open"].found_in(status[:60]) or _is_partial(wording, status) else None


def says_in_progress(document: Markdown, wording: Wording) -> bool:
    status = _status_text(document).lower()
    is_partial = _is_partial(wording, status) and not wording.phrases["not_begun"].found_in(status)
    return is_partial and stated_status(document, wording) is TaskState.OPEN


def _without_remarks(status: str) -> str:
    """After "Done.", a sentence reopens the plan if it is about a numbered part, or ends as "The API is pending" does.

    "Nothing pending" never does.
    """
    first, *later = re.split(r"\.\s", re.sub(r"\b(?:no|nothing|none|not(?! started| yet))\b[^,;.]*", "", status))
    return " ".join([first, *(each for each in later if re.search(f"{_NUMBERED_PART}|{_IS_LEFT}", each))])


def _is_partial(wording: Wording, status: str) -> bool:
    """ "Completed 2/7 tasks", "60% done" and "Complete (phase 1), phase 2 in progress" are."""
    shares = re.findall(r"(?<![\d/-])(\d{1,4}) ?(?:/|of) ?(\d{1,4})(?![\d/-])", status)
    is_a_share = any(int(done) < int(whole) for done, whole in shares) or re.search(
        r"(?<![\d.])\d\d? ?% (?:done|complete)", status
    )
    return bool(is_a_share or wording.phrases["partial"].found_in(status))


def progress(document: Markdown, tasks: Sequence[Task], wording: Wording) -> list[TaskState]:
    """The state of each piece of work: its box, or its status in the front matter's to-do list."""
    todos = (
        field.value
        for field in document.fields
        if field.key == "status" and field.parent and field.parent.key in _WORK_LISTS
    )
    states = [TaskState.DONE if _is_done(wording, status) else TaskState.OPEN for status in todos]
    for task in tasks:
        label = document.text_of(task.block.heading)[:200].lower() if task.block.heading else ""
        if task.state is TaskState.OPEN or not wording.phrases["checklists"].found_in(label):
            states.append(task.state)
    return states


def _is_done(wording: Wording, status: str) -> bool:
    """ "Done (March)" is; "Not done", "Phase 1 complete" and "Complete once reviewed" are not."""
    opening = re.split(r"[(,;.|#—–:]| - |\d| (?:on|in|by) ", status.lower().strip("\"'*_` ✅✔️☑🟢"))[0].strip(
        "\"'*_` ✅"
    )
    return any(wording.phrases[group].found_in(opening) == opening for group in ("finished", "dropped"))


def _status_text(document: Markdown) -> str:
    span = status_span(document)
    return document.source.text[slice(*span)] if span else ""


def status_span(document: Markdown) -> tuple[int, int] | None:
    """Return where the plan's own status stands: what follows its label."""
    for field in document.fields:
        if field.key == "status" and not field.depth:
            end = field.start + len(document.source.text[field.start : field.end].rstrip())
            return end - len(field.value), end
    return _status_in_text(document) or status_among_facts(document)


def _status_in_text(document: Markdown) -> tuple[int, int] | None:
    """Return what follows `Status:` at the start of a line, or a first section that is headed "Status"."""
    for number, block in enumerate(document.blocks[:30]):
        content = document.source.text[block.start : min(block.end, block.start + 2000)]
        if block.kind == "heading" and (block.level > 1 or number):
            if content.lower() != "status" or number + 1 == len(document.blocks):
                return None
            following = document.blocks[number + 1]
            return following.start, min(following.end, following.start + 200)
        is_prose = block.kind == "text" and block.ticked is None  # "- [ ] Status: add the column" is a task.
        if is_prose and (found := re.search(r"(?im)(?:^|\| )[ >*_]*status[*_]*:(.*)", content)):
            return block.start + found.start(1), block.start + found.end(1)
    return None
