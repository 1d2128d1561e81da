"""Tells whether words that are added to a plan leave its Markdown as it was."""

import re
from collections import defaultdict

from plan_gates.api import Edit
from plan_gates.core.source import Source
from plan_gates.documents.layout import Layout
from plan_gates.documents.markdown import Markdown

# Any other element may hold a command, code or data, as GSD's `<automated>` and HTML's `<pre>` do.
_HOLD_PROSE = frozenset(
    {"tasks", "task", "name", "files", "read_first", "action", "behavior", "done", "objective", "context", "output"}
    | {"acceptance_criteria", "success_criteria", "details", "summary", "div", "p", "ul", "ol", "li"}
)
_TAG = r"<(?P<closing>/?)(?P<name>[A-Za-z][\w-]*)(?:\s[^<>]*)?>"  # Matches `<task id="1">` and `</task>`.


def keeps_structure(source: Source, edit: Edit) -> bool:
    """Whether the words land in prose, and the plan keeps its blocks, cells, links and code. Raises Unreadable."""
    if any(start <= edit.start <= end for start, end in source.parsed(_other_than_prose)):
        return False
    cells = (block for block in source.parsed(Markdown).blocks if block.row)
    if "|" in edit.text and any(cell.start <= edit.start <= cell.end for cell in cells):
        return False  # the rest of the words would fall out of the table
    return source.parsed(Layout).is_kept_in(Layout(source.edited([edit])), [edit])


def _other_than_prose(source: Source) -> list[tuple[int, int]]:
    """Return the range of each element's content, unless the element is known to hold prose."""
    document, ranges = source.parsed(Markdown), []
    opened: defaultdict[str, list[int]] = defaultdict(list)
    for tag in re.finditer(_TAG, source.text):
        name = tag["name"].lower()
        if not tag["closing"] and name not in _HOLD_PROSE and not document.code_around(tag.start()):
            opened[name].append(tag.end())
        elif tag["closing"] and opened[name]:
            start = opened[name].pop()
            # GSD's `<verify>` holds either a bare command, or elements that are judged by themselves.
            if name != "verify" or not source.text[start : tag.start()].lstrip().startswith("<"):
                ranges.append((start, tag.start()))
    return ranges
