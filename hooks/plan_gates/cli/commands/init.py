"""plan-gates init"""

import shutil
from argparse import ArgumentParser

from plan_gates.adoption.hook_entry import Origin, entry_for, files_pattern, installed_from, own_hooks, with_entry
from plan_gates.adoption.survey import survey
from plan_gates.cli.boundary import PASSED, emit_lines
from plan_gates.core.errors import UsageError
from plan_gates.core.source import Source
from plan_gates.editor.agents.entries import setup_of
from plan_gates.editor.agents.installing import install
from plan_gates.editor.agents.protocols import AGENTS
from plan_gates.engine.discovery import files_below
from plan_gates.engine.settings import open_workspace
from plan_gates.plan.conventions.structured import EVERY_PATTERN

_CONFIG = ".pre-commit-config.yaml"
_ABOUT = f"Add the hook to {_CONFIG} or, with --agent, to a coding agent's settings. It asks nothing."


def run(argv: list[str]) -> int:
    parser = ArgumentParser(prog="plan-gates init", description=_ABOUT)
    parser.add_argument("--repo", metavar="URL", help="plan-gates' git URL (default: the one it was installed from)")
    parser.add_argument("--rev", help="its tag or commit (default: the one that is installed)")
    parser.add_argument("--agent", choices=AGENTS, action="append", help="have this agent check the plans it writes")
    flags = parser.parse_args(argv)
    if not flags.agent:
        _add_to_pre_commit(_origin(flags.repo, flags.rev))
    elif flags.repo or flags.rev:
        raise UsageError(f"--repo and --rev are for {_CONFIG}. Run init once with them, and once with --agent.")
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


def _add_to_pre_commit(origin: Origin | None) -> None:
    workspace = open_workspace()
    names = files_below(workspace, "")
    files = files_pattern(workspace, names)
    source, was = Source(_CONFIG, ""), None
    if workspace.exists(_CONFIG):
        source = workspace.read(_CONFIG)
        was = source.to_bytes()
    lines = survey(workspace, names)
    if hooks := own_hooks(source):
        lines.append(f"{_CONFIG} already runs {', '.join(hook['id'] for hook in hooks)}; nothing changed.")
        if files != EVERY_PATTERN and any(hook["id"] == "plan-gates" and hook.get("files") != files for hook in hooks):
            lines += [
                "Your settings add places for plans. To cover them, give the hook this line:",
                f"  files: {files}",
            ]
    else:
        workspace.write(_CONFIG, with_entry(source, entry_for(origin, files)).to_bytes(), was=was)
        lines.append(f"Added the hook plan-gates to {_CONFIG}.")
        if origin is None:
            lines.append(
                "It is a local hook, which needs plan-gates on PATH. For pre-commit.ci, give --repo and --rev."
            )
        lines += ["Next:", "  plan-gates baseline    # accept what the old plans hold", "  pre-commit install"]
    emit_lines(lines)


def _origin(repo: str | None, rev: str | None) -> Origin | None:
    installed = installed_from()
    if installed and repo in (None, installed.repo):
        return Origin(installed.repo, rev or installed.rev)
    if repo and rev:
        return Origin(repo, rev)
    if repo or rev:
        raise UsageError("give both --repo and --rev: this installation does not tell the other one.")
    return None
