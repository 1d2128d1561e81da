"""Adds the check to the script that Husky or `core.hooksPath` has git run."""

import os
import re

from plan_gates.adoption.hook_entry import HookRepository
from plan_gates.adoption.hook_setup import HookSetup
from plan_gates.adoption.install_advice import refusal_without_the_program
from plan_gates.adoption.other_runners import HUSKY, HookRunner, text_of
from plan_gates.adoption.plan_names import PlanNames
from plan_gates.adoption.shell_commands import CHECK, runs_the_check
from plan_gates.core.invocation import shell_line
from plan_gates.core.locations import is_outside
from plan_gates.repo.workspace import Workspace

_LINE = f"{CHECK} || exit 1"
# Matches the top of a script, which stays above the check: `#!/bin/sh`, and then `. "$(dirname "$0")/_/husky.sh"`.
# Husky 8 runs the script again from the line that loads husky.sh, so a check above that line would run twice.
_SHEBANG = r"#!.*\n"
_COMMENTS_AND_BLANK_LINES = r"(?:#.*\n|\n)*"
_LOADING_OF_HUSKY = r"\. .*husky\.sh.*\n"
_HEAD = rf"(?:{_SHEBANG})?(?:{_COMMENTS_AND_BLANK_LINES}{_LOADING_OF_HUSKY})?"
# Matches `#!/bin/sh` and `#!/usr/bin/env bash`.
_SHEBANG_OF_A_SHELL = r"#!.*\b(?:ba|da|k|z)?sh\b"
_EXECUTABLE_IN_GIT = b"100755"


def add_to_script(
    workspace: Workspace, runner: HookRunner, origin: HookRepository | None, plans: PlanNames
) -> HookSetup:
    """Add the check to the runner's script, unless it is there already.

    The check goes first, since a script may end in `exec` or `exit`, and its last command gives its status.
    """
    name = runner.file
    text = text_of(workspace, name)
    shown = workspace.path(name) if is_outside(name) else workspace.shown(name)
    if runs_the_check(text, stops_on_error=runner.name == HUSKY):
        return HookSetup([f"{shown} already runs plan-gates; nothing changed."], trial_names=plans.trials())
    if not _is_for_a_shell(text) or not _is_the_projects_own(workspace, name):
        return HookSetup(obstacles=[f"Have {shown} run `{_LINE}` first; init cannot safely write to it."])
    told = [f"Added `{CHECK}` to {shown}, for {runner.name}. Everyone who commits needs plan-gates on PATH."]
    lines = f"{refusal_without_the_program(origin)}\n{_LINE}\n"
    if workspace.exists(name):
        old = workspace.read(name)
        new = old.rewritten(_with_lines_on_top(text, lines))
        workspace.write(name, new.to_bytes(), was=old.to_bytes())
    else:
        told += _create(workspace, runner, lines)
    return HookSetup(told, trial_names=plans.trials())


def _is_for_a_shell(script: str) -> bool:
    return not script.startswith("#!") or bool(re.match(_SHEBANG_OF_A_SHELL, script))


def _with_lines_on_top(script: str, lines: str) -> str:
    script = script.removesuffix("\n") + "\n"
    return re.sub(_HEAD, lambda head: head[0] + lines, script, count=1)


def mode_obstacles(workspace: Workspace, runner: HookRunner) -> list[str]:
    """Return an obstacle if git would skip the script for not being executable, here or in a clone."""
    name = runner.file
    if not (runner.is_run_by_git and workspace.repository and workspace.exists(name)):
        return []
    shown = workspace.shown(name)
    if not os.access(workspace.path(name), os.X_OK):
        mend = shell_line(["chmod", "+x", shown])
        return [f"Git skips {shown}, which is not executable. Run `{mend}`."]
    if _is_the_projects_own(workspace, name) and _ignores_modes(workspace):
        staged = workspace.repository.git.run("ls-files", "--stage", "--", f":(literal){name}")
        if not staged.startswith(_EXECUTABLE_IN_GIT):
            mend = shell_line(["git", "add", "--chmod=+x", shown])
            return [f"A clone would skip {shown}, as not executable. Run `{mend}`."]
    return []


def _create(workspace: Workspace, runner: HookRunner, lines: str) -> list[str]:
    """Write a new, executable script. Return what the user must be told beyond that."""
    path = workspace.path(runner.file)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    shebang = "#!/bin/sh\n" if runner.is_run_by_git else ""
    workspace.write(runner.file, f"{shebang}{lines}".encode(), was=None)
    os.chmod(path, 0o755)
    if not runner.is_run_by_git or not workspace.repository:
        return []
    if not _ignores_modes(workspace):
        return []
    workspace.repository.git.run("update-index", "--add", "--chmod=+x", "--", runner.file)
    return ["Staged it as executable, which `git add` would not do while core.fileMode is off."]


def _ignores_modes(workspace: Workspace) -> bool:
    """Whether git is set to overlook the executable bit of files on the disk."""
    assert workspace.repository
    return workspace.repository.git.run("config", "--bool", "core.fileMode", statuses=(0, 1)).strip() == b"false"


def _is_the_projects_own(workspace: Workspace, name: str) -> bool:
    """Whether the script is a plain file that the project can commit.

    A script elsewhere may serve other repositories, an ignored one is generated, and a link serves other hooks.
    """
    if is_outside(name) or workspace.links_out(name) or os.path.islink(workspace.path(name)):
        return False
    assert workspace.repository
    return not name.startswith(".git/") and not workspace.repository.git.is_ignored(name)
