"""A task: a list item, or a heading, with a checkbox."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from plan_gates.documents.markdown import Block, Markdown

_BOX = r"\[([^\]\n\d]\ufe0f?)\](?![(\[:])"  # the parser knows only [ ] and [x], and only in a list
# T012 or 2.1a. A bare number is no id: "3 retries" has none.
_ID = r"[\s*_]*(T\d{1,6}[a-z]?|\d{1,6}(?:\.\d{1,6})+[a-z]?|\d{1,6}(?=\.))(?![\w-])"


class TaskState(Enum):
    OPEN = "open"
    DONE = "done"


class Task(NamedTuple):
    id: str  # empty if it has none
    state: TaskState
    block: Block  # its own text, with wrapped lines but without what is nested below
    text_start: int  # after the box

    @property
    def span(self) -> tuple[int, int]:
        return self.text_start, self.block.end


def tasks_in(document: Markdown) -> Iterator[Task]:
    text, box_at, id_at = document.source.text, re.compile(_BOX).match, re.compile(_ID).match
    for block in document.blocks:
        may_have_box = block.ticked is None and (block.is_item or block.kind == "heading")
        box = box_at(text, block.start) if may_have_box else None
        if box or block.ticked is not None:
            start = box.end() if box else block.start
            found = id_at(text, start, block.end)
            is_done = box[1] in "xX" if box else block.ticked
            yield Task(found[1] if found else "", TaskState.DONE if is_done else TaskState.OPEN, block, start)
