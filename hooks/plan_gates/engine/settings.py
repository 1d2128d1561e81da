"""Opens a workspace with its settings."""

import os
import posixpath
from collections.abc import Mapping, Sequence
from typing import Any

from plan_gates.core.config import CONFIG_FILE, Config
from plan_gates.core.errors import UsageError
from plan_gates.engine.registry import configurable_kinds
from plan_gates.repo.workspace import View, Workspace


def open_workspace(
    folder: str = ".",
    arguments: Sequence[str] = (),
    view: View | None = None,
    texts: Mapping[str, bytes] | None = None,
    config: str | None = None,
) -> Workspace:
    if not os.path.isdir(folder):
        raise UsageError(f"{folder} is not a folder.")
    workspace = Workspace(folder, arguments, view)
    workspace.texts |= {workspace.adopt(name): text for name, text in (texts or {}).items()}
    if config is not None:
        if not os.path.exists(workspace.path(name := workspace.name_of(config))):
            raise UsageError(f"the settings file {config} does not exist. Check the name and the working directory.")
        workspace.config = _read_config(workspace, name)
    elif workspace.exists(CONFIG_FILE):
        workspace.config = _read_config(workspace, CONFIG_FILE)
    elif workspace.exists(".plan-gates.yml"):
        raise UsageError(f".plan-gates.yml is not read. Rename it to {CONFIG_FILE}.")
    return workspace


def _read_config(workspace: Workspace, name: str) -> Config:
    from plan_gates.documents.config_file import parse_settings
    from plan_gates.documents.yaml_file import position_in_yaml

    names = [name]
    merged: dict[str, Any] = {}
    while True:
        source = workspace.read(names[-1])
        settings = parse_settings(source, configurable_kinds())
        merged = _merged(settings, merged)
        if not (written := settings.get("extends")):
            return Config(merged, names)
        base = workspace.name_of(
            workspace.path(posixpath.join(posixpath.dirname(source.name), written.replace("\\", "/")))
        )
        if problem := _why_not_extended(workspace, written, base, names):
            line, column = position_in_yaml(source, ["extends"])
            raise UsageError(f"{source.name}:{line}:{column}: {problem}")
        names.append(base)


def _why_not_extended(workspace: Workspace, written: str, base: str, names: list[str]) -> str | None:
    if "://" in written:
        return "`extends` takes a local file, since the gates use no network. Copy it here, or use a submodule."
    if not os.path.exists(workspace.path(base)) and not workspace.is_off_disk(base) and not workspace.exists(base):
        return f"`extends` names {written}, and there is no {base}. The name counts from this file's folder."
    if os.path.realpath(workspace.path(base)) in (os.path.realpath(workspace.path(name)) for name in names):
        return f"`extends` goes round in a loop: {' → '.join([*names, base])}. Take one of them out."
    return None


def _merged(base: Any, own: Any) -> Any:
    """Mappings and lists add to the base's. Any other value replaces the base's."""
    if isinstance(base, dict) and isinstance(own, dict):
        return base | {key: _merged(base.get(key), value) for key, value in own.items()}
    if isinstance(base, list) and isinstance(own, list):
        return base + own
    return base if own is None else own
