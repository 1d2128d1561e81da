"""The next step for a leak, fitted to what leaked."""

from plan_gates.core.source import Source
from plan_gates.gates.leaks.rewrite import Rewrite, is_private
from plan_gates.gates.leaks.rules import ENV_HOME, ENV_USER, HOME_PLAN_LINK
from plan_gates.gates.leaks.scan import Leak

_BRING_IT_IN = "Bring the content into the repository and name it by a relative path."
_FROM_HOME = "If it must stay outside the repository, write it as `~/…`, outside any quotes."
_FROM_THE_ROOT = (
    "It lies in this repository, but --fix cannot be sure of keeping the meaning here. Name it from the root, "
    "or start it with a placeholder such as `<repo>`, or in a command with `$(git rev-parse --show-toplevel)`."
)


def next_step(source: Source, leak: Leak, rewrite: Rewrite | None, is_in_a_checkout: bool) -> str:
    if rewrite and rewrite.is_sure:
        return f"Write `{rewrite.edit.text}` instead; --fix does that."
    if leak.rule is HOME_PLAN_LINK or (rewrite is None and is_private(source, leak)):
        return _BRING_IT_IN
    spelling = _FROM_THE_ROOT if is_in_a_checkout and rewrite is None else _other_spelling(leak, rewrite)
    return f"{spelling} {_setting(leak)}"


def _other_spelling(leak: Leak, rewrite: Rewrite | None) -> str:
    if leak.rule is ENV_USER:
        return "Write a placeholder, such as `<user>`."
    if rewrite is None:
        return _FROM_HOME if leak.end > leak.home_end else "Write `~`, or a placeholder such as `/home/<user>`."
    if rewrite.is_from_home:
        return f"If it is in each reader's own home folder, write `{rewrite.edit.text}`."
    if rewrite.edit.text.strip("/") == ".":
        return "If it is the root of this repository, write `.`."
    return f"If it means `{rewrite.edit.text}` in this repository, write that."


def _setting(leak: Leak) -> str:
    if leak.rule in (ENV_HOME, ENV_USER):
        return f"If your plans need the variable, set `{leak.rule.kind}: off` under `rules:` in .plan-gates.yaml."
    return "If the account is an example or a container's, list it under `safety.allowed_accounts`."
