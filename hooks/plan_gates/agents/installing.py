"""Adds the hook to an agent's settings. It only inserts text, so every byte of the user's stays."""

import json
import os
import re
from typing import Any

from plan_gates.agents.entries import AgentSetup, setup_of
from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Edit
from plan_gates.core.source import Source
from plan_gates.documents.json_document import JsonDocument, Path, dotted, settings_in
from plan_gates.repo.workspace import Workspace


def install(workspace: Workspace, agent: str) -> bool:
    """Return whether anything was added. If it raises UsageError or Unreadable, it has changed nothing."""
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
    return any(re.search(rf"plan-gates(\.exe)?\W+(args\W+)?hook\W+{agent}\b", json.dumps(each)) for each in entries)


def _container(source: Source, path: Path, shape: type) -> Any:
    value = settings_in(source)
    for step in path:
        value = value[step]
    if not isinstance(value, shape):
        line = JsonDocument(source).line(path)
        raise UsageError(f"{source.name}:{line}: {dotted(path)} must be {'a list' if shape is list else 'an object'}.")
    return value


def _with_last(source: Source, path: Path, key: str | None, value: Any) -> Source:
    """Return a copy with one more member in the object at the path or, without a key, one more item in the list."""
    node, text = JsonDocument(source).node(path), source.text
    inside = text[node.start + 1 : node.end - 1]
    end, comma = node.start + 1 + len(inside.rstrip()), "," if inside.strip() else ""
    label = f"{json.dumps(key)}: " if key else ""
    if comma and "\n" not in inside:
        return source.edited([Edit(end, end, f", {label}{json.dumps(value)}")])
    indents = re.findall(r"(?m)^[ \t]+(?=\S)", text)
    step = indents[0] if indents else "  "
    line = text[text.rfind("\n", 0, node.start) + 1 : node.start]
    outer = "\n" + line[: len(line) - len(line.lstrip())]
    member = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", outer + step)
    return source.edited([Edit(end, end, comma + member + ("" if "\n" in inside else outer))])
