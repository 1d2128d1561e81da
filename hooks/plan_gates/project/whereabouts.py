"""Tells whether a file is a plan, by where it lies. Every command takes its answer from here.

A plan lies in one of three places:

- where a convention's pattern expects it, as docs/plans/tax.md does;
- where the setting `plans.include` says;
- in a feature's folder under the `output_dir` of .shield.json, as design/tax/plan.md does if that is "design".
"""

import posixpath
import re
from collections.abc import Callable

from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.locations import SHIELD_FOLDER, is_markdown
from plan_gates.plan.conventions.names import PLAN_PATTERN
from plan_gates.project.shield_settings import shield_project
from plan_gates.repo.workspace import Workspace

_SHIELD_DOCUMENTS = ("plan.json", "plan.md", "trd.md", "prd.md")


def is_plan(workspace: Workspace, name: str) -> bool:
    """Whether the file lies where plans do, by convention or by the settings."""
    if not is_markdown(name):
        return False
    if name in workspace.config.included_plans:
        return True
    try:
        return is_in_a_conventional_place(workspace, name, _is_named_as_a_plan)
    except (UsageError, Unreadable):
        # Any file that a plan merely names is asked about, so a broken .shield.json above it must not stop the run.
        # The gates report that file when they are given it, or a file that it governs.
        return False


def _is_named_as_a_plan(name: str) -> bool:
    return bool(re.search(PLAN_PATTERN, name))


def is_in_a_conventional_place(workspace: Workspace, name: str, fits: Callable[[str], bool]) -> bool:
    """Whether `fits` accepts the name, or the name that the file would have in Shield's default folder.

    The conventions' patterns know only that folder. So if `output_dir` is "design", `fits` is asked about both
    design/tax/plan.md and docs/shield/tax/plan.md. Raises UsageError or Unreadable for a broken .shield.json.
    """
    if fits(name):
        return True
    project = shield_project(workspace, posixpath.dirname(name))
    if project is None or not name.startswith(posixpath.join(project.output_dir, "")):
        return False
    feature, _, rest = name.removeprefix(project.output_dir).lstrip("/").partition("/")
    if not fits(f"{SHIELD_FOLDER}/{feature}/{rest}"):
        return False
    # `output_dir` may be a folder such as docs/, where not every subfolder is a feature.
    folder = posixpath.join(project.output_dir, feature)
    return any(workspace.exists(posixpath.join(folder, document)) for document in _SHIELD_DOCUMENTS)
