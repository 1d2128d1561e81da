"""Words the notes that a review leaves in the plan.

A note is an HTML comment on one line, which cannot hold code unchanged. So it gives the gist of a suggestion, and names
the file of the review that has all of it.
"""

import re
from typing import NamedTuple

from plan_gates.core.findings import Finding
from plan_gates.review.answers import ProposedEdit
from plan_gates.review.comments import fits_in_a_comment
from plan_gates.review.masking import Masks
from plan_gates.review.result import PersonaRemark

_LEFT_OUT = "[…]"
# Matches a code span with its backticks. One that is never closed runs to the end of the line. Two samples:
#     `a | b`
#     ``a `b` c``
_CODE_SPAN = r"(`+).*?(?:\1|$)"
# Matches a span that only names something, such as `order_id` or `src/cart.py`.
_NAME_SPAN = r"`[\w./-]+`"
_FENCES = ("```", "~~~")


class Note(NamedTuple):
    """Everything that is known of one comment, in full and unmasked. The pages show more of it than the plan does."""

    author: str
    text: str = ""
    cause: Finding | PersonaRemark | None = None  # A tag, which only says who made a change, has none.
    other_file: str | None = None  # the file that a finding is in, if that is not the plan
    why_not_made: str | None = None
    edit: ProposedEdit | None = None
    is_in_gap: bool = False  # See PlanComment.
    offset: int = 0  # the character that it is about, in the plan as it was graded


def wording_of(note: Note, run_folder: str, masks: Masks) -> str:
    """Return what the note says after its author: the fullest wording that fits in a comment and has no leak."""
    if note.cause is None:
        return ""
    if isinstance(note.cause, Finding):
        wordings = _finding_wordings(note.cause, note.other_file, run_folder, masks)
    else:
        wordings = _remark_wordings(note.cause, note.why_not_made, run_folder, masks)
    usable = (wording for wording in wordings if fits_in_a_comment(wording) and not masks.has_leak(wording))
    return next(usable, "")


def _finding_wordings(finding: Finding, other_file: str | None, run_folder: str, masks: Masks) -> list[str]:
    """Return the ways to word a gate's finding, the fullest first."""
    label = f"{finding.kind} in {other_file}:" if other_file else f"{finding.kind}:"
    pointer = f"See {run_folder}/summary.md."
    message, fix = _gist(finding.message, masks), _gist(finding.fix or "", masks)
    return [
        _joined(label, finding.message, finding.fix),
        _joined(label, message, fix, pointer),
        _joined(label, pointer),
        f"{finding.kind}: See the review's summary.md.",  # for a file or a folder with markup in its name
    ]


def _remark_wordings(remark: PersonaRemark, why_not_made: str | None, run_folder: str, masks: Masks) -> list[str]:
    """Return the ways to word a reviewer's point, the fullest first."""
    graded = remark.graded
    label = f"{graded.priority} {graded.point.id}:"
    unmade = f"Edit not made, as {why_not_made}." if why_not_made else None
    file = f"detailed/{remark.persona.slug}.md"
    pointer = f"See {run_folder}/{file}."
    gists = [_gist(graded.advice or "", masks), _gist(graded.point.title, masks)]
    return [
        *(_joined(label, gist, unmade, pointer) for gist in gists if gist),
        _joined(label, unmade, pointer),
        f"{label} See the review's {file}.",  # for a folder with markup in its name
    ]


def _gist(text: str, masks: Masks) -> str:
    """Return the text's first line without its code, as a sentence. It is empty if the text opens with a fence."""
    first_line = text.lstrip().partition("\n")[0].rstrip()
    if not first_line or first_line.startswith(_FENCES):
        return ""

    def name_or_ellipsis(span: re.Match[str]) -> str:
        is_harmless_name = re.fullmatch(_NAME_SPAN, span[0]) and not masks.has_leak(span[0])
        return span[0] if is_harmless_name else _LEFT_OUT

    gist = re.sub(_CODE_SPAN, name_or_ellipsis, first_line)
    has_more_lines = "\n" in text.strip()
    if has_more_lines:
        return f"{gist} {_LEFT_OUT}"
    return f"{gist}." if gist[-1].isalnum() else gist


def _joined(*parts: str | None) -> str:
    return " ".join(filter(None, parts))
