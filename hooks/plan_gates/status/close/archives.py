"""Chooses what moves with a plan, and where to."""

import os
import posixpath
import re
from collections.abc import Sequence

from plan_gates.core.errors import UsageError
from plan_gates.engine.discovery import files_below
from plan_gates.plan.conventions.names import ARCHIVES, finished_folder, is_feature_file
from plan_gates.plan.conventions.table import CONVENTIONS
from plan_gates.project.project import Project
from plan_gates.status.close.links import Moves

_PLACED_BY_THEIR_TOOL = ("GSD", "Spec Kitty", "Shield", "Task Master")


def archiving(project: Project, names: Sequence[str], is_dropped: bool) -> Moves:
    """Return the moves that archive a feature's documents; none if they are archived. Raises UsageError."""
    folder = posixpath.dirname(names[0])
    if finished_folder(names[0]) or not set(ARCHIVES).isdisjoint(folder.lower().split("/")[-2:]):
        return Moves()
    for convention in CONVENTIONS:
        if convention.name in _PLACED_BY_THEIR_TOOL and re.search(convention.pattern, names[0]):
            raise UsageError(f"{convention.name} looks for it where it is. Close it without archiving it.")
    moved = [folder] if is_own_folder(project, names) else names
    archive = _archive_for(project, posixpath.dirname(moved[0]), is_dropped)
    return Moves({name: posixpath.join(archive, posixpath.basename(name)) for name in moved})


def is_own_folder(project: Project, names: Sequence[str]) -> bool:
    """Whether the documents' folder is their feature's alone, as `specs/004-tax` is and `docs` is not."""
    folder = posixpath.dirname(names[0])
    if any(each.feature_files and re.search(each.pattern, names[0]) for each in CONVENTIONS):
        return is_feature_file(names[0])
    if not is_feature_file(names[0]) or not _holds_plans(project, posixpath.dirname(folder)):
        return False
    others = set(filter(project.is_plan, files_below(project.workspace, folder))).difference(names)
    return not others and posixpath.basename(folder) != "active"


def _holds_plans(project: Project, folder: str) -> bool:
    return bool(folder) and project.is_plan(f"{folder}/any.md")


def _archive_for(project: Project, folder: str, is_dropped: bool) -> str:
    """Return the folder's place in the nearest archive among the folders of plans, or else a new archive."""
    workspace = project.workspace
    above, last = posixpath.split(folder)
    homes = {folder: "", above: ""} if last in ("active", "tracks") else {folder: ""}  # each with the path below it
    home = min(homes, key=len)
    while _holds_plans(project, parent := posixpath.dirname(home)):
        homes[parent] = posixpath.join(posixpath.basename(home), homes[home])
        home = parent
    for home, below in homes.items():
        folders = {each.lower(): posixpath.join(home, each) for each in workspace.names_in(home)}
        for name in reversed(ARCHIVES) if is_dropped else ARCHIVES:  # what was dropped is not "completed"
            if name in folders and os.path.isdir(workspace.path(folders[name])):
                return posixpath.join(folders[name], below)
    return posixpath.join(above, "completed") if last == "active" else posixpath.join(folder, "archive")
