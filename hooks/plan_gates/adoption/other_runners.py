"""Finds what runs git's hooks, or will once the project is installed, where that is neither pre-commit nor prek.

- Husky runs the project's script `.husky/pre-commit`. A script in package.json, such as `"prepare": "husky"`, has
  `npm install` set it up. Version 9 generates wrappers in `.husky/_`; before that, git runs the script itself.
- lefthook runs the commands in a file such as `lefthook.yml`.
- With the git setting `core.hooksPath tools/hooks`, git runs the project's own `tools/hooks/pre-commit`.
"""

import json
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from plan_gates.adoption import lefthook
from plan_gates.adoption.shell_commands import config_run_by
from plan_gates.core.errors import Unreadable
from plan_gates.core.invocation import shell_line
from plan_gates.repo.workspace import Workspace

HUSKY, LEFTHOOK, HOOKS_PATH = "Husky", "lefthook", "core.hooksPath"
_INSTALL_SCRIPTS = ("prepare", "postinstall", "install", "preinstall")
# Matches `web/.husky`, after a quote if there is one.
_FOLDER = r"""["']?(?P<folder>[\w.][\w./@-]*)"""
# Matches `husky`, `husky install` and `husky web/.husky`, but neither `.husky` nor `husky-init`.
_HUSKY_CALL = rf"""(?x)
    (?<![.\w-]) husky (?![\w/.-])
    (?P<install> [ ]+ install\b )?
    (?: [ ]+ (?!\d>|init\b) {_FOLDER} )?  # Neither `2> /dev/null` nor `init` is a folder.
"""
# Matches `core.hooksPath tools/hooks`.
_HOOKS_PATH_SETTING = rf"core\.hooksPath +{_FOLDER}"
# Runners whose settings init cannot add to. Each writes git's hook afresh when it is installed.
# They are known by a key of package.json, or by a file.
_UNSUPPORTED_BY_PACKAGE_KEY = {"simple-git-hooks": "simple-git-hooks", "husky": "Husky 4", "gitHooks": "yorkie"}
# These match files such as `.simple-git-hooks.json` and `.huskyrc.yml`.
_UNSUPPORTED_BY_FILE = {r"\.?simple-git-hooks\.\w+": "simple-git-hooks", r"\.huskyrc.*|husky\.config\.js": "Husky 4"}


class HookRunner(NamedTuple):
    """A tool that runs git's hooks, as one project has set it up."""

    name: str
    file: str  # This script or configuration says what runs before a commit.
    install: str | None = None  # This command, run in the top folder, has git use it.
    is_run_by_git: bool = False  # The file must then be executable.


def other_runner(workspace: Workspace, names: Sequence[str]) -> HookRunner | None:
    """Return what runs the repository's hooks, unless that is pre-commit, prek or nothing yet.

    A runner that `npm install` sets up replaces whatever runs now. One of which there is only a file comes last.
    """
    if workspace.repository is None:
        return None
    script = git_hook(workspace)
    from_npm = list(_runners_from_npm(workspace, names))
    has_hooks_path = bool(workspace.repository.git.run("config", "--get", "core.hooksPath", statuses=(0, 1)))
    active = _runner_of(workspace, script) if has_hooks_path else None
    active_from_npm = _with_the_same_file(active, from_npm)
    if from_npm and active_from_npm is None:  # `npm install` would set up a runner that is not active yet.
        return from_npm[0]
    if active is None:
        return _runner_known_by_its_file(workspace, script)
    if _has_lost_its_generated_script(workspace, active, script):
        # Husky must be installed again, by the project's own command if package.json has one.
        return active_from_npm or active._replace(install="npx husky")
    return active


def _with_the_same_file(runner: HookRunner | None, others: list[HookRunner]) -> HookRunner | None:
    if runner is None:
        return None
    return next((other for other in others if other.file == runner.file), None)


def _has_lost_its_generated_script(workspace: Workspace, runner: HookRunner, script: str) -> bool:
    """Whether the runner is Husky 9, and the script that it generates for git is gone, as after `git clean`."""
    is_husky_9 = runner.name == HUSKY and not runner.is_run_by_git  # Earlier ones have git run the project's script.
    return is_husky_9 and not workspace.exists(script)


def _runner_known_by_its_file(workspace: Workspace, script: str) -> HookRunner | None:
    """Return lefthook or Husky if its file is there, and is no leftover from before pre-commit or prek."""
    has_lefthook_from_npm = LEFTHOOK in _dependencies(workspace, "")
    if _stays_with_pre_commit(workspace, script, has_lefthook_from_npm):
        return None
    if file := _lefthook_file(workspace):
        return HookRunner(LEFTHOOK, file, "npx lefthook install" if has_lefthook_from_npm else "lefthook install")
    if workspace.exists(".husky"):
        return _husky(workspace, "", ".husky", says_install=False)
    return None


def _stays_with_pre_commit(workspace: Workspace, script: str, has_lefthook_from_npm: bool) -> bool:
    """Whether git's hook runs pre-commit or prek, and will go on doing so."""
    if config_run_by(text_of(workspace, script)) is None:
        return False
    return not has_lefthook_from_npm  # That package writes its own hook over theirs when it is installed.


def _lefthook_file(workspace: Workspace) -> str | None:
    return next(filter(workspace.exists, lefthook.FILES), None)


def git_hook(workspace: Workspace) -> str:
    """Return the name of the script that git runs before a commit."""
    assert workspace.repository
    folder = os.fsdecode(workspace.repository.git.run("rev-parse", "--git-path", "hooks")).rstrip("\n")
    return workspace.name_of(workspace.path(os.path.join(folder, "pre-commit")))


def installed_config(workspace: Workspace) -> str | None:
    """Return the configuration that git's own hook gives to pre-commit or prek, if the hook names one."""
    if not workspace.is_git:
        return None
    return config_run_by(text_of(workspace, git_hook(workspace))) or None


def config_handed_to(workspace: Workspace, runner: HookRunner) -> str | None:
    """Return the configuration that the runner hands to pre-commit or prek, or None if it calls neither.

    `prek run -c ci.yaml` gives "ci.yaml". A plain `prek run` names no file, and gives "".
    """
    if runner.name == LEFTHOOK:
        configs = map(config_run_by, lefthook.sure_commands(workspace, runner.file))
        return next((each for each in configs if each is not None), None)
    return config_run_by(text_of(workspace, runner.file), stops_on_error=runner.name == HUSKY)


def switched_off(runner: HookRunner | None, runs_a_config: bool) -> list[str]:
    """Return an obstacle for each variable of this shell that has the check skipped."""
    values_that_skip: dict[str, list[str]] = {}
    if runs_a_config:
        values_that_skip |= {"SKIP": ["plan-gates"], "PREK_SKIP": ["plan-gates"]}
    if runner and runner.name == HUSKY:
        values_that_skip["HUSKY"] = ["0"]
    if runner and runner.name == LEFTHOOK:
        values_that_skip |= {"LEFTHOOK": ["0", "false"], "LEFTHOOK_EXCLUDE": ["plan-gates"]}
    obstacles = []
    for variable, values in values_that_skip.items():
        items = os.environ.get(variable, "").split(",")
        if any(item.strip() in values for item in items):
            obstacles.append(f"The variable {variable} switches the check off. Unset it.")
    return obstacles


def text_of(workspace: Workspace, file: str) -> str:
    with suppress(Unreadable):  # The file is absent, or is a compiled program.
        return workspace.read(file).text
    return ""


def _runner_of(workspace: Workspace, script: str) -> HookRunner:
    """Return the runner behind the script that `core.hooksPath` has git run."""
    folder = posixpath.dirname(script)
    if posixpath.basename(folder) == "_":  # Husky 9 generates `.husky/_`, and the project's script lies above that.
        return HookRunner(HUSKY, posixpath.normpath(f"{folder}/../pre-commit"))
    if "call_lefthook" in text_of(workspace, script) and (file := _lefthook_file(workspace)):
        return HookRunner(LEFTHOOK, file)
    if workspace.exists(f"{folder}/_/husky.sh"):  # an earlier Husky
        return HookRunner(HUSKY, script, is_run_by_git=True)
    return HookRunner(HOOKS_PATH, script, is_run_by_git=True)


def _runners_from_npm(workspace: Workspace, names: Sequence[str]) -> Iterator[HookRunner]:
    """Yield the runners that `npm install` sets up for the project's packages, from the top folder down."""
    homes = [posixpath.dirname(name) for name in names if posixpath.basename(name) == "package.json"]
    for home in sorted(homes, key=len):
        if runner := _runner_in_install_scripts(workspace, home):
            yield runner
    # A `.husky` folder is of Husky 5 or later. Beside it, an unsupported runner's settings are taken for leftovers.
    if not workspace.exists(".husky"):
        yield from _unsupported_runners(workspace)


def _runner_in_install_scripts(workspace: Workspace, home: str) -> HookRunner | None:
    """Return the runner that `npm install` sets up for the package in the folder `home`, which is "" at the top."""
    scripts = _member(_package(workspace, home), "scripts")
    command = "\n".join(str(scripts.get(each, "")) for each in _INSTALL_SCRIPTS)
    husky = re.search(_HUSKY_CALL, command)
    # Husky works only in the top folder. A package below gets there with `cd .. && husky`; any `cd` is taken for that.
    runs_at_the_top = not home or re.search(r"\bcd ", command)
    if husky and runs_at_the_top:
        folder = posixpath.normpath(husky["folder"] or ".husky")
        return _husky(workspace, home, folder, says_install=bool(husky["install"]))
    hooks_path = re.search(_HOOKS_PATH_SETTING, command)
    if hooks_path and not home:
        folder = hooks_path["folder"]
        script = posixpath.normpath(f"{folder}/pre-commit")
        return HookRunner(HOOKS_PATH, script, f"git config core.hooksPath {folder}", is_run_by_git=True)
    return None


def _unsupported_runners(workspace: Workspace) -> Iterator[HookRunner]:
    package = _package(workspace, "")
    for key, tool in _UNSUPPORTED_BY_PACKAGE_KEY.items():
        if _member(package, key):
            yield HookRunner(tool, "package.json")
    for pattern, tool in _UNSUPPORTED_BY_FILE.items():
        for name in workspace.names_in(""):
            if re.fullmatch(pattern, name):
                yield HookRunner(tool, name)


def _husky(workspace: Workspace, home: str, folder: str, says_install: bool) -> HookRunner:
    """Describe the Husky that the package in `home` installs, with its hooks in `folder`.

    Before version 9, the command is `husky install`, and git runs the project's script itself.
    """
    script = f"{folder}/pre-commit"
    is_old = _is_before_husky_9(workspace, home, script, says_install)
    words = ["npx", "--prefix", home, "husky"] if home else ["npx", "husky"]
    if is_old:
        words.append("install")
    if folder != ".husky":
        words.append(folder)
    return HookRunner(HUSKY, script, shell_line(words), is_run_by_git=is_old)


def _is_before_husky_9(workspace: Workspace, home: str, script: str, says_install: bool) -> bool:
    """Tell by the version that the package asks for or, if it names none, by how Husky is used."""
    version = str(_dependencies(workspace, home).get("husky"))
    if major := re.search(r"\d+", version):  # the `8` of `^8.0.3`
        return int(major[0]) < 9
    return says_install or "husky.sh" in text_of(workspace, script)


def _dependencies(workspace: Workspace, home: str) -> dict[str, Any]:
    package = _package(workspace, home)
    return _member(package, "dependencies") | _member(package, "devDependencies")


def _package(workspace: Workspace, home: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text_of(workspace, posixpath.join(home, "package.json")))
    return None


def _member(package: Any, key: str) -> dict[str, Any]:
    """Return the object under a key of package.json, or an empty one if anything else is there."""
    member = package.get(key) if isinstance(package, dict) else None
    return member if isinstance(member, dict) else {}
