"""Changes one setting by editing the file's text, so that its comments and layout stay.

YAML has two styles. Block style has a key or an item to a line; flow style has brackets, as in `{a: [b, c]}`.
An addition takes the style of what it is added to.

A setting is a key in a section, and is changed in one of two ways:

    "off"       A string replaces the value:             `path_missing: high` becomes `path_missing: off`.
    ["b.md"]    A list's one item is added to the rest:  `exclude: [a.md]` becomes `exclude: [a.md, "b.md"]`.

The parser gives each part of the file as a node, which knows its place in the text. The `value` of a node is its
content: the pairs of a MappingNode, the items of a SequenceNode, or the text of a single word.
"""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from ruamel.yaml import YAML, MappingNode, SequenceNode

from plan_gates.api import Edit
from plan_gates.core.errors import UsageError
from plan_gates.core.source import Source
from plan_gates.documents.yaml_edits import member_insertion
from plan_gates.documents.yaml_file import load_yaml

_INDENT = 2  # spaces
_COMMENT_AS_LAST_LINE = r"(?m)^ *#.*\n\Z"  # Matches `  # why` and its line end, at the very end of a text.


class _Reached(NamedTuple):
    """How far a path of keys leads into the file. For `rules`, `x` in a file with `rules: {}`, it leads to `rules`."""

    key_node: Any  # the last key that the file has, or None if it lacks even the first
    node: Any  # what stands under that key, or else the whole file
    absent_keys: list[str]


def setting_edit(source: Source, section: str, key: str, value: str | list[str]) -> Edit | None:
    """Return the edit that changes a setting in either way, or None if the file's layout allows none."""
    wanted = _settings_after(source, section, key, value)
    edit = _edit(source, [section, key], value)
    with suppress(UsageError):  # The edit may have broken the YAML.
        if load_yaml(source.edited([edit])) == wanted:
            return edit
    return None


def _settings_after(source: Source, section: str, key: str, value: str | list[str]) -> Any:
    """Return the data that the file should hold after the change."""
    settings = load_yaml(source) or {}
    members = dict(settings.get(section) or {})
    if isinstance(value, str):
        members[key] = value
    else:
        old_items = members.get(key) or ()
        members[key] = [*old_items, *value]
    settings[section] = members
    return settings


def _edit(source: Source, keys: list[str], value: str | list[str]) -> Edit:
    """Return the edit that suits what the file has under the keys. The caller must test the result."""
    reached = _follow(source, keys)
    node = reached.node
    if isinstance(node, SequenceNode):  # exclude: [a.md]
        return _item_added(source, node, value[0])
    if isinstance(node, MappingNode) and node.flow_style:  # rules: {other: off}
        member = _in_flow_style(reached.absent_keys, value).removeprefix("{").removesuffix("}")
        return _first_in_brackets(node, member)
    is_block_mapping = isinstance(node, MappingNode)  # `rules:`, with other keys on the lines below
    lacks_the_section = reached.key_node is None  # as an empty file does
    if is_block_mapping or lacks_the_section:
        return _above_comments(source, member_insertion(source, keys, value))
    if node.value:  # `path_missing: high` or `rules: null`, where the word is replaced
        return Edit(node.start_mark.index, node.end_mark.index, _in_flow_style(reached.absent_keys, value))
    return _below_bare_key(source, reached, value)


def _follow(source: Source, keys: list[str]) -> _Reached:
    """Follow the nested keys as far as the file has them."""
    root = YAML(typ="safe", pure=True).compose(source.text)
    reached = _Reached(key_node=None, node=root, absent_keys=keys)
    while deeper := _one_key_deeper(reached):
        reached = deeper
    return reached


def _one_key_deeper(reached: _Reached) -> _Reached | None:
    """Follow the next key. Return None if no key is left, or if the file lacks it."""
    if not reached.absent_keys or not isinstance(reached.node, MappingNode):
        return None
    next_key, *later_keys = reached.absent_keys
    for key_node, node in reached.node.value:
        if key_node.value == next_key:
            return _Reached(key_node, node, later_keys)
    return None


def _below_bare_key(source: Source, reached: _Reached, value: str | list[str]) -> Edit:
    """Return the edit that puts the setting on a new line, below a key such as `rules:` that nothing follows."""
    key_start = reached.key_node.start_mark
    indent = " " * (key_start.column + _INDENT)
    new_keys = "".join(f"{each}: " for each in reached.absent_keys)
    return _line_below(source, key_start.line, indent + new_keys + _in_flow_style([], value))


def _item_added(source: Source, items: SequenceNode, item: str) -> Edit:
    """Return the edit that puts the item last in the list."""
    if not items.value:
        return _first_in_brackets(items, _quoted(item))
    end_of_last = items.value[-1].end_mark
    if items.flow_style:
        return Edit(end_of_last.index, end_of_last.index, f", {_quoted(item)}")
    indent = " " * items.start_mark.column
    return _line_below(source, end_of_last.line, f"{indent}- {_quoted(item)}")


def _line_below(source: Source, yaml_line: int, text: str) -> Edit:
    """Return the edit that adds a line below another. The YAML parser counts lines from 0, and Source from 1."""
    _, line_end = source.line_span(yaml_line + 1)
    return Edit(line_end, line_end, f"\n{text}")


def _first_in_brackets(node: MappingNode | SequenceNode, text: str) -> Edit:
    """Return the edit that puts the text just after the opening bracket."""
    inside = node.start_mark.index + 1
    if node.value:
        text += ", "
    return Edit(inside, inside, text)


def _above_comments(source: Source, insertion: Edit) -> Edit:
    """Move the insertion above the comment lines that it follows, since those describe the key below them."""
    start = insertion.start
    if start >= len(source.text):  # No key follows.
        return Edit(start, start, insertion.text)
    while comment := re.search(_COMMENT_AS_LAST_LINE, source.text[:start]):
        start = comment.start()
    return Edit(start, start, insertion.text)


def _in_flow_style(keys: list[str], value: str | list[str]) -> str:
    """Return the value under the nested keys, such as `{rules: {path_missing: off}}`."""
    text = value if isinstance(value, str) else f"[{_quoted(value[0])}]"
    for key in reversed(keys):
        text = f"{{{key}: {text}}}"
    return text


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
