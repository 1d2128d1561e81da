"""Turns the names on a command line into the files of each gate."""

import os
from collections.abc import Sequence

from plan_gates.core.locations import EVERY_PATTERN, PLAN_PATTERN, SHIELD_PATTERN, is_markdown
from plan_gates.documents.workspace import Workspace
from plan_gates.engine.registry import Gate


def select_files(workspace: Workspace, gates: Sequence[Gate], arguments: Sequence[str]) -> dict[Gate, list[str]]:
    """A named file is taken wherever it lies. A folder, or with no arguments the whole project, is searched."""
    names = [workspace.adopt(argument) for argument in arguments] or [""]
    folders = {name for name in names if os.path.isdir(workspace.path(name))}
    named = [name for name in names if name not in folders]
    selected = {gate: named if len(gates) == 1 else _share_of(workspace, gate, named) for gate in gates}
    for folder in sorted(folders):
        from plan_gates.engine.discovery import files_below, matching

        below = files_below(workspace, folder)
        selected = {gate: [*files, *matching(workspace, gate.pattern, below)] for gate, files in selected.items()}
    return {gate: list(dict.fromkeys(files)) for gate, files in selected.items()}


def _share_of(workspace: Workspace, gate: Gate, named: list[str]) -> list[str]:
    """When all gates run, the path gate leaves out a plan's companions. Any other Markdown file is a draft plan."""
    from plan_gates.engine.discovery import claims

    if gate.pattern == SHIELD_PATTERN:
        return [name for name in named if claims(workspace, EVERY_PATTERN, name) or _is_shield_file(name)]
    if gate.pattern == PLAN_PATTERN:
        drafts = {name for name in named if is_markdown(name) and not _is_shield_file(name)}
        return [
            name
            for name in named
            if claims(workspace, PLAN_PATTERN, name) or (name in drafts and not claims(workspace, EVERY_PATTERN, name))
        ]
    return named


def _is_shield_file(name: str) -> bool:
    last = name.rpartition("/")[2].lower()
    return last in ("plan.json", "trd.md", "prd.md") or last.startswith("lld-")
