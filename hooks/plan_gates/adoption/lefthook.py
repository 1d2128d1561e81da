"""Reads what lefthook runs before a commit, and adds the check to it."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from plan_gates.adoption.hook_entry import HookRepository
from plan_gates.adoption.install_advice import refusal_without_the_program
from plan_gates.adoption.outcome import Outcome, hiding
from plan_gates.adoption.plan_names import PlanNames, matches_a_glob
from plan_gates.adoption.shell_commands import CHECK, runs_the_check
from plan_gates.core.errors import UsageError
from plan_gates.core.source import Source
from plan_gates.documents.yaml_edits import member_insertion
from plan_gates.documents.yaml_file import load_yaml
from plan_gates.repo.workspace import Workspace

FILES = [
    f"{stem}.{extension}"
    for extension in ("yml", "yaml", "json", "jsonc", "toml")
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
]
_NAME = "plan-gates"
_JOB_FILTERS = ("glob", "root", "exclude", "file_types", "only")
_STAGED_FILES = "git diff --cached --name-only"


def sure_commands(workspace: Workspace, file: str) -> list[str]:
    """Return the commands of the jobs that no filter of their own keeps from a commit."""
    hook = _pre_commit_hook(workspace, file)
    return [str(job.get("run", "")) for job in _sure_jobs(hook, hook)]


def add_to_lefthook(workspace: Workspace, file: str, origin: HookRepository | None, plans: PlanNames) -> Outcome:
    if any(map(runs_the_check, sure_commands(workspace, file))):
        told = f"{file} already runs plan-gates; nothing changed."
    else:
        hook, old = _pre_commit_hook(workspace, file), workspace.read(file)
        # A job is skipped when the hook's `files` lists nothing, unless it has its own.
        job = {"run": CHECK} | ({"files": _STAGED_FILES} if hook.get("files") else {})
        guarded_job = job | {"run": f"{refusal_without_the_program(origin)}; {CHECK}"}
        new = _with_command(old, guarded_job) if file.endswith((".yml", ".yaml")) else None
        if new is None or _is_filtered(hook, _NAME, _mapping(_mapping(hook.get("commands")).get(_NAME)) | job):
            settings = " and ".join(f"`{key}: {value}`" for key, value in job.items())
            step = f"In {file}, give `pre-commit.commands.{_NAME}` {settings}, and no other filter or excluded tag."
            return Outcome(obstacles=[step])
        workspace.write(file, new.to_bytes(), was=old.to_bytes())
        told = f"Added `{CHECK}` to {file}, for lefthook. Everyone who commits needs plan-gates on PATH."
    return Outcome([told], refused_trials=plans.trials())


def hook_obstacles(workspace: Workspace, file: str, plans: PlanNames) -> list[str]:
    """Return the settings that hold for every job of the hook, so that no job can get round them."""
    hook = _pre_commit_hook(workspace, file)
    where = f"In {file} or a file that overrides it,"
    obstacles = [
        f"{where} `pre-commit.{key}` switches off every job for some commits. Move it to the jobs that need it."
        for key in ("skip", "only")
        if (_skips(hook) if key == "skip" else hook.get(key))
    ]
    hidden = [name for name in plans.of() if matches_a_glob(name, hook.get("exclude") or [])]
    return obstacles + hiding(f"{where} `pre-commit.exclude`", hidden, "Move it to the jobs that need it.")


def _sure_jobs(hook: dict[str, Any], parent: dict[str, Any]) -> Iterator[dict[str, Any]]:
    listed = ((_mapping(job).get("name"), job) for job in parent.get("jobs") or ())
    for name, job in (*_mapping(parent.get("commands")).items(), *listed):
        if isinstance(job, dict) and not _is_filtered(hook, name, job):
            yield job
            yield from _sure_jobs(hook, _mapping(job.get("group")))


def _is_filtered(hook: dict[str, Any], name: str | None, job: dict[str, Any]) -> bool:
    tags = job.get("tags") or []
    tags = [name, *(tags.split() if isinstance(tags, str) else tags)]
    return (
        any(map(job.get, _JOB_FILTERS))
        or _skips(job)
        or (job.get("files") or hook.get("files")) not in (None, _STAGED_FILES)
        or any(tag in tags for tag in hook.get("exclude_tags") or ())
    )


def _skips(settings: dict[str, Any]) -> bool:
    """A merge or a rebase only repeats commits that were checked."""
    skip = settings.get("skip") or []
    return any(each not in ("merge", "rebase", "merge-commit") for each in (skip if isinstance(skip, list) else [skip]))


def _pre_commit_hook(workspace: Workspace, file: str) -> dict[str, Any]:
    """Return the hook as lefthook merges it from the main file, those that it extends, and the local one."""
    extended = _settings(workspace, file).get("extends") or []
    local = (name.replace("lefthook.", "lefthook-local.") for name in FILES)
    hook: dict[str, Any] = {}
    for name in filter(workspace.exists, map(str, [file, *extended, *local])):
        hook = _merged(hook, _mapping(_settings(workspace, name).get("pre-commit")))
    return hook


def _merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    inner = {key: _merged(_mapping(old.get(key)), value) for key, value in new.items() if isinstance(value, dict)}
    return old | new | inner


def _settings(workspace: Workspace, file: str) -> dict[str, Any]:
    source = workspace.read(file)
    if file.endswith(".toml"):
        try:
            return tomllib.loads(source.text)
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{file} is not valid TOML: {error}") from error
    if file.endswith((".json", ".jsonc")):  # Without its comments and tabs, it is YAML.
        text = re.sub(r'(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|\t', r"\1", source.text)
        source = Source(file, text)
    return _mapping(load_yaml(source))


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _with_command(source: Source, job: dict[str, str]) -> Source | None:
    """Return None if the file has a layout or a shape that the edit does not suit."""
    wanted = load_yaml(source) or {}
    with suppress(UsageError, AttributeError):
        wanted.setdefault("pre-commit", {}).setdefault("commands", {}).setdefault(_NAME, job)
        new = source.edited([member_insertion(source, ["pre-commit", "commands", _NAME], job)])
        return new if load_yaml(new) == wanted else None
    return None
