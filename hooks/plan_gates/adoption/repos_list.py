"""Adds an entry to `repos` in the YAML configuration of pre-commit or prek, by inserting text.

YAML has two styles. Block style has an item to a line, after a dash. Flow style has brackets, as JSON does.
The entry is written in the style that the file uses. The caller must parse the result and compare it.
"""

import json
import re
from typing import Any

from ruamel.yaml import YAML, MappingNode, Node, SequenceNode

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.documents.yaml_edits import as_yaml, insertion, missing_line_end

# Matches the `...` that may end a YAML document, or else the end of the text.
_DOCUMENT_END = r"(?m)^\.\.\.\s*\Z|\Z"
# Matches the `  - ` that starts an item in block style.
_DASH = r"(?P<indent> *)-(?P<gap> *)"


def repo_insertion(source: Source, entry: dict[str, Any]) -> list[Edit]:
    """Return the edits that add the entry to the end of the list `repos`."""
    top = YAML(typ="safe", pure=True).compose(source.text)
    members = {}
    if isinstance(top, MappingNode):
        members = {key.value: (key, value) for key, value in top.value}
    if "repos" not in members:
        return [_new_list(source, top, entry, has_other_keys=bool(members))]
    key, repos = members["repos"]
    if not isinstance(repos, SequenceNode):  # `repos:` or `repos: null`
        return _in_place_of_empty_value(source, key, repos, entry)
    if repos.value and repos.flow_style:  # `repos: [{repo: local}]`
        return [insertion(repos.value[-1].end_mark.index, f", {json.dumps(entry)}")]
    if repos.value:
        return [_after_last_item(source, repos, entry)]
    if top.flow_style or _as_written(source, repos) != "[]":  # `{repos: []}`, or brackets that may hold a comment
        return [insertion(repos.start_mark.index + 1, json.dumps(entry))]
    return _in_place_of_empty_value(source, key, repos, entry)  # `repos: []`


def _new_list(source: Source, top: Node | None, entry: dict[str, Any], has_other_keys: bool) -> Edit:
    """Return the edit that gives `repos` to a file that lacks the key."""
    if top is not None and getattr(top, "flow_style", False):
        member = f'"repos": [{json.dumps(entry)}]'
        if has_other_keys:
            member += ", "
        return insertion(top.start_mark.index + 1, member)
    end = re.search(_DOCUMENT_END, source.text)
    assert end
    line_end = missing_line_end(source.text[: end.start()])
    return insertion(end.start(), f"{line_end}repos:\n{_item(entry)}\n")


def _in_place_of_empty_value(source: Source, key: Node, value: Node, entry: dict[str, Any]) -> list[Edit]:
    """Return the edits that delete a `null` or `[]` after the key, and start a list in block style below it."""
    edits = []
    if _as_written(source, value):
        before_value = source.text[: value.start_mark.index].rstrip(" ")
        edits.append(Edit(len(before_value), value.end_mark.index, ""))
    _, line_end = source.line_span(key.start_mark.line + 1)
    item = _item(entry, dash_column=key.start_mark.column + 2)
    return [*edits, insertion(line_end, f"\n{item}")]


def _as_written(source: Source, node: Node) -> str:
    return source.text[node.start_mark.index : node.end_mark.index]


def _after_last_item(source: Source, repos: SequenceNode, entry: dict[str, Any]) -> Edit:
    """Return the edit that adds the entry to a list in block style, indented like the list's first item."""
    lines = source.text[: repos.end_mark.index].split("\n")
    while not lines[-1].strip() or lines[-1].startswith("#"):  # These belong to the next key.
        lines.pop()
    dashes = (re.match(_DASH, line) for line in lines[repos.start_mark.line :])
    first_dash = next(filter(None, dashes))
    gap = first_dash["gap"] or " "
    item = _item(entry, dash_column=len(first_dash["indent"]), dash_width=len(f"-{gap}"))
    _, line_end = source.line_span(len(lines))
    return insertion(line_end, f"\n{item}")


def _item(entry: dict[str, Any], dash_column: int = 2, dash_width: int = 2) -> str:
    """Return the entry as an item in block style. `dash_width` counts the dash and the spaces after it."""
    whole_list = as_yaml({"repos": [entry]}, dash_column, dash_width)
    return whole_list.removeprefix("repos:\n").rstrip("\n")
