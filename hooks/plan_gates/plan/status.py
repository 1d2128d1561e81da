"""What a plan says of its own progress."""

import re
from collections.abc import Sequence

from plan_gates.documents.markdown import Markdown
from plan_gates.plan.status_facts import status_among_facts
from plan_gates.plan.task import Task, TaskState
from plan_gates.plan.wording import Wording

_WORK_LISTS = ("todos", "todo", "tasks", "steps", "phases", "stories", "items", "milestones")
# Matches "phase 2", "steps t3" and "3 more tasks".
_NUMBERED_PART = r"\b(?:phase|stage|part|step|task|milestone|wave|slice)s? \w?\d|\d (?:\w+ )?(?:task|step|phase)"
# Matches the end of "the API is pending".
_IS_LEFT = r"\b(?:pending|not started|in progress|underway|remaining)\W*$"
# Matches "nothing pending" and "not pending work", to the end of the clause. It does not match "not started".
_DENIAL = r"\b(?:no|nothing|none|not(?! started| yet))\b[^,;.]*"
# Matches "2/7" and "2 of 7", but not a date such as 2/7/2026.
_SHARE = r"(?<![\d/-])(\d{1,4}) ?(?:/|of) ?(\d{1,4})(?![\d/-])"
# Matches "60% done", but not "100% done".
_PERCENT_DONE = r"(?<![\d.])\d\d? ?% (?:done|complete)"
_DECORATION = "\"'*_` ✅✔️☑🟢"
# Matches what ends the first words in "Done (March)", "Done - see below", "Done 2026-03-01" and "Shipped in May".
_END_OF_OPENING = r"[(,;.|#—–:]| - |\d| (?:on|in|by) "
_START_OF_REASON = r" (?:for|as|after|because|since|due to|with|per) "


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
    """Return the status's first sentence, with those later ones that may tell of work left.

    Such a sentence is about a numbered part, or ends as "The API is pending" does. A denial, such as "nothing pending",
    is taken out.
    """
    without_denials = re.sub(_DENIAL, "", status)
    first, *later = re.split(r"\.\s", without_denials)
    about_work_left = [sentence for sentence in later if re.search(f"{_NUMBERED_PART}|{_IS_LEFT}", sentence)]
    return " ".join([first, *about_work_left])


def _is_partial(wording: Wording, status: str) -> bool:
    """Return whether the status says that only a part is done, as "Completed 2/7" and "phase 2 in progress" do."""
    if any(int(done) < int(whole) for done, whole in re.findall(_SHARE, status)):
        return True
    return bool(re.search(_PERCENT_DONE, status) or wording.phrases["partial"].found_in(status))


def progress(document: Markdown, tasks: Sequence[Task], wording: Wording) -> list[TaskState]:
    """The state of each piece of work: its box, or its status in the front matter's to-do list.

    A ticked box under a heading such as "Prerequisites" is left out: it is ticked before any work is done.
    """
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
    """Return whether the status opens by saying that the work is done, or was dropped.

    A word for done must stand alone, as in "Done (March)", since "Complete once reviewed" is not done. A word for
    dropped may go on with a reason, as in "Superseded for the new importer".
    """
    text = status.lower().strip(_DECORATION)
    opening = re.split(_END_OF_OPENING, text)[0].strip(_DECORATION)
    if wording.phrases["finished"].found_in(opening) == opening:
        return True
    before_reason = re.split(_START_OF_REASON, opening)[0].strip(_DECORATION)
    return wording.phrases["dropped"].found_in(before_reason) == before_reason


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
