"""Where a plan can say that a file is new."""

import re

from plan_gates.api import Edit, Finding
from plan_gates.core.source import Source
from plan_gates.documents.markdown import Markdown
from plan_gates.fix.structure import keeps_structure
from plan_gates.plan.claim import PathClaim, Syntax
from plan_gates.plan.cue import MARK
from plan_gates.plan.extract.paths import path_claims
from plan_gates.plan.intent.marks import is_a_reason

_MAX_MENTIONS = 3  # each costs a check of the plan


def remarks_that_it_is_new(source: Source, finding: Finding, reason: str | None) -> list[Edit]:
    """Return an edit for each mention that can take one, the reported mention first. With a reason, it is the mark."""
    if reason is not None and not is_a_reason(reason):
        return []
    document = source.parsed(Markdown)
    claims = source.parsed(_claims)
    offset = source.line_span(finding.line)[0] + finding.column - 1
    reported = [claim for claim in claims if claim.start == offset][:1]
    same = [claim for first in reported for claim in claims if claim != first and claim.full_path == first.full_path]
    ends = [claim.outer[1] for claim in (*reported, *same) if _takes_a_remark(document, claim)]
    # The brackets keep the reason apart from the rest of a sentence.
    remark = " (new)" if reason is None else f" {MARK.words} ({reason})"
    edits = (Edit(end, end, remark) for end in ends[:_MAX_MENTIONS])
    return [edit for edit in edits if keeps_structure(source, edit)]


def _claims(source: Source) -> list[PathClaim]:
    return path_claims(source.parsed(Markdown))


def _takes_a_remark(document: Markdown, claim: PathClaim) -> bool:
    """Words would spoil front matter, a link's definition, a heading's anchor, and a command."""
    block, text = document.block_at(claim.start), document.source.text
    if block is None or block.kind == "heading" or claim.syntax is Syntax.FRONT_MATTER:
        return False
    if block.kind == "code":
        return claim.is_drawn
    return not re.compile(r"[A-Za-z0-9/]|['’-]\w").match(text, claim.outer[1])  # or else the word goes on
