"""The next step for a leak, fitted to what leaked."""

from collections.abc import Callable

from plan_gates.documents.shell import ROOT_COMMAND
from plan_gates.gates.leaks.home_path import is_an_agents_own
from plan_gates.gates.leaks.rewrite import Rewrite, Rewriter
from plan_gates.gates.leaks.rules import ENV_HOME, ENV_USER, HOME_PLAN_LINK
from plan_gates.gates.leaks.scan import Leak

_BRING_IT_IN = "Bring the content into the repository and name it by a relative path."
_FROM_HOME = "If it must stay outside the repository, write it as `~/…`, outside any quotes."
_FROM_THE_ROOT = (
    "It lies in this repository, but --fix cannot be sure of keeping the meaning here. Name it from the root, "
    f"or start it with a placeholder such as `<repo>`, or in a command with `{ROOT_COMMAND}`."
)


def next_step(
    text: str, leak: Leak, rewriter: Rewriter, rewrite: Rewrite | None, vouching_command: Callable[[str], str]
) -> str:
    """Return the advice for a leak. `vouching_command` spells the command that takes a folder for a checkout."""
    if rewrite and rewrite.is_sure:
        return f"Write `{rewrite.edit.text}` instead; --fix does that."
    if rewriter.is_in_a_checkout(leak):
        return f"{_FROM_THE_ROOT} {_setting(leak)}"
    if leak.rule is HOME_PLAN_LINK or is_an_agents_own(text, leak):
        return _BRING_IT_IN
    if folder := rewriter.folder_to_ask_about(leak):
        return f"If `{folder}` is a checkout of this repository, run `{vouching_command(folder)}`. {_setting(leak)}"
    return f"{_other_spelling(leak, rewrite)} {_setting(leak)}"


def _other_spelling(leak: Leak, rewrite: Rewrite | None) -> str:
    if leak.rule is ENV_USER:
        return "Write a placeholder, such as `<user>`."
    if rewrite:
        return (
            "If it is in this repository, name it from the root. "
            f"If it is in each reader's own home folder, write `{rewrite.edit.text}`."
        )
    if leak.end > leak.home_end:
        return _FROM_HOME
    return "Write `~`, or a placeholder such as `/home/<user>`."


def _setting(leak: Leak) -> str:
    if leak.rule in (ENV_HOME, ENV_USER):
        return f"If your plans need the variable, set `{leak.rule.kind}: off` under `rules:` in .plan-gates.yaml."
    return "If the account is an example or a container's, list it under `safety.allowed_accounts`."
