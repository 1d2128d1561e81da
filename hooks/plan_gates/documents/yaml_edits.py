"""Adds to a YAML file by inserting text, since a YAML library would re-indent the file and drop some comments.

A layout can always be one that these functions do not foresee, so the caller must parse the result and compare it.
"""

import io
from textwrap import indent
from typing import Any

from ruamel.yaml import YAML, MappingNode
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
        return insertion(len(source.text), "\n" * (source.text[-1:] not in ("", "\n")) + as_yaml(value))
    line_start = node.start_mark.index - node.start_mark.column
    return insertion(line_start, indent(as_yaml(value), " " * node.start_mark.column))


def insertion(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)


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


def as_yaml(value: Any, offset: int = 2, width: int = 2) -> str:
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 100_000
    yaml.indent(mapping=2, sequence=offset + width, offset=offset)
    yaml.dump(_with_words_on_one_line(value), stream)
    return stream.getvalue()
