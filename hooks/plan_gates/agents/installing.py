"""Adds the hook to an agent's settings. It only inserts text, so every byte of the user's stays."""

import json
import os
import re
from textwrap import indent
from typing import Any

from plan_gates.agents.entries import AgentSetup, setup_of
from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.documents.json_document import JsonDocument, Path, dotted, settings_in
from plan_gates.repo.workspace import Workspace

_INDENT = r"(?m)^[ \t]+(?=\S)"  # Matches the white space that starts a line which is not blank.
_DEFAULT_INDENT = "  "


def install(workspace: Workspace, agent: str) -> bool:
    """Add the hook to the agent's settings, and return whether anything was added.

    If this raises UsageError or Unreadable, it has changed nothing.
    """
    setup = setup_of(agent)
    old = workspace.read(setup.file) if workspace.exists(setup.file) else None
    start = old if old and old.text.strip() else Source(setup.file, "{}\n")
    try:
        new = _with_hooks(start, setup, agent)
    except UsageError as error:
        hooks = json.dumps({event: [entry] for event, entry in setup.hooks.items()})
        advice = f"Nothing was changed. Fix the file and run this again, or add to its `hooks` yourself: {hooks}"
        raise UsageError(f"{error} {advice}") from error
    if new.text == start.text:
        return False
    make_folder_for(workspace, setup.file)
    workspace.write(setup.file, new.to_bytes(), was=old.to_bytes() if old else None)
    return True


def make_folder_for(workspace: Workspace, name: str) -> None:
    """Make the folder that will hold the file, unless a link leads out of the repository, which `write` refuses."""
    if workspace.links_out(name):
        return
    try:
        os.makedirs(os.path.dirname(os.path.realpath(workspace.path(name))), exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder of {workspace.shown(name)}: {error.strerror}.") from error


def _with_hooks(source: Source, setup: AgentSetup, agent: str) -> Source:
    """Return a copy of the settings that has each of the setup's hooks."""
    if setup.needs_version and "version" not in _container(source, (), dict):
        source = _with_last(source, (), "version", 1)
    if "hooks" not in _container(source, (), dict):
        source = _with_last(source, (), "hooks", {})
    for event, entry in setup.hooks.items():
        if event not in _container(source, ("hooks",), dict):
            source = _with_last(source, ("hooks",), event, [entry])
        elif not _runs_hook(_container(source, ("hooks", event), list), agent):
            source = _with_last(source, ("hooks", event), None, entry)
    return source


def _runs_hook(entries: list[Any], agent: str) -> bool:
    """Tell whether an entry runs the hook, even with `uv run` before it, or split into `command` and `args`."""
    # Matches `plan-gates hook claude`, and `plan-gates.exe", "args": ["hook", "claude`.
    call = rf"plan-gates(\.exe)?\W+(args\W+)?hook\W+{agent}\b"
    return any(re.search(call, json.dumps(entry)) for entry in entries)


def _container(source: Source, path: Path, shape: type) -> Any:
    """Return the object or list at the path. Raises UsageError if the value there is not of that shape."""
    value = settings_in(source)
    for step in path:
        value = value[step]
    if not isinstance(value, shape):
        line = JsonDocument(source).line(path)
        wanted = "a list" if shape is list else "an object"
        raise UsageError(f"{source.name}:{line}: {dotted(path)} must be {wanted}.")
    return value


def _with_last(source: Source, path: Path, key: str | None, value: Any) -> Source:
    """Return a copy with one more member in the object at the path or, without a key, one more item in the list."""
    node = JsonDocument(source).node(path)
    inside = source.text[node.start + 1 : node.end - 1]  # between the brackets
    has_members = bool(inside.strip())
    is_on_one_line = "\n" not in inside
    label = f"{json.dumps(key)}: " if key else ""
    if has_members and is_on_one_line:
        addition = f", {label}{json.dumps(value)}"
    else:
        margin = _margin_at(source.text, node.start)
        step = _indent_step(source.text)
        member = label + json.dumps(value, indent=step)
        addition = "\n" + indent(member, margin + step)
        if has_members:
            addition = f",{addition}"
        if is_on_one_line:  # The brackets were empty, and the closing one now needs a line of its own.
            addition += f"\n{margin}"
    after_last_member = node.start + 1 + len(inside.rstrip())
    return source.edited([Edit(after_last_member, after_last_member, addition)])


def _margin_at(text: str, offset: int) -> str:
    """Return the white space that starts the line on which the offset lies."""
    line_start = text.rfind("\n", 0, offset) + 1
    line = text[line_start:offset]
    return line.removesuffix(line.lstrip())


def _indent_step(text: str) -> str:
    """Return one level of the file's indentation, which is that of its first indented line."""
    first = re.search(_INDENT, text)
    return first[0] if first else _DEFAULT_INDENT
