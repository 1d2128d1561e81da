"""The .shield.json that governs a file."""

import posixpath
from collections.abc import Mapping
from typing import Any, NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.core.locations import SHIELD_FOLDER, is_outside
from plan_gates.repo.workspace import Workspace

SHIELD_FILE = ".shield.json"


class ShieldProject(NamedTuple):
    home: str  # the folder that holds .shield.json; "" for the root
    output_dir: str  # from the workspace's root
    settings: Mapping[str, Any]


def shield_project(workspace: Workspace, folder: str) -> ShieldProject | None:
    """The project of the nearest .shield.json in or above the folder."""
    known: dict[str, ShieldProject | None] = workspace.memo.setdefault(ShieldProject, {})
    if folder not in known:
        known[folder] = _read_project(workspace, folder)
    return known[folder]


def _read_project(workspace: Workspace, folder: str) -> ShieldProject | None:
    name = posixpath.join(folder, SHIELD_FILE)
    if not workspace.exists(name):
        parent = posixpath.dirname(folder)
        return shield_project(workspace, parent) if parent != folder else None
    from plan_gates.documents.json_document import settings_in

    settings = settings_in(workspace.read(name))
    output_dir = (settings.get("output_dir") or SHIELD_FOLDER) if isinstance(settings, dict) else None
    if not isinstance(output_dir, str):
        raise UsageError(f"{name}: it must be a JSON object, and its `output_dir` a folder's name.")
    written = output_dir.replace("\\", "/")
    output_dir = posixpath.normpath(posixpath.join(folder, written))
    if (is_outside(output_dir) or written[1:3] == ":/") and not is_outside(folder):
        raise UsageError(f"{name}: `output_dir` must be a relative path inside the repository.")
    return ShieldProject(folder, "" if output_dir == "." else output_dir, settings)
