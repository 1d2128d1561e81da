"""The command `plan-gates hook` answers one event of a coding agent."""

import json
import sys

from plan_gates.agents.answering import answer
from plan_gates.agents.protocols import AGENTS
from plan_gates.cli.boundary import PASSED, emit, say

# This does without argparse, which is slow to load and exits 2 on bad usage. To an agent, that is a refusal.
_USAGE = f"plan-gates hook {{{','.join(AGENTS)}}}"
_HELP = f"""usage: {_USAGE}

Read a coding agent's event on stdin, check the plan that it wrote or proposes, and answer in the agent's protocol.
It always exits 0. `plan-gates init --agent AGENT` has the agent run it.
"""


def run(argv: list[str]) -> int:
    if "-h" in argv or "--help" in argv or (sys.stdin and sys.stdin.isatty()):
        emit(_HELP)
    elif len(argv) != 1 or argv[0] not in AGENTS:
        problem = f"plan-gates: the plan was not checked: the hook's command names no agent. Write `{_USAGE}`."
        say(problem)
        emit(json.dumps({"systemMessage": problem}) + "\n")
    elif reply := answer(argv[0], sys.stdin.buffer.read() if sys.stdin else b""):
        emit(json.dumps(reply) + "\n")
    return PASSED
