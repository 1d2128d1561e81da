"""The flags that choose a model, for `review` and `fact-check`."""

import os
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from plan_gates.core.errors import UsageError
from plan_gates.reviewers.agent import AgentReviewer
from plan_gates.reviewers.agent_setups import SETUPS
from plan_gates.reviewers.asking import Asker
from plan_gates.reviewers.command import CommandReviewer
from plan_gates.reviewers.contract import Reviewer
from plan_gates.reviewers.server import ServerReviewer


def add_reviewer_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--agent", choices=SETUPS, help="a coding agent, run with its tools off in an empty folder (PLAN_GATES_AGENT)")
    add("--reviewer-command", metavar="CMD", help="reads a prompt on stdin, prints JSON (PLAN_GATES_REVIEWER_COMMAND)")
    add("--model", metavar="NAME", help="a model on an OpenAI-compatible server (PLAN_GATES_MODEL)")
    add("--base-url", metavar="URL", help="that server; there is no default (PLAN_GATES_BASE_URL)")
    add("--jobs", type=int, default=4, metavar="N", help="prompts to send at once (default: 4)")
    add("--timeout", type=float, default=600, metavar="SECONDS", help="for each answer (default: 600)")


def asker_for(flags: Namespace) -> Asker | None:
    """Return the reviewer that flags or the environment name, or None. A cloned file must not choose what runs."""
    if not (flags.jobs > 0 and flags.timeout > 0):
        raise UsageError("--jobs and --timeout must be above 0.")
    reviewer = _reviewer(flags)
    return Asker(reviewer, flags.jobs, flags.timeout) if reviewer else None


def _reviewer(flags: Namespace) -> Reviewer | None:
    """Return the one reviewer that is named. A flag overrides the variables of every other kind of reviewer."""
    agent, command, model, url = flags.agent, flags.reviewer_command, flags.model, flags.base_url
    if agent is None and command is None:
        if not (model or url):
            agent, command = _variable("AGENT"), _variable("REVIEWER_COMMAND")
        model, url = model or _variable("MODEL"), url or _variable("BASE_URL")

    server = model or url or None
    named = [each for each in (agent, command, server) if each is not None]
    if len(named) > 1:
        raise UsageError(
            "give either --agent, or --reviewer-command, or --model with --base-url. "
            "That also holds for their PLAN_GATES_ variables."
        )
    if agent is not None:
        return _agent_reviewer(agent)
    if command is not None:
        return CommandReviewer(command)
    if server is not None:
        return _server_reviewer(model, url)
    return None


def _variable(name: str) -> str | None:
    return os.environ.get(f"PLAN_GATES_{name}") or None


def _agent_reviewer(agent: str) -> Reviewer:
    if agent not in SETUPS:  # argparse checks only the flag
        raise UsageError(f"PLAN_GATES_AGENT must be one of {', '.join(SETUPS)}.")
    return AgentReviewer(agent)


def _server_reviewer(model: str | None, url: str | None) -> Reviewer:
    if not (model and url):
        raise UsageError("--model and --base-url go together; there is no default for either.")
    if find_spec("openai") is None:
        raise UsageError(
            "--model needs the package openai. Install plan-gates again with its extra, '.[review]', "
            "or give the hook `additional_dependencies: [openai]`."
        )
    return ServerReviewer(model, url, os.environ.get("PLAN_GATES_API_KEY"))
