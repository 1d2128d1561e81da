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

_NO_WRAPPING = 100_000  # a line width that no value reaches


def member_insertion(source: Source, keys: list[str], value: Any) -> Edit:
    """Return the edit that puts the value under the nested keys, of which the file may have the first few.

    The new text goes first in the innermost mapping that the keys lead to, or else at the end of the file.
    """
    node = YAML(typ="safe", pure=True).compose(source.text)
    absent_keys = list(keys)
    while absent_keys and isinstance(node, MappingNode):
        matches = [inner for key, inner in node.value if key.value == absent_keys[0]]
        if not matches:
            break
        node = matches[0]
        absent_keys.pop(0)
    for key in reversed(absent_keys):
        value = {key: value}
    if absent_keys == keys or not isinstance(node, MappingNode):
        return insertion(len(source.text), missing_line_end(source.text) + as_yaml(value))
    line_start = node.start_mark.index - node.start_mark.column
    return insertion(line_start, indent(as_yaml(value), " " * node.start_mark.column))


def missing_line_end(text: str) -> str:
    """Return the line end that must follow the text before a new line can start. Most texts need none."""
    if not text or text.endswith("\n"):
        return ""
    return "\n"


def insertion(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)


def _with_words_on_one_line(value: Any) -> Any:
    """Return the value with each list of strings set to be written on one line, as in `args: [--fix]`."""
    if isinstance(value, dict):
        return {key: _with_words_on_one_line(each) for key, each in value.items()}
    if not isinstance(value, list):
        return value
    items = CommentedSeq(map(_with_words_on_one_line, value))
    if all(isinstance(each, str) for each in value):
        items.fa.set_flow_style()
    return items


def as_yaml(value: Any, dash_column: int = 2, dash_width: int = 2) -> str:
    """Return the value as YAML. `dash_width` counts a list's dash and the spaces after it."""
    yaml, stream = YAML(), io.StringIO()
    yaml.width = _NO_WRAPPING
    yaml.indent(mapping=2, sequence=dash_column + dash_width, offset=dash_column)
    yaml.dump(_with_words_on_one_line(value), stream)
    return stream.getvalue()
