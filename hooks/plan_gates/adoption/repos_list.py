"""Adds an entry to `repos` in the YAML configuration of pre-commit or prek, by inserting text."""

import json
import re
from typing import Any

from ruamel.yaml import YAML, MappingNode, SequenceNode

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.documents.yaml_edits import as_yaml, insertion


def repo_insertion(source: Source, entry: dict[str, Any]) -> list[Edit]:
    """Return the edits that add the entry to the end of the list `repos`."""
    text, top = source.text, YAML(typ="safe", pure=True).compose(source.text)
    members = {key.value: (key, value) for key, value in top.value} if isinstance(top, MappingNode) else {}
    if "repos" not in members:
        if top is not None and getattr(top, "flow_style", False):
            return [insertion(top.start_mark.index + 1, f'"repos": [{json.dumps(entry)}]' + ", " * bool(members))]
        end = re.search(r"(?m)^\.\.\.\s*\Z|\Z", text)
        assert end
        gap = "\n" if text[: end.start()][-1:] not in ("", "\n") else ""
        return [insertion(end.start(), f"{gap}repos:\n{_item(entry)}\n")]
    key, repos = members["repos"]
    if repos.value and isinstance(repos, SequenceNode) and not repos.flow_style:
        return [_after_last_item(source, repos, entry)]
    if isinstance(repos, SequenceNode) and repos.value:
        return [insertion(repos.value[-1].end_mark.index, f", {json.dumps(entry)}")]
    written = text[repos.start_mark.index : repos.end_mark.index]
    if isinstance(repos, SequenceNode) and (top.flow_style or written != "[]"):
        return [insertion(repos.start_mark.index + 1, json.dumps(entry))]
    line_end = source.line_span(key.start_mark.line + 1)[1]
    start = len(text[: repos.start_mark.index].rstrip(" "))
    emptied = [Edit(start, repos.end_mark.index, "")] if written else []
    return [*emptied, insertion(line_end, f"\n{_item(entry, key.start_mark.column + 2)}")]


def _after_last_item(source: Source, repos: SequenceNode, entry: dict[str, Any]) -> Edit:
    """Put the entry before the blank lines and comments that lead to the next key."""
    lines = source.text[: repos.end_mark.index].split("\n")
    while not lines[-1].strip() or lines[-1].startswith("#"):
        lines.pop()
    dash = next(found for line in lines[repos.start_mark.line :] if (found := re.match(r"( *)-( *)", line)))
    return insertion(source.line_span(len(lines))[1], f"\n{_item(entry, len(dash[1]), 1 + max(len(dash[2]), 1))}")


def _item(entry: dict[str, Any], offset: int = 2, width: int = 2) -> str:
    """Write the entry as an item of a list whose dashes stand `offset` columns in."""
    return as_yaml({"repos": [entry]}, offset, width).partition("\n")[2].rstrip("\n")
