"""Reads and sets a plan's status, in the place and the style that it already has.

    where the status stands     before                  after
    in front matter             status: draft           status: done
    below a heading "Status"    In progress             Done
    after a label               Status: Blocked, ask    Status: Done. Was: Blocked, ask
    nowhere                                             **Status:** Done

To set it, several edits are proposed, and the first after which the plan reads as finished is taken.

A *span* is the range of all the text after the status's label or heading. The *value* is the status within that span,
without any further field such as `| Owner: Sam`. A *bare* status is a few words with no remark, such as `In progress`.
"""

import re
from collections.abc import Iterator

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.documents.markdown import Block, Markdown
from plan_gates.plan.status import stated_status, status_span
from plan_gates.plan.task import TaskState
from plan_gates.plan.wording import Wording
from plan_gates.status.close.status_value import MARKS_AND_SPACES, replace_value, start_of_line, value_in

# Matches a bare status, such as `Draft.` or `🚧 Ready for review`. It does not match `Draft (see below)`.
_BARE_STATUS = re.compile(
    r"""
    [^\w(\[]*                       # emoji or punctuation, but no bracket, which would open a remark or a link
    (?: [\w'-]++ [ *`]*+ ){0,3}     # up to three words, each with the spaces or marks after it
    [^\w(\[]*                       # more emoji or punctuation
    """,
    re.VERBOSE,
)
# Matches `**Status:** Blocked` and `Current status: Blocked`, at the start of a line.
_LABELLED_LINE = re.compile(r"(?im)^[ >*_]*+(?:\w+ )?status[*_]*:(?P<value>.*)")
# Matches the start of a file with TOML front matter, or with YAML that is never closed.
_UNREAD_FRONT_MATTER = r"(?:---|\+\+\+)[ \t]*\n[^\s#]"
_MOST_ERASED_WORDS = 10  # A longer status is a remark.


def statuses_in(document: Markdown) -> list[str]:
    """Return the plan's own status, and any other that a reader meets up to the end of its first section."""
    text = document.source.text
    spans = list(_labelled_statuses(document))
    if own := status_span(document):
        spans.insert(0, own)
    statuses = []
    for span in spans:
        start, end = value_in(text, span)
        if status := text[start:end].rstrip(MARKS_AND_SPACES):
            statuses.append(status)
    return statuses


def _labelled_statuses(document: Markdown) -> Iterator[tuple[int, int]]:
    """Yield the range after each `Status:` that stands above the second section, other than in code or a task."""
    sections = [heading for heading in document.headings if heading.level > 1]
    end = sections[1].start if len(sections) > 1 else len(document.source.text)
    for block in document.blocks:
        is_a_task = block.ticked is not None
        if block.start >= end or block.kind == "code" or is_a_task:
            continue
        for line in _LABELLED_LINE.finditer(document.text_of(block)):
            yield block.start + line.start("value"), block.start + line.end("value")


def with_status(source: Source, word: str, wording: Wording) -> Source | None:
    """Return the plan with one edit that makes the gates read it as finished; None if no harmless edit does."""
    for edit in _ways_to_set(source.parsed(Markdown), word):
        if _erases_too_much(source.text[edit.start : edit.end]):
            continue
        edited = source.edited([edit])
        if stated_status(edited.parsed(Markdown), wording) is TaskState.DONE:
            return edited
    return None


def _erases_too_much(erased: str) -> bool:
    """Whether the text holds a link or a long remark, which only its author may erase."""
    return "](" in erased or "://" in erased or len(erased.split()) > _MOST_ERASED_WORDS


def _ways_to_set(document: Markdown, word: str) -> Iterator[Edit]:
    """Yield the edits that may set the status, the best one first."""
    span = status_span(document)
    if span is None:
        yield from _new_status_line(document, word)
    elif _is_in_front_matter(document, span):
        yield from _in_front_matter(document, span, word)
    elif heading := _status_heading(document, span):
        yield from _under_a_heading(document, heading, span, word)
    else:
        yield from _in_place(document.source.text, span, word)


def _is_in_front_matter(document: Markdown, span: tuple[int, int]) -> bool:
    if not document.front_matter:
        return False
    _, end_of_front_matter = document.front_matter
    return span[0] <= end_of_front_matter


def _new_status_line(document: Markdown, word: str) -> Iterator[Edit]:
    """Add `**Status:** Done` under the title or, if the plan opens with none, at the top."""
    text, line = document.source.text, f"**Status:** {word.capitalize()}"
    if document.blocks and document.blocks[0].level == 1:
        yield _paragraph_after(text, _end_of_heading(text, document.blocks[0]), line)
    elif document.front_matter:
        yield _paragraph_after(text, _end_of_line(text, document.front_matter[1]), line)
    elif not re.match(_UNREAD_FRONT_MATTER, text):  # A line above front matter would break it.
        yield Edit(0, 0, f"{line}\n\n")


def _in_front_matter(document: Markdown, span: tuple[int, int], word: str) -> Iterator[Edit]:
    """Turn `status: draft` into `status: done`. A `status:` with fields nested below it is left alone."""
    following = next((field for field in document.fields if field.start > span[0]), None)
    has_nested_fields = following is not None and following.depth > 0
    if has_nested_fields:
        return
    text = document.source.text
    start, end = value_in(text, span)
    if text[start:end].isupper():
        word = word.upper()
    yield replace_value(text, start, end, word)


def _status_heading(document: Markdown, span: tuple[int, int]) -> Block | None:
    """Return the heading "Status", if the status is the block that follows it."""
    for heading, following in zip(document.blocks, document.blocks[1:], strict=False):
        if following.start == span[0]:
            return heading if heading.kind == "heading" else None
    return None


def _under_a_heading(document: Markdown, heading: Block, span: tuple[int, int], word: str) -> Iterator[Edit]:
    """Replace a bare status below `## Status`. Whatever else stands there gets a paragraph above it."""
    text = document.source.text
    block = document.blocks[document.blocks.index(heading) + 1]
    is_a_paragraph = block.kind == "text" and not block.is_item
    if is_a_paragraph and _BARE_STATUS.fullmatch(text, *value_in(text, span)):
        yield from _in_place(text, span, word)
    yield _paragraph_after(text, _end_of_heading(text, heading), word.capitalize())


def _in_place(text: str, span: tuple[int, int], word: str) -> Iterator[Edit]:
    """Yield the edits that set the status where it stands, the best one first."""
    start, end = value_in(text, span)
    old = text[start:end]
    new = _in_the_case_of(old, word)
    if _BARE_STATUS.fullmatch(old):
        # `Draft.` becomes `Done.`, with its full stop.
        end_of_words = start + len(old.removesuffix("."))
        yield replace_value(text, start, end_of_words, new)
    else:
        # It is best to keep a remark: `Blocked, do not ship` becomes `Done. Was: Blocked, do not ship`.
        yield Edit(start, start, f"{word.capitalize()}. Was: ")
        # Some remarks, such as `phase 2 pending`, keep the plan open even so, and must go.
        yield replace_value(text, start, end, new)


def _in_the_case_of(old: str, word: str) -> str:
    """Return the word in the old status's case: DONE for DRAFT, done for draft, and otherwise Done."""
    if old.isupper():
        return word.upper()
    if old.islower():
        return word
    return word.capitalize()


def _end_of_line(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return end if end >= 0 else len(text)


def _end_of_heading(text: str, heading: Block) -> int:
    """Return the end of the heading's line or, if it is underlined with `===` or `---`, of that underline."""
    end = _end_of_line(text, heading.end)
    is_underlined = "#" not in text[start_of_line(text, heading.start) : heading.start]
    return _end_of_line(text, end + 1) if is_underlined else end


def _paragraph_after(text: str, line_end: int, line: str) -> Edit:
    """Return the edit that adds a line after the line end, with a blank line on each side."""
    next_line = text[line_end + 1 : _end_of_line(text, line_end + 1)]
    blank_line = "\n" if next_line.strip() else ""
    return Edit(line_end, line_end, f"\n\n{line}{blank_line}")
