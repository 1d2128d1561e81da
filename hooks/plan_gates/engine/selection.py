"""Turns the names on a command line into the files of each gate."""

import os
from collections.abc import Sequence

from plan_gates.core.locations import is_markdown
from plan_gates.documents.workspace import Workspace
from plan_gates.engine.registry import SAFETY, SIDECAR, STRUCTURE, Gate, Reads


def select_files(workspace: Workspace, gates: Sequence[Gate], arguments: Sequence[str]) -> dict[Gate, list[str]]:
    """A named file is taken wherever it lies. A folder, or with no arguments the whole project, is searched."""
    names = [workspace.adopt(argument) for argument in arguments] or [""]
    folders = {name for name in names if os.path.isdir(workspace.path(name))}
    named = [name for name in names if name not in folders]
    selected = {gate: named if len(gates) == 1 else _share_of(workspace, gate, named) for gate in gates}
    for folder in sorted(folders):
        from plan_gates.engine.discovery import files_below, matching

        below = files_below(workspace, folder)
        selected = {gate: [*files, *matching(workspace, gate, below)] for gate, files in selected.items()}
    return {gate: list(dict.fromkeys(files)) for gate, files in selected.items()}


def _share_of(workspace: Workspace, gate: Gate, named: list[str]) -> list[str]:
    """When all gates run, a file in a known place goes to the gates of that place. Any other goes by its name."""
    from plan_gates.engine.discovery import is_in_place

    def is_own(name: str) -> bool:
        if is_in_place(workspace, gate, name):
            return True
        return gate.reads is _kind_by_name(name) and not any(
            is_in_place(workspace, other, name) for other in (STRUCTURE, SIDECAR, SAFETY)
        )

    return named if gate.reads is Reads.ANY_TEXT else list(filter(is_own, named))


def _kind_by_name(name: str) -> Reads:
    last = name.rpartition("/")[2].lower()
    if last in ("plan.json", "trd.md", "prd.md") or last.startswith("lld-"):
        return Reads.SHIELD
    return Reads.PLANS if is_markdown(last) else Reads.ANY_TEXT
