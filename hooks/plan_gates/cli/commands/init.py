"""The command `plan-gates init` has a hook runner or a coding agent check the repository's plans.

For a hook runner, the check goes into one of two places:

- A "config", which is a configuration of pre-commit or prek, such as `.pre-commit-config.yaml`. This is the default.
  It is also the place if another runner calls one of those tools, as when Husky's script says `pre-commit run`.
- The other runner's own file, such as `.husky/pre-commit` or `lefthook.yml`. The list of configs is then empty.
"""

import shlex
import shutil
from argparse import ArgumentParser

from plan_gates import api
from plan_gates.adoption.hook_entry import HookRepository, files_pattern, installed_from
from plan_gates.adoption.hook_script import add_to_script, mode_obstacles
from plan_gates.adoption.hook_setup import HookSetup
from plan_gates.adoption.lefthook import add_to_lefthook, hook_obstacles
from plan_gates.adoption.old_plans import account_of
from plan_gates.adoption.other_runners import (
    HOOKS_PATH,
    HUSKY,
    LEFTHOOK,
    HookRunner,
    config_handed_to,
    installed_config,
    other_runner,
    switched_off,
    text_of,
)
from plan_gates.adoption.plan_names import PlanNames
from plan_gates.adoption.runner_config import CONFIGS, PRE_COMMIT_CONFIG, add_to_config
from plan_gates.adoption.shell_commands import CHECK
from plan_gates.adoption.survey import survey
from plan_gates.agents.entries import setup_of
from plan_gates.agents.installing import install
from plan_gates.agents.protocols import AGENTS
from plan_gates.agents.skill import install_skill, skill_file
from plan_gates.cli.boundary import PASSED, emit_lines, processes
from plan_gates.cli.progress import progress_line
from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.errors import UsageError
from plan_gates.core.invocation import command
from plan_gates.core.locations import is_outside
from plan_gates.engine.discovery import files_below
from plan_gates.engine.settings import open_workspace
from plan_gates.repo.workspace import Workspace

_ABOUT = (
    "Add the hook to the repository's hook runner: pre-commit, prek, Husky, lefthook or core.hooksPath. "
    "With --agent, add it to a coding agent's settings, and give the agent the skill check-plan. It asks nothing."
)
_NOT_ON_PATH = "plan-gates is not on your PATH, so the hook cannot run it yet. Install it with pipx or `uv tool`."


def run(argv: list[str]) -> int:
    parser = ArgumentParser(prog="plan-gates init", description=_ABOUT)
    parser.add_argument("--repo", metavar="URL", help="plan-gates' git URL (default: the one it was installed from)")
    parser.add_argument("--rev", help="its tag or commit (default: the one that is installed)")
    parser.add_argument("--agent", choices=AGENTS, action="append", help="have this agent check the plans it writes")
    flags = parser.parse_args(argv)
    if not flags.agent:
        _add_to_hook_runner(_origin(flags.repo, flags.rev), wants_config=bool(flags.repo or flags.rev))
    elif flags.repo or flags.rev:
        raise UsageError(
            "--repo and --rev are for pre-commit and prek. Run init once with them, and once with --agent."
        )
    else:
        _add_to_agents(flags.agent)
    return PASSED


def _add_to_agents(agents: list[str]) -> None:
    workspace = open_workspace()
    for agent in dict.fromkeys(agents):
        setup = setup_of(agent)
        file = workspace.shown(setup.file)
        if install(workspace, agent):
            emit_lines([f"Added `plan-gates hook {agent}` to {file}.", setup.next_step])
        else:
            emit_lines([f"{file} already runs `plan-gates hook {agent}`; nothing changed."])
    for name in dict.fromkeys(map(skill_file, agents)):
        emit_lines([install_skill(workspace, name)])
    if shutil.which("plan-gates") is None:
        emit_lines(["plan-gates is not on PATH, so the agent cannot run it yet. Install it with pipx or `uv tool`."])


def _add_to_hook_runner(origin: HookRepository | None, wants_config: bool) -> None:
    """Report on the project's plans, add the hook to its runner, and say what is left to do.

    `origin` is where a runner can install plan-gates from, if that is known.
    `wants_config` tells that the user gave --repo or --rev, which are meant for pre-commit and prek.
    """
    workspace = open_workspace()
    names = files_below(workspace, "")
    with progress_line() as progress:
        report = api.check(workspace.root, progress=progress, processes=processes())
    emit_lines([*survey(workspace, names), *account_of(report)])

    plans = PlanNames(workspace, names)
    runner = other_runner(workspace, names)  # None stands for pre-commit or prek.
    configs = _configs_to_extend(workspace, runner)
    if runner and not configs:
        setups = [_add_to_runner(workspace, runner, origin, plans)]
        if wants_config:
            emit_lines([f"With {runner.name}, --repo and --rev only tell a teammate what to install."])
    else:
        setups = [add_to_config(workspace, each, origin, files_pattern(workspace, names), plans) for each in configs]
    emit_lines(line for setup in setups for line in setup.told)

    obstacles = [obstacle for setup in setups for obstacle in setup.obstacles]
    obstacles += _obstacles_around_the_hook(workspace, runner, plans, configs)
    if obstacles:
        raise UsageError(f"not every plan is checked yet. {' '.join(obstacles)} Then run `{command('init')}` again.")

    is_on_path = command() == "plan-gates"  # Otherwise the command has its full path.
    is_installed_by_the_runner = bool(configs and origin)
    if not (is_on_path or is_installed_by_the_runner):
        emit_lines([_NOT_ON_PATH])
    emit_lines(_next_steps(workspace, report, runner, configs))
    if trial_names := setups[0].trial_names:  # free file names, under which the user can try the hook
        emit_lines(_trial_lines(workspace, trial_names[0], configs))


def _obstacles_around_the_hook(
    workspace: Workspace, runner: HookRunner | None, plans: PlanNames, configs: list[str]
) -> list[str]:
    """Return what would keep even a rightly written hook from running."""
    obstacles = []
    if runner and runner.name == LEFTHOOK:
        obstacles += hook_obstacles(workspace, runner.file, plans)
    elif runner:
        obstacles += mode_obstacles(workspace, runner)
    obstacles += switched_off(runner, runs_a_config=bool(configs))
    if not workspace.is_git:
        obstacles.append("This is not a git repository. Run `git init`.")
    return obstacles


def _next_steps(workspace: Workspace, report: api.Report, runner: HookRunner | None, configs: list[str]) -> list[str]:
    """Return the commands that the user has yet to run, under a heading."""
    steps = []
    if report.blocking and not workspace.exists(BASELINE_FILE):
        steps.append(f"{command('baseline')}    # accept what the committed plans hold")
    # Without another runner, there is always a configuration of pre-commit or prek.
    install_step = runner.install if runner else _install_step(configs[0])
    if install_step:
        steps.append(install_step)
    if not steps:
        return []
    where = "" if workspace.folder == workspace.root else ", in the repository's top folder"
    return [f"Next{where}:", *(f"  {step}" for step in steps)]


def _configs_to_extend(workspace: Workspace, runner: HookRunner | None) -> list[str]:
    """Return the configurations of pre-commit and prek that get our hook. Without another runner, there is always one.

    An empty list means that the other runner's own file gets the hook.
    """
    if runner is None:
        return _configs_without_a_runner(workspace)
    return _configs_called_by(workspace, runner)


def _configs_without_a_runner(workspace: Workspace) -> list[str]:
    """Return the configuration that git's hook names, or else the usual ones that exist, or else one to create."""
    config = installed_config(workspace)
    if config and _has_a_custom_name(config):
        custom = _file_in_the_project(workspace, config)
        if custom:
            return [custom]
    return _usual_configs(workspace) or [PRE_COMMIT_CONFIG]


def _configs_called_by(workspace: Workspace, runner: HookRunner) -> list[str]:
    """Return the existing configurations that the runner hands to pre-commit or prek."""
    handed_to = config_handed_to(workspace, runner)
    if handed_to is None:  # The runner calls neither pre-commit nor prek.
        return []
    if not _has_a_custom_name(handed_to):
        return _usual_configs(workspace)
    custom = _file_in_the_project(workspace, handed_to)
    return [custom] if custom else []


def _has_a_custom_name(config: str) -> bool:
    """Whether the configuration has a name such as `ci/hooks.yaml`. With "", the tool picks its usual file."""
    return config not in ("", *CONFIGS)


def _usual_configs(workspace: Workspace) -> list[str]:
    return list(filter(workspace.exists, CONFIGS))


def _file_in_the_project(workspace: Workspace, path: str) -> str | None:
    """Return the file's name from the root, or None if it is absent or lies outside the project."""
    name = workspace.name_of(workspace.path(path))
    if workspace.exists(name) and not is_outside(name):
        return name
    return None


def _add_to_runner(
    workspace: Workspace, runner: HookRunner, origin: HookRepository | None, plans: PlanNames
) -> HookSetup:
    if runner.name == LEFTHOOK:
        return add_to_lefthook(workspace, runner.file, origin, plans)
    if runner.name in (HUSKY, HOOKS_PATH):
        return add_to_script(workspace, runner, origin, plans)
    if CHECK in text_of(workspace, runner.file):
        return HookSetup([f"{runner.file} already runs plan-gates; nothing changed."], trial_names=plans.trials())
    return HookSetup(obstacles=[f"{runner.name} runs the hooks. In {runner.file}, have its pre-commit run `{CHECK}`."])


def _install_step(config: str) -> str | None:
    """Return the command that installs git's hook. A configuration under another name has its hook already."""
    if config not in CONFIGS:
        return None
    return "pre-commit install" if config == PRE_COMMIT_CONFIG else "prek install"


def _trial_lines(workspace: Workspace, trial: str, configs: list[str]) -> list[str]:
    """Return the commands that show the user a refusal.

    `git hook run` commits nothing, even if the hook passes. pre-commit wants its configuration staged.
    """
    plan, staged = shlex.quote(workspace.shown(trial)), shlex.join(map(workspace.shown, [trial, *configs]))
    return [
        "To see a refusal for yourself, and then clear it away:",
        f"  echo 'See /Users/sam/notes.md' > {plan} && git add {staged} && git hook run pre-commit",
        f"  git rm -f {plan}",
    ]


def _origin(repo: str | None, rev: str | None) -> HookRepository | None:
    """Return the repository and revision from which a runner can install plan-gates, or None if they are unknown."""
    installed = installed_from()
    if installed and repo in (None, installed.repo):
        return HookRepository(installed.repo, rev or installed.rev)
    if repo and rev:
        return HookRepository(repo, rev)
    if repo or rev:
        raise UsageError("give both --repo and --rev: this installation does not tell the other one.")
    return None
