"""Sets a plan's status, in the place and the style that it already has."""

import re
from collections.abc import Iterator
from itertools import takewhile

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.documents.markdown import Block, Markdown
from plan_gates.plan.status import stated_status, status_span
from plan_gates.plan.task import TaskState
from plan_gates.plan.wording import Wording

_OPENING_MARKS = r"[ \t*_`\"']*"
# What follows a status on its line and is no part of it: another field, a comment, or a line break.
_NEXT_FIELD = r"\||\s[·•]\s|\s#\s|<br|<!--|\\$|\s\*\*[^*]+(?::\*\*|\*\*:)|$"
_REMARK = r"[(,;:—–]|\.(?!\w)|\s-\s|\s#|$"
_BOLD_LABEL = r"(?i)\*\*status(?::\*\*|\*\*:)(?= +\S)"
_MOST_BLOCKS = 100
_MOST_WORDS = 5  # of a status; more are prose, which is kept
_MOST_ERASED_WORDS = 10


def with_status(source: Source, word: str, wording: Wording) -> Source | None:
    """Return the plan with the least change that makes the gates read it as over; None if no change does."""
    for edits in _ways_to_set(source.parsed(Markdown), word):
        edited = source.edited(edits)
        if stated_status(edited.parsed(Markdown), wording) is TaskState.DONE:
            return None if any(_tells_more(source.text[each.start : each.end]) for each in edits) else edited
    return None


def _tells_more(status: str) -> bool:
    """Whether it holds a link or a long remark, which only its author may erase."""
    return "](" in status or "://" in status or len(status.split()) > _MOST_ERASED_WORDS


def _ways_to_set(document: Markdown, word: str) -> Iterator[list[Edit]]:
    text, span = document.source.text, status_span(document)
    if span is None:
        if not document.front_matter and re.match(r"(?:---|\+\+\+)[ \t]*\n[^\s#]", text):
            return  # This may be front matter that the gates cannot read, and a line above it would break it.
        # The gates do not read every status, but people do, and must not be told two things.
        unread = _unread_status(document)
        in_place = [_replacement(text, *_value(text, *unread), word)] if unread else []
        yield [*in_place, _new_line(document, f"**Status:** {word.capitalize()}")]
    elif document.front_matter and span[0] <= document.front_matter[1]:
        following = next((field for field in document.fields if field.start > span[0]), None)
        if following is None or not following.depth:  # or else the value goes on, and is no mere word
            yield [_replacement(text, *_value(text, *span), word, is_yaml=True)]
    else:
        yield from ([edit] for edit in _edits_in_text(document, span, word))


def _edits_in_text(document: Markdown, span: tuple[int, int], word: str) -> Iterator[Edit]:
    text = document.source.text
    start, end = _value(text, *span)
    phrase_end = _end_before(_REMARK, text, start, end)
    is_prose = len(text[start:phrase_end].split()) > _MOST_WORDS or text.startswith("](", phrase_end - 1)
    block = next((each for each in document.blocks if each.start == span[0]), None)  # if a heading is its label
    is_plain = block is None or (block.kind == "text" and not block.is_item and ":" not in text[start:end])
    if is_plain and not is_prose:
        yield _replacement(text, start, phrase_end, word)
    if block:
        heading = document.blocks[document.blocks.index(block) - 1]
        yield _paragraph_at(text, _end_of_heading(text, heading), word.capitalize())
        return
    if is_prose:
        yield Edit(start, start, f"{word.capitalize()}. ")
    yield _replacement(text, start, end, word)  # a remark such as "phase 2 pending" would keep it open


def _value(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the range of the status itself, on its first line."""
    end = start + len(text[start:end].partition("\n")[0])
    marks = re.compile(_OPENING_MARKS).match(text, start, end)
    start = marks.end() if marks else start
    return start, _end_before(_NEXT_FIELD, text, start, end)


def _end_before(pattern: str, text: str, start: int, end: int) -> int:
    return start + len(re.split(pattern, text[start:end], maxsplit=1)[0].rstrip())


def _replacement(text: str, start: int, end: int, word: str, is_yaml: bool = False) -> Edit:
    """The marks that close the old value stay, since those that open it do."""
    old = text[start:end]
    word = word.upper() if old.isupper() else word if old.islower() or is_yaml else word.capitalize()
    opened = text[text.rfind("\n", 0, start) + 1 : start]
    before = re.sub(r"^[\s>]*\* |(?<=[^\W_])['_](?=[^\W_])", "", opened)  # less a bullet, and marks inside words
    unclosed: list[str] = []
    for mark in re.findall(r"\*\*|__|[*_`\"']", before):
        unclosed = unclosed[:-1] if unclosed[-1:] == [mark] else [*unclosed, mark]
    closing = "".join(mark for mark in reversed(unclosed) if mark in old)
    space = " " * (not old and not text[start - 1].isspace() and not unclosed)
    return Edit(start, end, f"{space}{word}{closing}")


def _unread_status(document: Markdown) -> tuple[int, int] | None:
    """Return a status above the first section that stands in the middle of a line, or in a table of facts."""
    text = document.source.text
    opening = list(takewhile(lambda block: block.level < 2, document.blocks[:_MOST_BLOCKS]))
    for block in opening:
        label = re.compile(_BOLD_LABEL).search(text, block.start, block.end)
        if label and not document.code_around(label.start()):
            start, end = _value(text, label.end(), block.end)
            return start, _end_before(_REMARK, text, start, end)
        if block.row and document.text_of(block).strip("*_: ").lower() == "status":
            below = [cell for cell in opening if cell.column is block]
            values = below if len(below) == 1 else block.row[1:] if block.row[0] is block else []
            return (values[0].start, values[0].end) if len(values) == 1 else None  # a table of tasks has many
    return None


def _new_line(document: Markdown, line: str) -> Edit:
    """It goes under the title or, if the plan opens with none, at the top."""
    text = document.source.text
    if document.blocks and document.blocks[0].level == 1:
        return _paragraph_at(text, _end_of_heading(text, document.blocks[0]), line)
    if document.front_matter:
        return _paragraph_at(text, _end_of_line(text, document.front_matter[1]), line)
    return Edit(0, 0, f"{line}\n\n")


def _end_of_line(text: str, offset: int) -> int:
    return end if (end := text.find("\n", offset)) >= 0 else len(text)


def _end_of_heading(text: str, heading: Block) -> int:
    end = _end_of_line(text, heading.end)
    is_underlined = "#" not in text[text.rfind("\n", 0, heading.start) + 1 : heading.start]
    return _end_of_line(text, end + 1) if is_underlined else end


def _paragraph_at(text: str, line_end: int, line: str) -> Edit:
    is_followed = bool(text[line_end + 1 : _end_of_line(text, line_end + 1)].strip())
    return Edit(line_end, line_end, f"\n\n{line}" + "\n" * is_followed)
