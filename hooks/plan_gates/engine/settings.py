"""Opens a workspace with its settings."""

import os
from collections.abc import Mapping, Sequence

from plan_gates.core.config import CONFIG_FILE
from plan_gates.core.errors import UsageError
from plan_gates.documents.workspace import View, Workspace
from plan_gates.engine.registry import configurable_kinds


def open_workspace(
    folder: str = ".", arguments: Sequence[str] = (), view: View | None = None, texts: Mapping[str, bytes] | None = None
) -> Workspace:
    if not os.path.isdir(folder):
        raise UsageError(f"{folder} is not a folder.")
    workspace = Workspace(folder, arguments, view)
    workspace.texts |= {workspace.adopt(name): text for name, text in (texts or {}).items()}
    if workspace.exists(CONFIG_FILE):
        from plan_gates.documents.config_file import parse_config

        workspace.config = parse_config(workspace.read(CONFIG_FILE), configurable_kinds())
    elif workspace.exists(".plan-gates.yml"):
        raise UsageError(f".plan-gates.yml is not read. Rename it to {CONFIG_FILE}.")
    return workspace
