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

# Matches `notes/plans/a.md` and `api-plan.md`.
_LIKE_A_PLAN = r"(?i)(?:^|/)(?:(?:[\w-]+[-_])?plans?/.*|(?:[^/]*[-_.])?(?:plan|tasks)(?:[-_][^/]*)?\.\w+)$"
# Matches `plan-template.md` and `skills/plan.md`.
_NO_PLAN = (
    r"(?i)template|fixture|example|testdata|(?:^|/)(?:commands|skills|agents|prompts|workflows|readme\.md)(?:/|$)"
)
_UP_TO_A_PLAN_FOLDER = r"(?i)(?:.*/)?(?:[\w-]+[-_])?plans?/"  # Matches `notes/old-plans/`.
_LISTED = 5  # globs


def survey(workspace: Workspace, names: Sequence[str]) -> list[str]:
    return [_found(list(matching(workspace, MOVES, names))), *_elsewhere(workspace, names)]


def _found(plans: list[str]) -> str:
    if not plans:
        return f"Found no plans yet. If they live elsewhere, list them under `plans.include` in {CONFIG_FILE}."
    by_convention = Counter(map(_convention_of, plans))
    counts = ", ".join(f"{name} ({count})" for name, count in by_convention.most_common())
    return f"Found {counted(len(plans), 'plan')}: {counts}."


def _convention_of(plan: str) -> str:
    for convention in CONVENTIONS:
        if re.search(convention.pattern, plan):
            return convention.name
    return "your own places"


def _elsewhere(workspace: Workspace, names: Sequence[str]) -> list[str]:
    """Return the lines that tell of plans in unknown places, and how to have those checked."""
    left_out = [name for name in names if _looks_like_a_plan(name) and not _is_accounted_for(workspace, name)]
    if not left_out:
        return []
    others = f" and {len(left_out) - 1} more" if len(left_out) > 1 else ""
    lines = [
        f"Not checked, though the name suggests a plan: {left_out[0]}{others}.",
        f"To check such files, add this to {CONFIG_FILE} and run `plan-gates init` again:",
        "  plans:",
        "    include:",
    ]
    for glob, _ in Counter(map(_glob_for, left_out)).most_common(_LISTED):
        escaped = glob.replace("'", "''")
        lines.append(f"      - '{escaped}'")
    return lines


def _looks_like_a_plan(name: str) -> bool:
    return is_markdown(name) and bool(re.search(_LIKE_A_PLAN, name)) and not re.search(_NO_PLAN, name)


def _is_accounted_for(workspace: Workspace, name: str) -> bool:
    """Whether the file is checked already, or is excluded on purpose."""
    return name in workspace.config.excluded_files or is_in_place(workspace, SAFETY, name)


def _glob_for(name: str) -> str:
    """Return the glob that takes in the file's folder of plans or, if it is in none, just the file."""
    if folder := re.match(_UP_TO_A_PLAN_FOLDER, name):
        return folder[0]
    if posixpath.dirname(name):
        return name
    return f"/{name}"  # A bare name would match in every folder.
