"""plan-gates"""

from collections.abc import Sequence
from importlib import import_module

from plan_gates import __version__
from plan_gates.cli.boundary import PASSED, emit, guarded
from plan_gates.core.errors import UsageError
from plan_gates.core.text import nearest

# The commands, in the groups that `--help` shows. Each is a module of plan_gates.cli.commands with `run(argv) -> int`.
_GROUPS = {
    "Daily work": {
        "check": "run the gates in one process",
        "fix": "go through the findings in a terminal, and choose how to mend each",
        "explain": "tell what a kind of finding means",
        "status": "tell what became of each plan, or set a branch beside its plan",
        "close": "mark the plans that are built or stale as finished, and archive them",
    },
    "Set-up": {
        "init": "add the hook to this repository or, with --agent, to a coding agent",
        "baseline": "accept today's findings, so that only new ones block",
        "ignores": "list the ignore comments, and mark those that silence nothing",
        "schema": "print the JSON Schema of .plan-gates.yaml or of Shield's plan.json",
        "hook": "answer a coding agent's event: check the plan that it wrote",
        "lsp": "serve findings to an editor, as a language server",
    },
    "With a model": {
        "fact-check": "have a model check what a plan says against the code",
        "review": "have models grade a plan, and write a verdict, an improved plan and pages",
        "apply": "replace a plan with a review's improved plan",
    },
    "For Shield's files": {
        "render": "print a Shield plan's milestone block",
        "verdict": "compute a review's verdict from its grades",
    },
}
COMMANDS = [name for commands in _GROUPS.values() for name in commands]


def main(argv: Sequence[str] | None = None) -> int:
    return guarded("plan-gates", _dispatch, argv)


def _dispatch(argv: list[str]) -> int:
    if not argv:
        raise UsageError(f"name a command: {', '.join(COMMANDS)}. `plan-gates --help` describes them.")
    if argv[0] in COMMANDS:
        status: int = import_module(f"plan_gates.cli.commands.{argv[0].replace('-', '_')}").run(argv[1:])
        return status
    if argv[0] in ("-h", "--help"):
        emit(_help())
    elif argv[0] == "--version":
        emit(f"plan-gates {__version__}\n")
    else:
        guess = nearest(argv[0], COMMANDS)
        hint = f"Did you mean `{guess}`?" if guess else "`plan-gates --help` lists the commands."
        raise UsageError(f"unknown command `{argv[0]}`. {hint}")
    return PASSED


def _help() -> str:
    lines = ["usage: plan-gates COMMAND [--help] ...", "", "Check implementation plans."]
    for title, commands in _GROUPS.items():
        lines += ["", f"{title}:"]
        lines += [f"  {name:<12}{about}" for name, about in commands.items()]
    return "\n".join(lines) + "\n"
