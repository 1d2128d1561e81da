"""Finds the settings of pre-commit or prek that keep plans from a hook.

For example, a top-level `exclude: ^docs/` hides `docs/plans/a.md` from every hook. An "obstacle" is a sentence that
names such a setting and says how to change it. The "manifest" is the .pre-commit-hooks.yaml that plan-gates ships.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from plan_gates.adoption.hook_entry import gates_of
from plan_gates.adoption.hook_setup import HookSetup, hiding
from plan_gates.adoption.plan_names import SAMPLES, PlanNames, matches_a_glob
from plan_gates.adoption.shell_commands import COMMIT_STAGES
from plan_gates.core.errors import UsageError
from plan_gates.engine.registry import MOVES, SAFETY

_HOOK_FILTERS = ("files", "exclude", "types", "types_or", "exclude_types")
_TYPE_BY_EXTENSION = {"md": "markdown", "yml": "yaml", "txt": "plain-text", "sh": "shell", "py": "python"}


def reach_of(file: str, config: dict[str, Any], hooks: Sequence[dict[str, Any]], plans: PlanNames) -> HookSetup:
    """Return what keeps plans from our hooks in a configuration, and the file names with which to try the hooks.

    A hook that is kept for another stage is fine beside one for commits.
    """
    at_commit = [_with_manifest(hook) for hook in hooks if _runs_at_commit(config, hook)]
    if not at_commit:
        key = "its `stages`" if hooks[0].get("stages") else "`default_stages`"
        return HookSetup(
            obstacles=[f"In {file}, {hooks[0]['id']} does not run at a commit. Add `pre-commit` to {key}."]
        )
    try:
        obstacles = [each for hook in at_commit for each in _obstacles(file, config, hook, plans)]
        leak_hooks = [hook for hook in at_commit if SAFETY in gates_of(hook)]
        trials = [name for name in plans.trials() if any(_passes(name, config, hook) for hook in leak_hooks)]
    except (re.error, TypeError, KeyError) as error:
        raise UsageError(f"{file} has a filter that init cannot read, so it may hide plans: {error}") from error
    if COMMIT_STAGES.isdisjoint(config.get("default_install_hook_types", COMMIT_STAGES)):
        obstacles.append(f"In {file}, add `pre-commit` to `default_install_hook_types`, or no commit runs a hook.")
    told = [] if leak_hooks else ["No hook there looks for leaks at a commit. `plan-gates` and `check-plan-safety` do."]
    return HookSetup(told=told, obstacles=list(dict.fromkeys(obstacles)), trial_names=trials)


def _is_local(hook: dict[str, Any]) -> bool:
    """Whether the configuration defines the hook in full. Any other takes its defaults from our manifest."""
    return "entry" in hook


def _with_manifest(hook: dict[str, Any]) -> dict[str, Any]:
    """Return the hook with the `files` that our manifest gives it by default."""
    if _is_local(hook):
        return hook
    return {"files": "|".join(gate.pattern for gate in gates_of(hook)), **hook}


def _runs_at_commit(config: dict[str, Any], hook: dict[str, Any]) -> bool:
    stages = hook.get("stages")
    if not stages and _is_local(hook):  # For any other hook, the manifest's stages outrank `default_stages`.
        stages = config.get("default_stages")
    return not stages or not COMMIT_STAGES.isdisjoint(stages)


def _obstacles(file: str, config: dict[str, Any], hook: dict[str, Any], plans: PlanNames) -> Iterator[str]:
    if gates_of(hook) == (MOVES,):  # It finds its plans itself.
        return
    if hook.get("pass_filenames") is False and _needs_file_names(hook):
        yield f"In {file}, {hook['id']} is given no plans. Remove its `pass_filenames`."
    names = plans.of(gates_of(hook))
    for key in ("files", "exclude"):
        hidden = [name for name in names if _hides(config, key, name)]
        yield from hiding(f"The top-level `{key}` of {file}", hidden, "Move it to the hooks that need it.")
    for key in _HOOK_FILTERS:
        hidden = [name for name in names if _hides(hook, key, name)]
        if key == "files" and _suits_future_plans(names, hidden):
            continue
        yield from hiding(f"In {file}, the `{key}` of {hook['id']}", hidden, "Change it to let them through.")


def _needs_file_names(hook: dict[str, Any]) -> bool:
    """Whether the hook checks only the files that the runner names. A local one does if it says `--from-runner`."""
    if not _is_local(hook):
        return True
    return "--from-runner" in str(hook["entry"])


def _suits_future_plans(names: Sequence[str], hidden: list[str]) -> bool:
    """Whether the project has no plan yet, and a filter lets through one of the sample names that stand in for them."""
    has_only_samples = all(name in SAMPLES for name in names)
    hides_them_all = hidden == names
    return has_only_samples and not hides_them_all


def _passes(name: str, config: dict[str, Any], hook: dict[str, Any]) -> bool:
    return not any(_hides(settings, key, name) for settings in (config, hook) for key in _HOOK_FILTERS)


def _hides(settings: dict[str, Any], key: str, name: str) -> bool:
    """Whether the filter under this key keeps the file from a hook."""
    value = settings.get(key)
    if value is None:
        return False
    if key == "files":
        return not _matches(name, value)
    if key == "exclude":
        return _matches(name, value)
    extension = name.rpartition(".")[2].lower()
    types = {"file", "text", "non-executable", _TYPE_BY_EXTENSION.get(extension, extension)}
    if key == "types":
        return not types.issuperset(value)
    if not value:
        return False
    has_a_listed_type = not types.isdisjoint(value)
    if key == "types_or":
        return not has_a_listed_type
    return has_a_listed_type  # `exclude_types`


def _matches(name: str, pattern: Any) -> bool:
    """Whether the name matches a regular expression, or prek's `{glob: ...}`."""
    if isinstance(pattern, dict):
        return matches_a_glob(name, pattern["glob"])
    return bool(re.search(pattern, name))
