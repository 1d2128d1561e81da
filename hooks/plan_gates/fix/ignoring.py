"""Where an ignore comment can go without changing how the plan reads."""

import re
from collections.abc import Iterator

from plan_gates.api import Edit, Finding
from plan_gates.core.source import Source
from plan_gates.documents.markdown import Block, Markdown
from plan_gates.engine.silencing import ignores_in
from plan_gates.fix.structure import keeps_structure

# Matches the start of a line such as `> 1. Do it`: the margin `> `, and the bullet `1. ` if there is one.
_LEAD = r"(?P<margin>[ \t>]*)(?P<bullet>(?:[-*+]|\d+[.)]) +)?"


def comments_near(source: Source, finding: Finding, reason: str) -> Iterator[Edit]:
    """Yield each comment that could silence the finding, the narrowest first. It may cover other findings too."""
    edits = _places(source, finding, _comment("ignore", finding, reason))
    return (edit for edit in edits if _works(source, edit, reason))


def ignore_everywhere(source: Source, finding: Finding, reason: str) -> Edit | None:
    """Return the edit that ignores the kind in the whole file. It goes last, as front matter must come first."""
    gap = "\n" if source.text.endswith("\n") else "\n\n"
    edit = Edit(len(source.text), len(source.text), f"{gap}{_comment('ignore-file', finding, reason)}\n")
    return edit if _works(source, edit, reason) else None


def _places(source: Source, finding: Finding, comment: str) -> Iterator[Edit]:
    """Yield each insertion of the comment near the finding. Front matter and indented code can hold no comment."""
    document = source.parsed(Markdown)
    line_start, _ = source.line_span(finding.line)
    offset = line_start + finding.column - 1
    blocks_so_far = [block for block in document.blocks if _outer_start(block) <= offset]
    if not blocks_so_far or offset > _outer_end(blocks_so_far[-1]):
        return
    *earlier_blocks, block = blocks_so_far
    if block.fence:
        yield _above(source, _outer_start(block), comment, is_between_items=False)
        return
    if block.kind == "code":
        return
    if block.kind != "cell" and block.start >= line_start:  # Elsewhere, a comment would end the table or paragraph.
        yield _above(source, block.start, comment, _follows_an_item(block, earlier_blocks))
    yield from _at_the_end(document, finding.line, comment)
    if finding.line > 1:  # A comment covers the next line too.
        yield from _at_the_end(document, finding.line - 1, comment)


def _outer_start(block: Block) -> int:
    """Return where the block starts, with its opening fence if it has one."""
    return block.fence[0] if block.fence else block.start


def _outer_end(block: Block) -> int:
    return block.fence[1] if block.fence else block.end


def _follows_an_item(block: Block, earlier_blocks: list[Block]) -> bool:
    """Whether the block is a list item, and the block before it is in a list too."""
    if not block.is_item or not earlier_blocks:
        return False
    previous = earlier_blocks[-1]
    return previous.is_item or previous.parent is not None


def _comment(verb: str, finding: Finding, reason: str) -> str:
    return f"<!-- plan-gates: {verb} {finding.kind} -- {reason} -->"


def _above(source: Source, offset: int, comment: str, is_between_items: bool) -> Edit:
    """Return the edit that puts the comment on a line of its own, above the line that has the offset."""
    line_start = source.text.rfind("\n", 0, offset) + 1
    lead = re.match(_LEAD, source.text[line_start:offset])
    assert lead
    indent = lead["margin"]
    if is_between_items and lead["bullet"]:  # Indented into the item above, the comment does not split the list.
        indent += " " * len(lead["bullet"])
    return Edit(line_start, line_start, f"{indent}{comment}\n")


def _at_the_end(document: Markdown, line: int, comment: str) -> Iterator[Edit]:
    """Yield the edit that puts the comment after the line's words, if those are prose or a table's cell."""
    start, end = document.source.line_span(line)
    whole = document.source.text[start:end].rstrip()
    words = whole.rstrip("| \t")
    end = start + len(words)
    block = document.block_at(end - 1) if words else None
    if not block:
        return
    may_be_a_continued_command = whole.endswith(("\\", "&&", "|"))
    is_prose = block.kind == "text" and not may_be_a_continued_command
    if is_prose or block.kind == "cell":
        yield Edit(end, end, f" {comment}")


def _works(source: Source, edit: Edit, reason: str) -> bool:
    """Whether the edit adds an ignore comment with the whole reason, and the rest of the plan reads as before."""
    inserted = range(edit.start, edit.start + len(edit.text))
    added = (each for each in ignores_in(source.edited([edit])) if each.offset in inserted)
    return any(each.reason == reason for each in added) and keeps_structure(source, edit)
