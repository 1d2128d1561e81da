"""The .shield.json that governs a file."""

import posixpath
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.core.locations import SHIELD_FOLDER
from plan_gates.documents.json_document import settings_in
from plan_gates.documents.workspace import Workspace

SHIELD_FILE = ".shield.json"


class ShieldProject(NamedTuple):
    home: str  # the folder that holds .shield.json; "" for the root
    output_dir: str  # from the workspace's root
    settings: Mapping[str, Any]


@lru_cache(maxsize=4096)
def shield_project(workspace: Workspace, folder: str) -> ShieldProject | None:
    """The project of the nearest .shield.json in or above the folder."""
    name = posixpath.join(folder, SHIELD_FILE)
    if not workspace.exists(name):
        parent = posixpath.dirname(folder)
        return shield_project(workspace, parent) if parent != folder else None
    settings = settings_in(workspace.read(name))
    output_dir = (settings.get("output_dir") or SHIELD_FOLDER) if isinstance(settings, dict) else None
    if not isinstance(output_dir, str):
        raise UsageError(f"{name}: it must be a JSON object, and its `output_dir` a folder's name.")
    output_dir = posixpath.normpath(posixpath.join(folder, output_dir.replace("\\", "/")))
    if output_dir.split("/")[0] in ("", "..") and not folder.startswith(".."):
        raise UsageError(f"{name}: `output_dir` must be a relative path inside the repository.")
    return ShieldProject(folder, "" if output_dir == "." else output_dir, settings)
