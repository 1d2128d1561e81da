"""Finds a project's plans, and tells which gates a file is for."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator

from plan_gates.core.errors import UsageError
from plan_gates.core.locations import PLAN_PATTERN, SHIELD_FOLDER, SHIELD_PATTERN, is_markdown
from plan_gates.documents.shield.project import SHIELD_FILE, shield_project
from plan_gates.documents.workspace import Workspace
from plan_gates.repo.disk import Disk

_TEXT_EXTENSIONS = (".md", ".json", ".txt", ".log", ".yaml", ".yml")


def claims(workspace: Workspace, pattern: str, name: str) -> bool:
    """Whether a file matches one of the location patterns, once the project's settings are applied."""
    if name in workspace.config.included_plans and pattern != SHIELD_PATTERN:
        return pattern != PLAN_PATTERN or is_markdown(name)
    if re.search(pattern, name):
        return True
    project = shield_project(workspace, posixpath.dirname(name))
    if project is None or not name.startswith(posixpath.join(project.output_dir, "")):
        return False
    feature, _, rest = name.removeprefix(project.output_dir).lstrip("/").partition("/")
    # `output_dir` may be a folder such as docs/, where not every subfolder is a feature.
    marks = (posixpath.join(project.output_dir, feature, mark) for mark in ("plan.json", "plan.md", "trd.md", "prd.md"))
    return bool(re.search(pattern, f"{SHIELD_FOLDER}/{feature}/{rest}")) and any(map(workspace.exists, marks))


def files_below(workspace: Workspace, folder: str) -> list[str]:
    """The folder's files, less those that git ignores, unless it ignores them all."""
    if workspace.repository.git is not None and not folder.startswith(".."):
        scope = f":(literal){folder or '.'}"
        try:
            if names := workspace.repository.git.fields(
                "ls-files", "-z", "-c", "-o", "--exclude-standard", "--", scope
            ):
                return sorted(set(names))
        except UsageError:
            pass  # the disk holds every plan that git would have listed
    return list(Disk(workspace.root).walk(folder))


def matching(workspace: Workspace, pattern: str, names: Iterable[str]) -> Iterator[str]:
    """The text files among the names that the pattern claims."""
    names = list(names)
    configured = workspace.config.included_plans.patterns or any(name.endswith(SHIELD_FILE) for name in names)
    if configured or (names and shield_project(workspace, posixpath.dirname(names[0]))):
        claimed: Iterable[str] = (name for name in names if claims(workspace, pattern, name))
    else:
        claimed = filter(re.compile(pattern).search, names)
    return (name for name in claimed if _is_text_file(workspace.path(name)))


def _is_text_file(path: str) -> bool:
    # pre-commit passes no links either. A file that a sparse checkout leaves out is not being worked on.
    if os.path.islink(path) or not os.path.isfile(path):
        return False
    if path.lower().endswith(_TEXT_EXTENSIONS):
        return True
    try:
        with open(path, "rb") as file:
            start = file.read(8000)
    except OSError:
        return True  # so that the gate reports it
    return b"\0" not in start and not start.startswith(b"%PDF")
