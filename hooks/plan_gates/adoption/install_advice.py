"""Writes the part of a hook that tells a teammate who lacks plan-gates how to install it."""

import shlex

from plan_gates.adoption.hook_entry import HookRepository


def refusal_without_the_program(origin: HookRepository | None) -> str:
    """Return one line of sh that fails the hook, with advice, if plan-gates is not on PATH.

    It refuses every commit, since only the program can tell which files are plans.
    """
    advice = f"plan-gates is not on PATH, so plans cannot be checked. To install it, run {_install_step(origin)}."
    return f"command -v plan-gates > /dev/null || {{ echo {shlex.quote(advice)} >&2; exit 1; }}"


def _install_step(origin: HookRepository | None) -> str:
    # pip takes only a full URL: neither a folder, nor `git@host:path`.
    if origin and "://" in origin.repo:
        return f"`pipx install git+{origin.repo}@{origin.rev}`"
    return "`pipx install .` in a clone of plan-gates"
