"""Adds the hook to the configuration of pre-commit or prek, and keeps the rest of the file."""

import json
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array

from plan_gates.adoption.hook_entry import HOOK, HookRepository, entry_for, gates_of, missing_settings
from plan_gates.adoption.hook_setup import HookSetup
from plan_gates.adoption.plan_names import PlanNames
from plan_gates.adoption.repos_list import repo_insertion
from plan_gates.adoption.runner_filters import reach_of
from plan_gates.core.errors import UsageError
from plan_gates.core.source import Source
from plan_gates.documents.yaml_file import load_yaml
from plan_gates.repo.workspace import Workspace

PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"
# prek reads the first of these that is there. pre-commit reads only its own.
CONFIGS = ("prek.toml", PRE_COMMIT_CONFIG, ".pre-commit-config.yml")


def add_to_config(
    workspace: Workspace, name: str, origin: HookRepository | None, files: str, plans: PlanNames
) -> HookSetup:
    """Add the hook to the configuration, unless it has one of ours. `files` is the pattern that the hook needs."""
    old = workspace.read(name) if workspace.exists(name) else None
    source = old or Source(name, "")
    if hooks := _own_hooks(source):
        ids = ", ".join(hook["id"] for hook in hooks)
        told = [f"{name} already has {ids}; nothing changed."]
        for hook in hooks:
            if hook["id"] == HOOK:
                told += _advice_on_settings(source, missing_settings(hook, files))
    else:
        source = _with_entry(source, entry_for(origin, files))
        workspace.write(name, source.to_bytes(), was=old.to_bytes() if old else None)
        told = [f"Added the hook plan-gates to {name}. With `--fix`, it mends what has one right answer."]
        if not origin:
            told.append("It is a local hook, which needs plan-gates on PATH. For pre-commit.ci, give --repo and --rev.")
    setup = reach_of(name, _configuration(source), _own_hooks(source), plans)  # Do the hooks see every plan?
    return setup._replace(told=[*told, *setup.told])


def _advice_on_settings(source: Source, missing: dict[str, Any]) -> list[str]:
    """Return the lines that list the settings which a hook lacks, in the syntax of its file."""
    if not missing:
        return []
    separator = " =" if _is_toml(source) else ":"
    settings = [f"  {key}{separator} {_quoted(value)}" for key, value in missing.items()]
    return ["To have it see every plan, give the hook these settings:", *settings]


def _own_hooks(source: Source) -> list[dict[str, Any]]:
    """Return the configuration's hooks that run any of our gates. A malformed entry is passed over."""
    hooks = []
    for repo in _configuration(source).get("repos") or ():
        if isinstance(repo, dict) and isinstance(repo.get("hooks"), list):
            hooks += repo["hooks"]
    return [hook for hook in hooks if isinstance(hook, dict) and "id" in hook and gates_of(hook)]


def _with_entry(source: Source, entry: dict[str, Any]) -> Source:
    """Return the file with the entry last in `repos`. Raises UsageError unless that is the edit's only effect."""
    old = _configuration(source)
    old_repos = old.get("repos") or []
    wanted = {**old, "repos": [*old_repos, entry]}
    new = _with_toml_entry(source, entry) if _is_toml(source) else source.edited(repo_insertion(source, entry))
    with suppress(UsageError):
        if _configuration(new) == wanted:
            return new
    raise UsageError(f"{source.name} is laid out in a way that init cannot add to. Add to `repos`: {json.dumps(entry)}")


def _with_toml_entry(source: Source, entry: dict[str, Any]) -> Source:
    document = tomlkit.parse(source.text)
    if isinstance(repos := document.get("repos"), Array):
        repos.append(entry)
        return source.rewritten(tomlkit.dumps(document))
    # A `[[repos]]` table goes last in the file, so that it parts no comment from what the comment describes.
    before = ""
    if source.text:
        before = source.text.removesuffix("\n") + "\n\n"
    return source.rewritten(before + tomlkit.dumps({"repos": [entry]}))


def _configuration(source: Source) -> dict[str, Any]:
    """Return the file's settings. Raises UsageError if they are not those of pre-commit or prek."""
    document = _parsed(source)
    if not isinstance(document, dict) or not isinstance(document.get("repos"), list | None):
        advice = "" if _is_toml(source) else " Try `pre-commit migrate-config`."
        raise UsageError(f"{source.name} must be a mapping whose `repos` is a list.{advice}")
    return document


def _parsed(source: Source) -> Any:
    if not _is_toml(source):
        return load_yaml(source) or {}
    try:
        return tomlkit.parse(source.text).unwrap()
    except TOMLKitError as error:
        raise UsageError(f"{source.name} is not valid TOML: {error}") from error


def _is_toml(source: Source) -> bool:
    return source.name.endswith(".toml")


def _quoted(value: Any) -> str:
    """Return the value as JSON, whose strings, lists and booleans YAML and TOML both read."""
    return json.dumps(value, ensure_ascii=False)
