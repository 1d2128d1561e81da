"""What a plan says of its own progress: in a status such as "Status: Done (March)", and in its boxes."""

import re
from collections.abc import Sequence

from plan_gates.documents.markdown import Block, Markdown
from plan_gates.plan.status_facts import status_among_facts
from plan_gates.plan.task import Task, TaskState
from plan_gates.plan.wording import Phrases, Wording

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
# Matches "Status: Draft" and "> **Status:** Draft", at the start of a line or after a bar.
_STATUS_LINE = r"(?im)(?:^|\| )[ >*_]*status[*_]*:(?P<value>.*)"

_OPENING_OF_STATUS = 60  # characters in which a word such as "draft" counts
# These bounds keep the search short in a plan of any size.
_MOST_BLOCKS = 30
_LONGEST_PARAGRAPH = 2000
_LONGEST_STATUS_SECTION = 200
_LONGEST_HEADING = 200


def stated_status(document: Markdown, wording: Wording) -> TaskState | None:
    """Return whether the plan's own status says open or done. None means that it has none, or says neither."""
    status = _status_text(document).lower()
    if _is_done(wording, status):
        # A status that says done is overruled only by those of its sentences that may tell of work left.
        if _is_partial(wording, _sentences_on_progress(status)):  # "Done, with phase 2 pending"
            return TaskState.OPEN
        return TaskState.DONE
    if wording.phrases["open"].found_in(status[:_OPENING_OF_STATUS]) or _is_partial(wording, status):
        return TaskState.OPEN
    return None


def says_in_progress(document: Markdown, wording: Wording) -> bool:
    """Return whether the plan's own status says that the work has begun, and is not finished."""
    status = _status_text(document).lower()
    if not _is_partial(wording, status) or wording.phrases["not_begun"].found_in(status):
        return False
    return stated_status(document, wording) is TaskState.OPEN


def _sentences_on_progress(status: str) -> str:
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
    """Return the state of each piece of work: each entry of the front matter's to-do list, and each box.

    A ticked box under a heading such as "Prerequisites" is left out: it is ticked before any work is done.
    """
    states = []
    for field in document.fields:
        if field.key == "status" and field.parent and field.parent.key in _WORK_LISTS:
            states.append(TaskState.DONE if _is_done(wording, field.value) else TaskState.OPEN)
    for task in tasks:
        if task.state is TaskState.OPEN or not _is_in_a_checklist(document, task.block, wording):
            states.append(task.state)
    return states


def _is_in_a_checklist(document: Markdown, block: Block, wording: Wording) -> bool:
    if block.heading is None:
        return False
    heading = document.text_of(block.heading)[:_LONGEST_HEADING].lower()
    return bool(wording.phrases["checklists"].found_in(heading))


def _is_done(wording: Wording, status: str) -> bool:
    """Return whether the status opens by saying that the work is done, or was dropped.

    A word for done must stand alone, as in "Done (March)", since "Complete once reviewed" is not done. A word for
    dropped may go on with a reason, as in "Superseded for the new importer".
    """
    text = status.lower().strip(_DECORATION)
    opening = re.split(_END_OF_OPENING, text)[0].strip(_DECORATION)
    if _is_exactly(opening, wording.phrases["finished"]):
        return True
    before_reason = re.split(_START_OF_REASON, opening)[0].strip(_DECORATION)
    return _is_exactly(before_reason, wording.phrases["dropped"])


def _is_exactly(text: str, phrases: Phrases) -> bool:
    """Return whether the text is one of the phrases, with nothing more."""
    return phrases.found_in(text) == text


def _status_text(document: Markdown) -> str:
    span = status_span(document)
    if span is None:
        return ""
    start, end = span
    return document.source.text[start:end]


def status_span(document: Markdown) -> tuple[int, int] | None:
    """Return the range of the plan's own status, less its label.

    That status is in the front matter, at the head of the text or in a list of facts about the plan.
    One further down belongs to a task.
    """
    for field in document.fields:
        if field.key == "status" and field.depth == 0:
            written = document.source.text[field.start : field.end].rstrip()  # `status: draft`
            end = field.start + len(written)
            start_of_value = end - len(field.value)  # The value is the last thing in the field.
            return start_of_value, end
    return _status_in_text(document) or status_among_facts(document)


def _status_in_text(document: Markdown) -> tuple[int, int] | None:
    """Return what follows `Status:` above the first section, or the start of a first section headed "Status"."""
    for number, block in enumerate(document.blocks[:_MOST_BLOCKS]):
        content = document.source.text[block.start : min(block.end, block.start + _LONGEST_PARAGRAPH)]
        is_the_title = number == 0 and block.level <= 1
        if block.kind == "heading" and not is_the_title:
            if content.lower() == "status":
                return _start_of_next_block(document, number)
            return None
        if block.kind == "text" and block.ticked is None:  # "- [ ] Status: add the column" is a task.
            found = re.search(_STATUS_LINE, content)
            if found:
                return block.start + found.start("value"), block.start + found.end("value")
    return None


def _start_of_next_block(document: Markdown, number: int) -> tuple[int, int] | None:
    """Return the range of the first words after the block with that number, unless it is the last block."""
    if number + 1 == len(document.blocks):
        return None
    following = document.blocks[number + 1]
    return following.start, min(following.end, following.start + _LONGEST_STATUS_SECTION)
