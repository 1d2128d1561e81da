"""Adds to a YAML file by inserting text, since a YAML library would re-indent the file and drop some comments.

A layout can always be one that these functions do not foresee, so the caller must parse the result and compare it.
"""

import io
import json
import re
from textwrap import indent
from typing import Any

from ruamel.yaml import YAML, MappingNode, SequenceNode
from ruamel.yaml.comments import CommentedSeq

from plan_gates.core.findings import Edit
from plan_gates.core.source import Source


def member_insertion(source: Source, keys: list[str], value: Any) -> Edit:
    """Return the edit that puts the value under the nested keys, of which the file may have the first few."""
    node, depth = YAML(typ="safe", pure=True).compose(source.text), 0
    while isinstance(node, MappingNode) and (inner := [each for key, each in node.value if key.value == keys[depth]]):
        node, depth = inner[0], depth + 1
        if depth == len(keys):
            break
    for key in reversed(keys[depth:]):
        value = {key: value}
    if depth == 0 or not isinstance(node, MappingNode):
        return _at(len(source.text), "\n" * (source.text[-1:] not in ("", "\n")) + _dumped(value))
    line_start = node.start_mark.index - node.start_mark.column
    return _at(line_start, indent(_dumped(value), " " * node.start_mark.column))


def repo_insertion(source: Source, entry: dict[str, Any]) -> list[Edit]:
    """Return the edits that add the entry to the end of the list `repos`."""
    text, top = source.text, YAML(typ="safe", pure=True).compose(source.text)
    members = {key.value: (key, value) for key, value in top.value} if isinstance(top, MappingNode) else {}
    if "repos" not in members:
        if top is not None and getattr(top, "flow_style", False):
            return [_at(top.start_mark.index + 1, f'"repos": [{json.dumps(entry)}]' + ", " * bool(members))]
        end = re.search(r"(?m)^\.\.\.\s*\Z|\Z", text)
        assert end
        gap = "\n" if text[: end.start()][-1:] not in ("", "\n") else ""
        return [_at(end.start(), f"{gap}repos:\n{_item(entry)}\n")]
    key, repos = members["repos"]
    if repos.value and isinstance(repos, SequenceNode) and not repos.flow_style:
        return [_after_last_item(source, repos, entry)]
    if isinstance(repos, SequenceNode) and repos.value:
        return [_at(repos.value[-1].end_mark.index, f", {json.dumps(entry)}")]
    written = text[repos.start_mark.index : repos.end_mark.index]
    if isinstance(repos, SequenceNode) and (top.flow_style or written != "[]"):
        return [_at(repos.start_mark.index + 1, json.dumps(entry))]
    line_end = source.line_span(key.start_mark.line + 1)[1]
    start = len(text[: repos.start_mark.index].rstrip(" "))
    emptied = [Edit(start, repos.end_mark.index, "")] if written else []
    return [*emptied, _at(line_end, f"\n{_item(entry, key.start_mark.column + 2)}")]


def _after_last_item(source: Source, repos: SequenceNode, entry: dict[str, Any]) -> Edit:
    """Put the entry before the blank lines and comments that lead to the next key."""
    lines = source.text[: repos.end_mark.index].split("\n")
    while not lines[-1].strip() or lines[-1].startswith("#"):
        lines.pop()
    dash = next(found for line in lines[repos.start_mark.line :] if (found := re.match(r"( *)-( *)", line)))
    return _at(source.line_span(len(lines))[1], f"\n{_item(entry, len(dash[1]), 1 + max(len(dash[2]), 1))}")


def _at(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)


def _item(entry: dict[str, Any], offset: int = 2, width: int = 2) -> str:
    """Write the entry as an item of a list whose dashes stand `offset` columns in."""
    return _dumped({"repos": [entry]}, offset, width).partition("\n")[2].rstrip("\n")


def _with_words_on_one_line(value: Any) -> Any:
    """Write `args: [--fix]` as people do."""
    if isinstance(value, dict):
        return {key: _with_words_on_one_line(each) for key, each in value.items()}
    if not isinstance(value, list):
        return value
    items = CommentedSeq(map(_with_words_on_one_line, value))
    if all(isinstance(each, str) for each in value):
        items.fa.set_flow_style()
    return items


def _dumped(value: Any, offset: int = 2, width: int = 2) -> str:
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 100_000
    yaml.indent(mapping=2, sequence=offset + width, offset=offset)
    yaml.dump(_with_words_on_one_line(value), stream)
    return stream.getvalue()
