"""Adds the check to the script that Husky or `core.hooksPath` has git run."""

import os
import re

from plan_gates.adoption.hook_entry import HookRepository
from plan_gates.adoption.install_advice import refusal_without_the_program
from plan_gates.adoption.other_runners import HUSKY, HookRunner, text_of
from plan_gates.adoption.outcome import Outcome
from plan_gates.adoption.plan_names import PlanNames
from plan_gates.adoption.shell_commands import CHECK, runs_the_check
from plan_gates.core.invocation import shell_line
from plan_gates.core.locations import is_outside
from plan_gates.repo.workspace import Workspace

_LINE = f"{CHECK} || exit 1"
# Husky 8 runs the script again from the line that loads husky.sh, so what stands above that would run twice.
_HEAD = r"(?:#!.*\n)?(?:(?:#.*\n|\n)*\. .*husky\.sh.*\n)?"


def add_to_script(workspace: Workspace, runner: HookRunner, origin: HookRepository | None, plans: PlanNames) -> Outcome:
    """Put the check first, since a script may end in `exec` or `exit`, and its last command gives its status."""
    name, text = runner.file, text_of(workspace, runner.file)
    shown = workspace.path(name) if is_outside(name) else workspace.shown(name)
    told = [f"Added `{CHECK}` to {shown}, for {runner.name}. Everyone who commits needs plan-gates on PATH."]
    lines = f"{refusal_without_the_program(origin)}\n{_LINE}\n"
    is_for_a_shell = not text.startswith("#!") or re.match(r"#!.*\b(?:ba|da|k|z)?sh\b", text)
    if runs_the_check(text, stops_on_error=runner.name == HUSKY):
        told = [f"{shown} already runs plan-gates; nothing changed."]
    elif not (is_for_a_shell and _is_the_projects_own(workspace, name)):
        return Outcome(obstacles=[f"Have {shown} run `{_LINE}` first; init cannot safely write to it."])
    elif workspace.exists(name):
        old = workspace.read(name)
        new = old.rewritten(re.sub(_HEAD, lambda head: head[0] + lines, text.removesuffix("\n") + "\n", count=1))
        workspace.write(name, new.to_bytes(), was=old.to_bytes())
    else:
        told += _create(workspace, runner, lines)
    return Outcome(told, refused_trials=plans.trials())


def mode_obstacles(workspace: Workspace, runner: HookRunner) -> list[str]:
    """Git skips a script that is not executable, here or in a clone."""
    name = runner.file
    if not (runner.is_run_by_git and workspace.repository and workspace.exists(name)):
        return []
    shown = workspace.shown(name)
    if not os.access(workspace.path(name), os.X_OK):
        mend = shell_line(["chmod", "+x", shown])
        return [f"Git skips {shown}, which is not executable. Run `{mend}`."]
    if _is_the_projects_own(workspace, name) and _ignores_modes(workspace):
        staged = workspace.repository.git.run("ls-files", "--stage", "--", f":(literal){name}")
        if not staged.startswith(b"100755"):
            mend = shell_line(["git", "add", "--chmod=+x", shown])
            return [f"A clone would skip {shown}, as not executable. Run `{mend}`."]
    return []


def _create(workspace: Workspace, runner: HookRunner, lines: str) -> list[str]:
    path = workspace.path(runner.file)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    shebang = "#!/bin/sh\n" if runner.is_run_by_git else ""
    workspace.write(runner.file, f"{shebang}{lines}".encode(), was=None)
    os.chmod(path, 0o755)
    if not (runner.is_run_by_git and workspace.repository and _ignores_modes(workspace)):
        return []
    workspace.repository.git.run("update-index", "--add", "--chmod=+x", "--", runner.file)
    return ["Staged it as executable, which `git add` would not do while core.fileMode is off."]


def _ignores_modes(workspace: Workspace) -> bool:
    assert workspace.repository
    return workspace.repository.git.run("config", "--bool", "core.fileMode", statuses=(0, 1)).strip() == b"false"


def _is_the_projects_own(workspace: Workspace, name: str) -> bool:
    """A script elsewhere may serve other repositories, an ignored one is generated, and a link serves other hooks."""
    if is_outside(name) or workspace.links_out(name) or os.path.islink(workspace.path(name)):
        return False
    assert workspace.repository
    return not name.startswith(".git/") and not workspace.repository.git.is_ignored(name)
