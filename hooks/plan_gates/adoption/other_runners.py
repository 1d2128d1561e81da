"""Adds the check where neither pre-commit nor prek runs git's hooks: Husky, lefthook, or any `core.hooksPath`."""

import os
import posixpath
import re
from contextlib import suppress
from typing import NamedTuple

from plan_gates.adoption.yaml_edits import member_insertion
from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.locations import is_outside
from plan_gates.core.source import Source
from plan_gates.documents.yaml_file import load_yaml
from plan_gates.repo.workspace import Workspace

_COMMAND = "plan-gates check --staged"
_SCRIPT_LINE = f"{_COMMAND} || exit 1"
_LEFTHOOK_FILES = [
    f"{stem}.{extension}"
    for extension in ("yml", "yaml", "json", "jsonc", "toml")
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
]
_RUNS_US = r"(?m)^[^#\n]*\bplan-gates\W+check\b"
_RUNS_THE_CONFIG = r"(?m)^[^#\n]*(?:\bhook-impl\b|\b(?:pre[-_]commit|prek) +run\b|\bprek *$)"
# Husky 8 runs the script again from the line that loads husky.sh, so what stands above that would run twice.
_SCRIPT_HEAD = r"(?:#!.*\n)?(?:(?:#.*\n|\n)*\. .*husky\.sh.*\n)?"


class HookRunner(NamedTuple):
    name: str
    file: str  # This script or configuration says what runs before a commit.
    install: str | None = None  # This command has git use it.


class ManualStep(UsageError):
    def __init__(self, step: str) -> None:
        super().__init__(f"commits are not checked yet, since init cannot safely do this step itself. {step}")


def other_runner(workspace: Workspace) -> HookRunner | None:
    """Return what runs the repository's hooks, unless that is pre-commit, prek or nothing yet."""
    if workspace.repository is None:
        return None
    git = workspace.repository.git
    folder = os.fsdecode(git.run("rev-parse", "--git-path", "hooks")).rstrip("\n")
    script = workspace.name_of(workspace.path(os.path.join(folder, "pre-commit")))
    is_moved = bool(git.run("config", "--get", "core.hooksPath", statuses=(0, 1)))
    if not is_moved and runs_the_config(workspace, script):
        return None
    if is_moved and posixpath.basename(posixpath.dirname(script)) == "_":  # Husky 9 writes that folder afresh.
        return HookRunner("Husky", posixpath.normpath(f"{script}/../../pre-commit"))
    if lefthook := next(filter(workspace.exists, _LEFTHOOK_FILES), None):
        return HookRunner("lefthook", lefthook, "lefthook install")
    if is_moved:
        return HookRunner("core.hooksPath", script)
    return HookRunner("Husky", ".husky/pre-commit", "npx husky") if workspace.exists(".husky") else None


def runs_the_config(workspace: Workspace, file: str) -> bool:
    """Tell whether the file hands over to pre-commit or prek."""
    return _matches(workspace, file, _RUNS_THE_CONFIG)


def add_to_runner(workspace: Workspace, runner: HookRunner) -> list[str]:
    """Return the lines that tell what was done. If it raises ManualStep, it has changed nothing."""
    shown = workspace.shown(runner.file)
    is_unused = runner.name == "core.hooksPath" and not os.access(workspace.path(runner.file), os.X_OK)
    if is_unused and workspace.exists(runner.file):
        raise ManualStep(f"Make {shown} executable, or git skips it, and have it run `{_SCRIPT_LINE}`.")
    if _matches(workspace, runner.file, _RUNS_US):
        return [f"{shown} already runs plan-gates; nothing changed."]
    (_add_to_lefthook if runner.name == "lefthook" else _add_to_script)(workspace, runner)
    return [f"Added `{_COMMAND}` to {shown}, for {runner.name}. Everyone who commits needs plan-gates on PATH."]


def _matches(workspace: Workspace, file: str, pattern: str) -> bool:
    with suppress(Unreadable):  # The file is absent, or is a compiled program.
        return bool(re.search(pattern, workspace.read(file).text))
    return False


def _add_to_lefthook(workspace: Workspace, runner: HookRunner) -> None:
    old = workspace.read(runner.file)
    new = _with_lefthook_command(old) if runner.file.endswith((".yml", ".yaml")) else None
    if new is None:
        raise ManualStep(f"In {runner.file}, set `pre-commit.commands.plan-gates.run` to `{_COMMAND}`.")
    workspace.write(runner.file, new.to_bytes(), was=old.to_bytes())


def _with_lefthook_command(source: Source) -> Source | None:
    """Return None if the file has a layout or a shape that the edit does not suit."""
    wanted, job = load_yaml(source) or {}, {"run": _COMMAND}
    with suppress(UsageError, AttributeError):
        wanted.setdefault("pre-commit", {}).setdefault("commands", {}).setdefault("plan-gates", job)
        new = source.edited([member_insertion(source, ["pre-commit", "commands", "plan-gates"], job)])
        return new if load_yaml(new) == wanted else None
    return None


def _add_to_script(workspace: Workspace, runner: HookRunner) -> None:
    """Put the check first, since a script may end in `exec` or `exit`, and its last command gives its status."""
    name, path = runner.file, workspace.path(runner.file)
    by_hand = ManualStep(f"Have {path if is_outside(name) else workspace.shown(name)} run `{_SCRIPT_LINE}`.")
    if not _is_the_projects_own(workspace, name):
        raise by_hand
    if not workspace.exists(name):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        shebang = "" if runner.name == "Husky" else "#!/bin/sh\n"
        workspace.write(name, f"{shebang}{_SCRIPT_LINE}\n".encode(), was=None)
        os.chmod(path, 0o755)
        return
    old = workspace.read(name)
    if old.text.startswith("#!") and not re.match(r"#!.*\b(?:ba|da|k|z)?sh\b", old.text):
        raise by_hand
    text = old.text.removesuffix("\n") + "\n"
    new = old.rewritten(re.sub(_SCRIPT_HEAD, lambda head: f"{head[0]}{_SCRIPT_LINE}\n", text, count=1))
    workspace.write(name, new.to_bytes(), was=old.to_bytes())


def _is_the_projects_own(workspace: Workspace, name: str) -> bool:
    """A script elsewhere may serve other repositories, an ignored one is generated, and a link serves other hooks."""
    if is_outside(name) or workspace.links_out(name) or os.path.islink(workspace.path(name)):
        return False
    assert workspace.repository
    return not name.startswith(".git/") and not workspace.repository.git.is_ignored(name)
