"""Where an ignore comment can go without changing how the plan reads."""

import re
from collections.abc import Iterator

from plan_gates.api import Edit, Finding
from plan_gates.core.source import Source
from plan_gates.documents.markdown import Block, Markdown
from plan_gates.engine.silencing import ignores_in
from plan_gates.fix.structure import keeps_structure


def comments_near(source: Source, finding: Finding, reason: str) -> Iterator[Edit]:
    """Yield each comment that could silence the finding, the narrowest first. It may cover other findings too."""
    edits = _places(source, finding, _comment("ignore", finding, reason))
    return (edit for edit in edits if _works(source, edit, reason))


def ignore_everywhere(source: Source, finding: Finding, reason: str) -> Edit | None:
    """At the end, since a title or front matter must come first."""
    gap = "\n" if source.text.endswith("\n") else "\n\n"
    edit = Edit(len(source.text), len(source.text), f"{gap}{_comment('ignore-file', finding, reason)}\n")
    return edit if _works(source, edit, reason) else None


def _places(source: Source, finding: Finding, comment: str) -> Iterator[Edit]:
    """There are none in front matter and in indented code, where a comment is no comment."""
    document, start = source.parsed(Markdown), source.line_span(finding.line)[0]
    offset = start + finding.column - 1
    blocks = [block for block in document.blocks if (block.fence or (block.start,))[0] <= offset]
    if not blocks or offset > (blocks[-1].fence or (0, blocks[-1].end))[1]:
        return
    block = blocks[-1]
    if block.fence:
        yield _above(source, block.fence[0], comment, None)
    elif block.kind != "code":
        if block.kind != "cell" and block.start >= start:  # elsewhere, it would end the table or the paragraph
            yield _above(source, block.start, comment, blocks[-2] if block.is_item and len(blocks) > 1 else None)
        for line in range(finding.line, max(finding.line - 2, 0), -1):  # a comment covers the next line too
            yield from _at_the_end(document, line, comment)


def _comment(verb: str, finding: Finding, reason: str) -> str:
    return f"<!-- plan-gates: {verb} {finding.kind} -- {reason} -->"


def _above(source: Source, offset: int, comment: str, before_item: Block | None) -> Edit:
    """Between two items, the comment is indented into the first, so that the list stays one list."""
    start = source.text.rfind("\n", 0, offset) + 1
    lead = re.match(r"([ \t>]*)((?:[-*+]|\d+[.)]) +)?", source.text[start:offset])
    assert lead
    is_in_list = before_item is not None and (before_item.is_item or before_item.parent is not None)
    return Edit(start, start, f"{lead[1]}{' ' * len(lead[2] or '') * is_in_list}{comment}\n")


def _at_the_end(document: Markdown, line: int, comment: str) -> Iterator[Edit]:
    """Only after a cell, or after prose. A line that ends in a shell's operator may be a command that goes on."""
    start, end = document.source.line_span(line)
    whole = document.source.text[start:end].rstrip()
    words = whole.rstrip("| \t")
    end = start + len(words)
    block = document.block_at(end - 1) if words else None
    if block and (block.kind == "cell" or (block.kind == "text" and not whole.endswith(("\\", "&&", "|")))):
        yield Edit(end, end, f" {comment}")


def _works(source: Source, edit: Edit, reason: str) -> bool:
    """Whether the engine takes it for a comment with the whole reason, and the rest of the plan reads as before."""
    added = (each for each in ignores_in(source.edited([edit])) if 0 <= each.offset - edit.start < len(edit.text))
    return any(each.reason == reason for each in added) and keeps_structure(source, edit)
