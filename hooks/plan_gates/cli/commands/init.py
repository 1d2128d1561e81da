"""plan-gates init"""

from argparse import ArgumentParser

from plan_gates.cli.boundary import PASSED, emit_lines
from plan_gates.core.errors import UsageError
from plan_gates.documents.source import Source
from plan_gates.engine.discovery import files_below
from plan_gates.engine.hook_entry import Origin, entry_for, files_pattern, installed_from, own_hooks, with_entry
from plan_gates.engine.registry import EVERY_PATTERN
from plan_gates.engine.settings import open_workspace
from plan_gates.engine.survey import survey

_CONFIG = ".pre-commit-config.yaml"


def run(argv: list[str]) -> int:
    parser = ArgumentParser(prog="plan-gates init", description=f"Add the hook to {_CONFIG}. It asks nothing.")
    parser.add_argument("--repo", metavar="URL", help="plan-gates' git URL (default: the one it was installed from)")
    parser.add_argument("--rev", help="its tag or commit (default: the one that is installed)")
    flags = parser.parse_args(argv)
    origin = _origin(flags.repo, flags.rev)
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
    return PASSED


def _origin(repo: str | None, rev: str | None) -> Origin | None:
    installed = installed_from()
    if installed and repo in (None, installed.repo):
        return Origin(installed.repo, rev or installed.rev)
    if repo and rev:
        return Origin(repo, rev)
    if repo or rev:
        raise UsageError("give both --repo and --rev: this installation does not tell the other one.")
    return None
