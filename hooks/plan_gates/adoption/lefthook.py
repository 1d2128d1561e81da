"""Reads what lefthook runs before a commit, and adds the check to it.

    pre-commit:             # the hook
      commands:
        lint:               # a job; jobs may also stand in a list `jobs`, and in a job's `group`
          run: make lint
          glob: "*.py"      # a filter

A job is sure if no filter can keep it from running on a commit.
"""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from plan_gates.adoption.hook_entry import HookRepository
from plan_gates.adoption.hook_setup import HookSetup, hiding
from plan_gates.adoption.install_advice import refusal_without_the_program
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
_HARMLESS_SKIPS = ("merge", "rebase", "merge-commit")  # These only repeat commits that were checked.
_JSON_STRING = r'"(?:\\.|[^"\\])*"'
# Matches `// note`, `/* note */` and a tab. It matches a string too, so that `"https://a.b"` can be kept whole.
_STRING_OR_NOT_YAML = rf"(?s)(?P<string>{_JSON_STRING})|//[^\n]*|/\*.*?\*/|\t"


def sure_commands(workspace: Workspace, file: str) -> list[str]:
    """Return the commands of the jobs that no filter of their own keeps from a commit."""
    hook = _pre_commit_hook(workspace, file)
    return [str(job.get("run", "")) for job in _sure_jobs(hook, hook)]


def add_to_lefthook(workspace: Workspace, file: str, origin: HookRepository | None, plans: PlanNames) -> HookSetup:
    """Add a job for the check, unless a sure job runs it. If the file cannot be edited, say what to add by hand."""
    if any(map(runs_the_check, sure_commands(workspace, file))):
        return HookSetup([f"{file} already runs plan-gates; nothing changed."], trial_names=plans.trials())
    hook = _pre_commit_hook(workspace, file)
    old = workspace.read(file)
    job = {"run": CHECK}
    if hook.get("files"):  # A job is skipped when the hook's `files` lists nothing, unless it has its own.
        job["files"] = _STAGED_FILES
    guarded_job = job | {"run": f"{refusal_without_the_program(origin)}; {CHECK}"}
    new = None
    if file.endswith((".yml", ".yaml")):
        new = _with_command(old, guarded_job)
    if new is None or _would_be_filtered(hook, job):
        settings = " and ".join(f"`{key}: {value}`" for key, value in job.items())
        step = f"In {file}, give `pre-commit.commands.{_NAME}` {settings}, and no other filter or excluded tag."
        return HookSetup(obstacles=[step])
    workspace.write(file, new.to_bytes(), was=old.to_bytes())
    told = f"Added `{CHECK}` to {file}, for lefthook. Everyone who commits needs plan-gates on PATH."
    return HookSetup([told], trial_names=plans.trials())


def _would_be_filtered(hook: dict[str, Any], job: dict[str, str]) -> bool:
    """Whether our new job would be filtered, once lefthook merges it with any settings under the same name."""
    commands = _mapping(hook.get("commands"))
    namesake = _mapping(commands.get(_NAME))
    return _is_filtered(hook, _NAME, namesake | job)


def hook_obstacles(workspace: Workspace, file: str, plans: PlanNames) -> list[str]:
    """Return an obstacle for each filter on the whole hook, which no job can get round."""
    hook = _pre_commit_hook(workspace, file)
    where = f"In {file} or a file that overrides it,"
    advice = "Move it to the jobs that need it."
    obstacles = []
    if _skips(hook):
        obstacles.append(f"{where} `pre-commit.skip` switches off every job for some commits. {advice}")
    if hook.get("only"):
        obstacles.append(f"{where} `pre-commit.only` switches off every job for some commits. {advice}")
    hidden = [name for name in plans.of() if matches_a_glob(name, hook.get("exclude") or [])]
    return obstacles + hiding(f"{where} `pre-commit.exclude`", hidden, advice)


def _sure_jobs(hook: dict[str, Any], parent: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield the sure jobs at any depth below `parent`, which is the hook itself or a job's group."""
    named_jobs: list[tuple[str | None, Any]] = list(_mapping(parent.get("commands")).items())
    for job in parent.get("jobs") or ():
        named_jobs.append((_mapping(job).get("name"), job))
    for name, job in named_jobs:
        if isinstance(job, dict) and not _is_filtered(hook, name, job):
            yield job
            yield from _sure_jobs(hook, _mapping(job.get("group")))


def _is_filtered(hook: dict[str, Any], name: str | None, job: dict[str, Any]) -> bool:
    """Whether any setting may keep the job from running on a commit."""
    tags = job.get("tags") or []
    if isinstance(tags, str):
        tags = tags.split()
    name_and_tags = [name, *tags]  # `exclude_tags` takes the names of jobs too.
    if any(map(job.get, _JOB_FILTERS)) or _skips(job):
        return True
    files_command = job.get("files") or hook.get("files")
    if files_command not in (None, _STAGED_FILES):
        return True
    return any(tag in name_and_tags for tag in hook.get("exclude_tags") or ())


def _skips(settings: dict[str, Any]) -> bool:
    """Whether the `skip` of a hook or a job passes over commits that need the check."""
    conditions = settings.get("skip") or []
    if not isinstance(conditions, list):
        conditions = [conditions]
    return any(condition not in _HARMLESS_SKIPS for condition in conditions)


def _pre_commit_hook(workspace: Workspace, file: str) -> dict[str, Any]:
    """Return the hook as lefthook merges it from the main file, those that it extends, and the local one."""
    extended = _settings(workspace, file).get("extends") or []
    local = (name.replace("lefthook.", "lefthook-local.") for name in FILES)
    hook: dict[str, Any] = {}
    for name in filter(workspace.exists, map(str, [file, *extended, *local])):
        hook = _merged(hook, _mapping(_settings(workspace, name).get("pre-commit")))
    return hook


def _merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Return the old settings with the new laid over them. Mappings are merged, and other values are replaced."""
    merged = old | new
    for key, value in new.items():
        if isinstance(value, dict):
            merged[key] = _merged(_mapping(old.get(key)), value)
    return merged


def _settings(workspace: Workspace, file: str) -> dict[str, Any]:
    source = workspace.read(file)
    if file.endswith(".toml"):
        try:
            return tomllib.loads(source.text)
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{file} is not valid TOML: {error}") from error
    if file.endswith((".json", ".jsonc")):  # Without its comments and tabs, it is YAML.
        text = re.sub(_STRING_OR_NOT_YAML, r"\g<string>", source.text)
        source = Source(file, text)
    return _mapping(load_yaml(source))


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _with_command(source: Source, job: dict[str, str]) -> Source | None:
    """Return the file with our job added, or None if it has a layout or a shape that the edit does not suit."""
    wanted = load_yaml(source) or {}
    with suppress(UsageError, AttributeError):  # The new text is no YAML, or one of these keys holds no mapping.
        wanted.setdefault("pre-commit", {}).setdefault("commands", {}).setdefault(_NAME, job)
        new = source.edited([member_insertion(source, ["pre-commit", "commands", _NAME], job)])
        return new if load_yaml(new) == wanted else None
    return None
