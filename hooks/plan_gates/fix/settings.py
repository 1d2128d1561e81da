"""Changes one setting by editing the file's text, so that its comments and layout stay."""

import json
import re
from contextlib import suppress

from ruamel.yaml import YAML, MappingNode, SequenceNode

from plan_gates.api import Edit
from plan_gates.core.errors import UsageError
from plan_gates.core.source import Source
from plan_gates.documents.yaml_edits import member_insertion
from plan_gates.documents.yaml_file import load_yaml


def setting_edit(source: Source, section: str, key: str, value: str | list[str]) -> Edit | None:
    """Text replaces the setting, and a list's one item is added to it. None if the file's layout allows no edit."""
    wanted = load_yaml(source) or {}
    members = wanted[section] = dict(wanted.get(section) or {})
    members[key] = value if isinstance(value, str) else [*(members.get(key) or ()), *value]
    edit = _edit(source, [section, key], value)
    with suppress(UsageError):
        if load_yaml(source.edited([edit])) == wanted:
            return edit
    return None


def _edit(source: Source, keys: list[str], value: str | list[str]) -> Edit:
    node, name, absent = YAML(typ="safe", pure=True).compose(source.text), None, list(keys)
    while absent and isinstance(node, MappingNode):
        member = next((each for each in node.value if each[0].value == absent[0]), None)
        if member is None:
            break
        (name, node), absent = member, absent[1:]
    if isinstance(node, SequenceNode):
        return _item_added(source, node, value[0])
    if isinstance(node, MappingNode) and node.flow_style:
        return _first_in_brackets(node, _in_flow_style(absent, value).removeprefix("{").removesuffix("}"))
    if name is None or isinstance(node, MappingNode):
        return _above_comments(source, member_insertion(source, keys, value))
    if node.value:  # a severity, or a null that is spelled out
        return Edit(node.start_mark.index, node.end_mark.index, _in_flow_style(absent, value))
    line_end = source.line_span(name.start_mark.line + 1)[1]
    below = "".join(f"{key}: " for key in absent) + _in_flow_style([], value)
    return Edit(line_end, line_end, f"\n{' ' * (name.start_mark.column + 2)}{below}")


def _item_added(source: Source, items: SequenceNode, item: str) -> Edit:
    if not items.value:
        return _first_in_brackets(items, _quoted(item))
    last = items.value[-1].end_mark
    if items.flow_style:
        return Edit(last.index, last.index, f", {_quoted(item)}")
    line_end = source.line_span(last.line + 1)[1]
    return Edit(line_end, line_end, f"\n{' ' * items.start_mark.column}- {_quoted(item)}")


def _first_in_brackets(node: MappingNode | SequenceNode, text: str) -> Edit:
    inside = node.start_mark.index + 1
    return Edit(inside, inside, f"{text}, " if node.value else text)


def _above_comments(source: Source, edit: Edit) -> Edit:
    """A comment stays with the key below it."""
    start = edit.start
    while start < len(source.text) and (comment := re.search(r"(?m)^ *#.*\n\Z", source.text[:start])):
        start = comment.start()
    return Edit(start, start, edit.text)


def _in_flow_style(keys: list[str], value: str | list[str]) -> str:
    text = value if isinstance(value, str) else f"[{_quoted(value[0])}]"
    for key in reversed(keys):
        text = f"{{{key}: {text}}}"
    return text


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
