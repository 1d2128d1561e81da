"""The command `plan-gates init` has a hook runner or a coding agent check the repository's plans."""

import shutil
from argparse import ArgumentParser

from plan_gates import api
from plan_gates.adoption.hook_entry import HookRepository, files_pattern, installed_from
from plan_gates.adoption.old_plans import account_of
from plan_gates.adoption.other_runners import add_to_runner, other_runner, runs_the_config
from plan_gates.adoption.runner_config import CONFIGS, PRE_COMMIT_CONFIG, add_to_config
from plan_gates.adoption.survey import survey
from plan_gates.cli.boundary import PASSED, emit_lines
from plan_gates.cli.progress import progress_line
from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.errors import UsageError
from plan_gates.editor.agents.entries import setup_of
from plan_gates.editor.agents.installing import install
from plan_gates.editor.agents.protocols import AGENTS
from plan_gates.engine.discovery import files_below
from plan_gates.engine.settings import open_workspace

_ABOUT = (
    "Add the hook to the repository's hook runner: pre-commit, prek, Husky, lefthook or core.hooksPath. "
    "With --agent, add it to a coding agent's settings. It asks nothing."
)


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
    if shutil.which("plan-gates") is None:
        emit_lines(["plan-gates is not on PATH, so the agent cannot run it yet. Install it with pipx or `uv tool`."])


def _add_to_hook_runner(origin: HookRepository | None, wants_config: bool) -> None:
    workspace = open_workspace()
    names = files_below(workspace, "")
    with progress_line() as progress:
        blocking = api.check(workspace.root, progress=progress).blocking
    emit_lines([*survey(workspace, names), *account_of(blocking)])

    runner = other_runner(workspace)
    configs = list(filter(workspace.exists, CONFIGS))
    if not configs and (wants_config or runner is None):
        configs = [PRE_COMMIT_CONFIG]
    for config in configs:
        emit_lines(add_to_config(workspace, config, origin, files_pattern(workspace, names)))
    if runner and not (configs and runs_the_config(workspace, runner.file)):
        emit_lines(add_to_runner(workspace, runner))

    steps = []
    if blocking and not workspace.exists(BASELINE_FILE):
        steps.append("plan-gates baseline    # accept what the old plans hold")
    if runner is None:
        steps.append("pre-commit install" if configs[0] == PRE_COMMIT_CONFIG else "prek install")
    elif runner.install:
        steps.append(runner.install)
    emit_lines(["Next:", *(f"  {step}" for step in steps)] if steps else [])


def _origin(repo: str | None, rev: str | None) -> HookRepository | None:
    installed = installed_from()
    if installed and repo in (None, installed.repo):
        return HookRepository(installed.repo, rev or installed.rev)
    if repo and rev:
        return HookRepository(repo, rev)
    if repo or rev:
        raise UsageError("give both --repo and --rev: this installation does not tell the other one.")
    return None
