"""Turns a reviewer's proposal into an edit of the plan, if that is safe.

A proposal is a quote and its replacement, such as "retry forever" and "retry three times". The quote is looked for by
its words alone, whatever white space lies between them. The passage where it is found is called the target.
"""

import html
from itertools import islice

from plan_gates.core.findings import Edit
from plan_gates.core.plain_text import legible
from plan_gates.core.source import Source
from plan_gates.documents.layout import Layout
from plan_gates.documents.passages import Passage, file_name, occurrences
from plan_gates.review.answers import Graded, ProposedEdit
from plan_gates.review.draft import Draft
from plan_gates.review.result import Review
from plan_gates.review.subject import Subject

_MAX_OCCURRENCES = 1000  # of one quote; this bounds the work for a quote such as "the"


class NotMade(Exception):
    """An edit cannot be made. The message gives the reason, to follow "Edit not made, as"."""


def find_target(subject: Subject, quote: str, cited: Passage | None) -> Passage:
    """Return the one passage that is quoted, or raise NotMade. `cited` is what the reviewer gave as evidence."""
    targets = _possible_targets(subject, quote, cited)
    if not targets:
        raise NotMade("its quote is not in the plan")
    if len(targets) > 1:
        raise NotMade("its quote occurs more than once")
    return targets[0]


def _possible_targets(subject: Subject, quote: str, cited: Passage | None) -> list[Passage]:
    """Return the quote's passages in the cited lines, else those in the plan, else one in another reviewed document."""
    in_plan = list(islice(occurrences([subject.editable], escaped(subject, quote)), _MAX_OCCURRENCES))
    elsewhere = list(islice(occurrences(subject.companions, quote), _MAX_OCCURRENCES))
    if cited:
        in_cited_lines = [passage for passage in in_plan + elsewhere if cited.overlaps(passage)]
        if in_cited_lines:
            return in_cited_lines
    # No other document is edited, so one passage is enough to tell which file was meant.
    return in_plan or elsewhere[:1]


def safe_edit(review: Review, draft: Draft, graded: Graded, target: Passage, proposed: ProposedEdit) -> Edit:
    """Return the edit that carries out the proposal, or raise NotMade. `graded` is the point that it came with."""
    if target.source is not draft.unedited:
        raise NotMade(f"it is for {file_name(target.source)}, which a review does not change")
    if graded.priority == "P2":  # the lowest priority
        raise NotMade("a P2 is left to the author")

    proposed = _spelt_like_the_plan(review.subject, proposed)
    edit = _edit_of(target, proposed)
    if not draft.has_room_for(edit):
        raise NotMade("it overlaps an edit that came first")

    # The words around a path decide whether it is a leak, so the whole plan is compared.
    current = draft.edited()
    with_edit = draft.unedited.edited([*draft.edits, edit])
    if review.masks.adds_leak(current.text, with_edit.text):
        raise NotMade("it would add a machine-local reference")

    if review.subject.is_html:  # The remaining checks are for Markdown.
        return edit
    if _has_wrong_spacing(edit, target, proposed) and _involves_lines_of_code(target, proposed):
        raise NotMade("its quote is not indented as the code in the plan is")
    harmless = draft.set_apart(edit, current)
    if harmless is None:
        raise NotMade("it would change how the Markdown around it is read")
    return harmless


def escaped(subject: Subject, text: str) -> str:
    """Return a reviewer's text as the plan's file would have it: in an HTML plan, `<` is `&lt;`."""
    return html.escape(text, quote=False) if subject.is_html else text


def _spelt_like_the_plan(subject: Subject, proposed: ProposedEdit) -> ProposedEdit:
    """Return the proposal with the plan's escapes and line ends. A Source turns each CRLF in its text into LF."""
    quote = Source("", escaped(subject, proposed.quote))
    replacement = Source("", escaped(subject, proposed.replacement))
    return ProposedEdit(quote=quote.text, replacement=replacement.text)


def _edit_of(target: Passage, proposed: ProposedEdit) -> Edit:
    """Return the edit that replaces the target, without doubling the white space around it.

    If the quote starts with white space that the plan has too, the edit also replaces that space. Otherwise that space
    is dropped from the replacement. The same goes for the end.
    So if a reviewer replaces ` old` with ` new` and the plan has `(old)`, the result is `(new)`.
    """
    quote = proposed.quote
    replacement = legible(proposed.replacement)  # with control characters spelt out
    text, start, end = target.source.text, target.start, target.end
    leading = quote.removesuffix(quote.lstrip())
    trailing = quote.removeprefix(quote.rstrip())
    if text.endswith(leading, 0, start):
        start -= len(leading)
    else:
        replacement = replacement.removeprefix(leading)
    if text.startswith(trailing, end):
        end += len(trailing)
    else:
        replacement = replacement.removesuffix(trailing)
    return Edit(start, end, replacement)


def _has_wrong_spacing(edit: Edit, target: Passage, proposed: ProposedEdit) -> bool:
    """Return whether the quote's white space differs from the plan's. The replacement's cannot be trusted then."""
    replaced = target.source.text[edit.start : edit.end]
    return replaced.strip("\n") != proposed.quote.strip("\n")


def _involves_lines_of_code(target: Passage, proposed: ProposedEdit) -> bool:
    """Return whether the target touches code, and it or its replacement has several lines, so that indents matter."""
    if "\n" not in target.text and "\n" not in proposed.replacement.strip():
        return False
    layout = target.source.parsed(Layout)
    return any(layout.is_code(offset) for offset in range(target.start, target.end))
