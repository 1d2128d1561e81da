"""The flags that choose a model, for `review` and `fact-check`."""

import os
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from plan_gates.core.errors import UsageError
from plan_gates.reviewers.asking import Asker
from plan_gates.reviewers.command import CommandReviewer
from plan_gates.reviewers.server import ServerReviewer


def add_reviewer_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--reviewer-command", metavar="CMD", help="reads a prompt on stdin, prints JSON (PLAN_GATES_REVIEWER_COMMAND)")
    add("--model", metavar="NAME", help="a model on an OpenAI-compatible server (PLAN_GATES_MODEL)")
    add("--base-url", metavar="URL", help="that server; there is no default (PLAN_GATES_BASE_URL)")
    add("--jobs", type=int, default=4, metavar="N", help="prompts to send at once (default: 4)")
    add("--timeout", type=float, default=600, metavar="SECONDS", help="for each answer (default: 600)")


def asker_for(flags: Namespace) -> Asker | None:
    """Return the reviewer that flags or the environment name, or None. A cloned file must not choose what runs."""
    if not (flags.jobs > 0 and flags.timeout > 0):
        raise UsageError("--jobs and --timeout must be above 0.")
    command, model, url = flags.reviewer_command, flags.model, flags.base_url
    if command is None:
        command = None if model or url else os.environ.get("PLAN_GATES_REVIEWER_COMMAND") or None
        model, url = model or os.environ.get("PLAN_GATES_MODEL"), url or os.environ.get("PLAN_GATES_BASE_URL")
    if command is not None and (model or url):
        raise UsageError("give either --reviewer-command, or --model with --base-url.")
    if command is not None:
        return Asker(CommandReviewer(command), flags.jobs, flags.timeout)
    if model and url:
        if find_spec("openai") is None:
            raise UsageError(
                "--model needs the package openai. Install plan-gates again with its extra, '.[review]', "
                "or give the hook `additional_dependencies: [openai]`."
            )
        return Asker(ServerReviewer(model, url, os.environ.get("PLAN_GATES_API_KEY")), flags.jobs, flags.timeout)
    if model or url:
        raise UsageError("--model and --base-url go together; there is no default for either.")
    return None
