"""Chooses what moves with a plan, and where to.

A plan's *home* is the folder of plans that it belongs to, such as `docs/plans` for `docs/plans/web/tax.md`. Each home
has one archive, directly inside it. `names` are a feature's documents, with the main plan first.
"""

import os
import posixpath
import re
from collections.abc import Sequence
from functools import cache

from plan_gates.plan.conventions.names import ARCHIVES, finished_folder, is_feature_file
from plan_gates.plan.conventions.table import CONVENTIONS
from plan_gates.project.project import Project
from plan_gates.project.whereabouts import is_in_a_conventional_place
from plan_gates.status.close.moves import ArchiveMoves, files_at
from plan_gates.status.close.obstacles import Obstacles

_NEW_ARCHIVE = "archive"
_OPEN_PLANS = "active"  # Some projects keep this folder beside their archive.


class Archives:
    """Works out the moves that put features into their archives."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._obstacles = Obstacles(project.workspace)
        self._archive_of = cache(self._find_archive)

    def moves_for(self, names: Sequence[str]) -> ArchiveMoves:
        """Return the moves that archive a feature's documents; none if they are archived. Raises UsageError."""
        if _is_in_an_archive(names[0]):
            return ArchiveMoves()
        self._obstacles.refuse_if_placed_by_a_tool(names[0])
        moved = names
        if is_own_folder(self._project, names):
            moved = [posixpath.dirname(names[0])]
        moves = ArchiveMoves({name: self._archived_name(name) for name in moved})
        for old, new in moves.items():
            self._obstacles.refuse_a_harmful_move(old, new)
        return moves

    def _archived_name(self, name: str) -> str:
        """Return the new name, which keeps a subfolder: `plans/web/a.md` becomes `plans/archive/web/a.md`."""
        home = self._home_of(name)
        below = name.removeprefix(posixpath.join(home, "")).removeprefix(f"{_OPEN_PLANS}/")
        return posixpath.join(self._archive_of(home), below)

    def _home_of(self, name: str) -> str:
        """Return the plan's home, by climbing from its folder.

        The climb ends at a folder that is named for plans, or at the last one in which a file would count as a plan.
        So the home of both `docs/plans/web/a.md` and `docs/plans/active/a.md` is `docs/plans`.
        """
        folder = posixpath.dirname(name)
        if posixpath.basename(folder) == _OPEN_PLANS:
            folder = posixpath.dirname(folder)
        while not folder.endswith("plans"):
            parent = posixpath.dirname(folder)
            if not _is_a_place_for_plans(self._project, parent):
                break
            folder = parent
        return folder

    def _find_archive(self, home: str) -> str:
        """Return the archive that the home has, in any letter case, or else a new one."""
        workspace = self._project.workspace
        entries = {name.lower(): posixpath.join(home, name) for name in workspace.names_in(home)}
        for name in ARCHIVES:
            if name in entries and os.path.isdir(workspace.path(entries[name])):
                return entries[name]
        return posixpath.join(home, _NEW_ARCHIVE)


def is_own_folder(project: Project, names: Sequence[str]) -> bool:
    """Whether the documents' folder is their feature's alone, as `specs/004-tax` is and `docs` is not."""
    plan = names[0]
    if not is_feature_file(plan):  # A plan with a name of its own, such as `tax.md`, shares its folder.
        return False
    if is_in_a_conventional_place(project.workspace, plan, _is_in_a_tools_feature_folder):
        return True
    folder = posixpath.dirname(plan)
    if posixpath.basename(folder) == _OPEN_PLANS:  # All open plans share that folder.
        return False
    is_inside_a_home = _is_a_place_for_plans(project, posixpath.dirname(folder))
    if not is_inside_a_home:  # The folder is a home itself, as `docs/plans` is for `docs/plans/plan.md`.
        return False
    plans_in_it = filter(project.is_plan, files_at(project.workspace, folder))
    return all(name in names for name in plans_in_it)


def _is_in_a_tools_feature_folder(plan: str) -> bool:
    """Whether the plan belongs to a planning tool that gives each feature a folder."""
    return any(each.feature_files and re.search(each.pattern, plan) for each in CONVENTIONS)


def _is_in_an_archive(name: str) -> bool:
    folders = posixpath.dirname(name).lower().split("/")
    return bool(finished_folder(name)) or any(folder in ARCHIVES for folder in folders)


def _is_a_place_for_plans(project: Project, folder: str) -> bool:
    """Whether a Markdown file of any name would count as a plan in the folder. The root is never such a place."""
    return bool(folder) and project.is_plan(f"{folder}/any.md")
