"""Tells whether words that are added to a plan leave its Markdown as it was."""

from collections import Counter

from plan_gates.api import Edit
from plan_gates.core.source import Source
from plan_gates.documents.markdown import Markdown


def keeps_structure(source: Source, edit: Edit) -> bool:
    """Whether the plan keeps its blocks, cells, links and code spans. Raises Unreadable."""
    before, after = source.parsed(Markdown), Markdown(source.edited([edit]))
    splits_a_cell = "|" in edit.text and any(
        each.row and each.start <= edit.start <= each.end for each in before.blocks
    )
    return not splits_a_cell and _outline(before) == _outline(after) and _spans(before) <= _spans(after)


def _outline(document: Markdown) -> list[object]:
    """A comment in a quote leaves an empty block, which is no change."""
    blocks = (block for block in document.blocks if document.text_of(block).strip())
    return [(block.kind, block.level, block.is_item, block.ticked, bool(block.parent)) for block in blocks]


def _spans(document: Markdown) -> Counter[str]:
    return Counter(document.source.text[span.start : span.end] for block in document.blocks for span in block.spans)
