"""Where an ignore comment can go without changing how the plan reads."""

import re

from plan_gates.api import Edit, Finding
from plan_gates.core.source import Source
from plan_gates.documents.markdown import Block, Markdown
from plan_gates.editor.mending.structure import keeps_structure
from plan_gates.engine.silencing import ignores_in


def ignore_here(source: Source, finding: Finding, reason: str) -> Edit | None:
    """None in front matter and in indented code, where a comment is no comment."""
    start, end = source.line_span(finding.line)
    offset = start + finding.column - 1
    blocks = [block for block in source.parsed(Markdown).blocks if (block.fence or (block.start,))[0] <= offset]
    if not blocks or offset > (blocks[-1].fence or (0, blocks[-1].end))[1]:
        return None
    block, comment = blocks[-1], _comment("ignore", finding, reason)
    if block.fence:
        edit = _above(source, block.fence[0], comment, None)
    elif block.kind == "code":
        return None
    elif block.kind == "cell" or block.start < start:  # a line of its own would end the table or the paragraph
        end = start + len(source.text[start:end].rstrip().removesuffix("|" if block.kind == "cell" else "\\").rstrip())
        edit = Edit(end, end, f" {comment}")
    else:
        edit = _above(source, block.start, comment, blocks[-2] if block.is_item and len(blocks) > 1 else None)
    return edit if _works(source, edit, reason) else None


def ignore_everywhere(source: Source, finding: Finding, reason: str) -> Edit | None:
    """At the end, since a title or front matter must come first."""
    gap = "\n" if source.text.endswith("\n") else "\n\n"
    edit = Edit(len(source.text), len(source.text), f"{gap}{_comment('ignore-file', finding, reason)}\n")
    return edit if _works(source, edit, reason) else None


def _comment(verb: str, finding: Finding, reason: str) -> str:
    return f"<!-- plan-gates: {verb} {finding.kind} -- {reason} -->"


def _above(source: Source, offset: int, comment: str, before_item: Block | None) -> Edit:
    """Between two items, the comment is indented into the first, so that the list stays one list."""
    start = source.text.rfind("\n", 0, offset) + 1
    lead = re.match(r"([ \t>]*)((?:[-*+]|\d+[.)]) +)?", source.text[start:offset])
    assert lead
    is_in_list = before_item is not None and (before_item.is_item or before_item.parent is not None)
    return Edit(start, start, f"{lead[1]}{' ' * len(lead[2] or '') * is_in_list}{comment}\n")


def _works(source: Source, edit: Edit, reason: str) -> bool:
    """Whether the engine takes it for a comment with the whole reason, and the rest of the plan reads as before."""
    added = (each for each in ignores_in(source.edited([edit])) if 0 <= each.offset - edit.start < len(edit.text))
    return any(each.reason == reason for each in added) and keeps_structure(source, edit)
