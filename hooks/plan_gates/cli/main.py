"""plan-gates"""

from collections.abc import Sequence
from importlib import import_module

from plan_gates import __version__
from plan_gates.cli.boundary import PASSED, emit, guarded
from plan_gates.core.errors import UsageError
from plan_gates.core.text import nearest

# Each is a module of plan_gates.cli.commands with `run(argv) -> int`.
COMMANDS = {
    "check": "run the gates in one process",
    "fix": "go through the findings in a terminal, and choose how to mend each",
    "status": "tell what became of each plan, or set a branch beside its plan",
    "close": "mark the plans that are built or stale as finished, and archive them",
    "init": "add the hook to .pre-commit-config.yaml or, with --agent, to a coding agent",
    "baseline": "accept today's findings, so that only new ones block",
    "ignores": "list the ignore comments, and mark those that silence nothing",
    "explain": "tell what a kind of finding means",
    "schema": "print the JSON Schema of plan.json or of .plan-gates.yaml",
    "render": "print a Shield plan's milestone block",
    "hook": "answer a coding agent's event: check the plan that it wrote",
    "lsp": "serve findings to an editor, as a language server",
    "fact-check": "have a model read a plan beside the code that it speaks of",
    "review": "have models grade a plan, and write a verdict, an improved plan and pages",
    "verdict": "compute a review's verdict from its grades",
    "apply": "replace a plan with a review's improved plan",
}


def main(argv: Sequence[str] | None = None) -> int:
    return guarded("plan-gates", _dispatch, argv)


def _dispatch(argv: list[str]) -> int:
    if not argv:
        raise UsageError(f"name a command: {', '.join(COMMANDS)}. `plan-gates --help` describes them.")
    if argv[0] in COMMANDS:
        status: int = import_module(f"plan_gates.cli.commands.{argv[0].replace('-', '_')}").run(argv[1:])
        return status
    if argv[0] in ("-h", "--help"):
        rows = "".join(f"  {name:<12}{about}\n" for name, about in COMMANDS.items())
        emit(f"usage: plan-gates COMMAND [--help] ...\n\nCheck implementation plans.\n\ncommands:\n{rows}")
    elif argv[0] == "--version":
        emit(f"plan-gates {__version__}\n")
    else:
        guess = nearest(argv[0], COMMANDS)
        hint = f"Did you mean `{guess}`?" if guess else "`plan-gates --help` lists the commands."
        raise UsageError(f"unknown command `{argv[0]}`. {hint}")
    return PASSED
