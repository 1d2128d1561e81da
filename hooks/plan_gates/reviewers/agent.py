"""Asks a coding agent, with its tools off and in an empty folder.

In the repository an agent would run the project's hooks, and could attach a file that a plan names.
"""

import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from plan_gates.core.errors import UsageError
from plan_gates.reviewers.agent_setups import SETUPS
from plan_gates.reviewers.command import Command, reply_of

# Git sets such variables for its hooks, and an editor for its terminal. They would lead back to the repository.
_LEADS_TO_REPOSITORY = ("GIT_", "GEMINI_CLI_IDE_", "CLAUDE_PROJECT_DIR", "OLDPWD")

_WIDE_AT = "\N{FULLWIDTH COMMERCIAL AT}"
_WIDE_AT_IN_JSON = rf"{_WIDE_AT}|\\u[fF]{{2}}20"  # the sign itself, or its escape `\uff20`
_WIDE_AT_NOTE = f"Below, {_WIDE_AT} stands for the ordinary at sign, which is what the files really have.\n\n"


class AgentReviewer:
    def __init__(self, agent: str) -> None:
        self._agent = agent
        self._program = _installed_program(agent)
        self._setup = SETUPS[agent]()
        self.label = self._setup.title

    async def ask(self, prompt: str, schema: dict[str, Any]) -> str:
        if self._setup.attaches_at_names and "@" in prompt:
            # The agent's own escape, `\@`, would reach the model with its backslash, and spoil its quotes.
            reply = await self._reply(_WIDE_AT_NOTE + prompt.replace("@", _WIDE_AT))
            return re.sub(_WIDE_AT_IN_JSON, "@", reply)
        return await self._reply(prompt)

    async def _reply(self, prompt: str) -> str:
        # Windows cannot delete a folder in which one of the agent's programs still runs.
        with TemporaryDirectory(prefix="plan-gates-", ignore_cleanup_errors=True) as scratch:
            for name, text in self._setup.files.items():
                Path(scratch, name).write_text(text, encoding="utf-8")
            empty_folder = os.path.join(scratch, "plan-gates")
            os.mkdir(empty_folder)
            return await reply_of(self._command_in(empty_folder), prompt)

    def _command_in(self, folder: str) -> Command:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_LEADS_TO_REPOSITORY)}
        return Command(
            words=[self._program, *self._setup.arguments],
            name=self._setup.title,
            advice=f"Run `{self._agent}` by itself, to see that it is signed in and up to date.",
            folder=folder,
            environment=inherited | self._setup.variables | {"PWD": folder},
        )


def _installed_program(agent: str) -> str:
    """Return the path of the agent's program. One that is found through the current folder is refused."""
    program = shutil.which(agent)
    if program is None:
        raise UsageError(f"--agent {agent}: `{agent}` is not a program on PATH. Install it, or choose another agent.")
    if not os.path.isabs(program):  # Windows looks in the current folder before it looks on PATH.
        raise UsageError(
            f"--agent {agent} would run {program}, which may be the repository's own. "
            "Run this from another folder, or list only absolute folders in PATH."
        )
    return program
