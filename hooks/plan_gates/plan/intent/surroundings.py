"""The text outside a path's sentence that bears on the path. All of it is returned in lower case."""

from plan_gates.documents.markdown import Block
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.plan import Plan

_LONGEST_COMMENT = 200  # characters after a path in a tree


def heading_of(plan: Plan, block: Block) -> str:
    return plan.sentences.start_of(block.heading) if block.heading else ""


def label_of(plan: Plan, block: Block) -> str:
    """Return the nearest sentence that introduces the block: of a list item, a paragraph or a heading."""
    label = block.parent or block.lead or block.heading
    return plan.sentences.last_of(label) if label else ""


def rest_of_row(plan: Plan, claim: PathClaim) -> list[str]:
    """Return the other cells of the path's row in a table, or the rest of its line in a tree or other code."""
    if claim.block.kind != "code":
        return plan.sentences.beside(claim.block)
    _, end = claim.outer
    rest_of_line = plan.source.text[end : end + _LONGEST_COMMENT].partition("\n")[0]
    return [rest_of_line.lower()]
