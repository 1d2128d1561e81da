"""Tells a new user which plans were found, and which files look like plans but are not checked."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence

from plan_gates.core.config import CONFIG_FILE
from plan_gates.core.locations import is_markdown
from plan_gates.core.text import counted
from plan_gates.engine.discovery import is_in_place, matching
from plan_gates.engine.registry import MOVES, SAFETY
from plan_gates.plan.conventions.table import CONVENTIONS
from plan_gates.repo.workspace import Workspace

_LIKE_A_PLAN = r"(?i)(?:^|/)(?:(?:[\w-]+[-_])?plans?/.*|(?:[^/]*[-_.])?(?:plan|tasks)(?:[-_][^/]*)?\.\w+)$"
_NO_PLAN = (
    r"(?i)template|fixture|example|testdata|(?:^|/)(?:commands|skills|agents|prompts|workflows|readme\.md)(?:/|$)"
)
_LISTED = 5


def survey(workspace: Workspace, names: Sequence[str]) -> list[str]:
    return [_found(list(matching(workspace, MOVES, names))), *_elsewhere(workspace, names)]


def _found(plans: list[str]) -> str:
    if not plans:
        return f"Found no plans yet. If they live elsewhere, list them under `plans.include` in {CONFIG_FILE}."
    by_convention = Counter(
        next((each.name for each in CONVENTIONS if re.search(each.pattern, plan)), "your own places") for plan in plans
    )
    counts = ", ".join(f"{name} ({count})" for name, count in by_convention.most_common())
    return f"Found {counted(len(plans), 'plan')}: {counts}."


def _elsewhere(workspace: Workspace, names: Sequence[str]) -> list[str]:
    alike = (name for name in names if is_markdown(name) and re.search(_LIKE_A_PLAN, name))
    left_out = [
        name
        for name in alike
        if not (
            re.search(_NO_PLAN, name) or name in workspace.config.excluded_files or is_in_place(workspace, SAFETY, name)
        )
    ]
    if not left_out:
        return []
    globs = [glob for glob, _ in Counter(map(_glob_for, left_out)).most_common(_LISTED)]
    return [
        f"Not checked, though the name suggests a plan: {left_out[0]}"
        + (f" and {len(left_out) - 1} more." if left_out[1:] else "."),
        f"To check such files, add this to {CONFIG_FILE} and run `plan-gates init` again:",
        "  plans:",
        "    include:",
        *(f"      - '{glob}'" for glob in (each.replace("'", "''") for each in globs)),
    ]


def _glob_for(name: str) -> str:
    folder = re.match(r"(?i)(?:.*/)?(?:[\w-]+[-_])?plans?/", name)
    return folder[0] if folder else name if posixpath.dirname(name) else f"/{name}"
