"""Finds the project of a file that is being written, tells whether the file is a plan, and checks it."""

import os
from collections.abc import Mapping, Sequence

from plan_gates import api
from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.locations import is_outside
from plan_gates.drafts.screening import is_below
from plan_gates.engine.discovery import is_in_place
from plan_gates.engine.registry import FILE_GATES, SAFETY
from plan_gates.engine.settings import open_workspace
from plan_gates.repo.root import work_tree
from plan_gates.repo.workspace import Workspace


class Draft:
    """A draft is the file at an absolute path, to be judged against the project around a folder."""

    def __init__(self, folder: str, path: str) -> None:
        self.path = path
        self.workspace = workspace_around(folder)
        self.root = self.workspace.root
        self.name = self.workspace.name_of(path)

    def is_plan(self) -> bool:
        """Tell whether any gate takes the file. Broken settings raise UsageError or Unreadable."""
        workspace = open_workspace(self.root)
        return any(is_in_place(workspace, gate, self.name) for gate in FILE_GATES)

    def check(self, unsaved: Mapping[str, str]) -> api.Report:
        """Run the gates, with the unsaved texts in place of the files at their absolute paths."""
        named = ((self.workspace.name_of(path), text) for path, text in unsaved.items())
        texts = {name: text for name, text in named if name == self.name or not is_outside(name)}
        # A plan outside the repository is never committed, so nothing leaks from it.
        gates = [gate.name for gate in FILE_GATES if not (gate is SAFETY and is_outside(self.name))]
        return api.check(self.root, [self.name], texts=texts, gates=gates, working_tree=True)


def workspace_around(folder: str) -> Workspace:
    """Return the project that holds the folder. Raises UsageError if there is no such folder."""
    if not os.path.isdir(folder):
        raise UsageError(f"{folder} is not a folder on this machine. Open the project where plan-gates runs.")
    return Workspace(folder)


def draft_at(path: str, open_folders: Sequence[str]) -> Draft:
    """A file belongs to the repository that it lies in, or else to a folder that its author has open."""
    tree = work_tree(os.path.dirname(path))
    if tree and not _holds_personal_settings(tree):
        return Draft(tree, path)
    around = [folder for folder in open_folders if is_below(path, folder)]
    folder = next(iter([*around, *open_folders]), tree)
    if folder is None:
        raise UsageError(f"{path} lies in no repository, and no project is open. Open the project's folder.")
    return Draft(folder, path)


def _holds_personal_settings(tree: str) -> bool:
    """People keep their home folder, or an agent's folder in it, in git. The plans there are about other projects."""
    home = os.path.normcase(os.path.expanduser("~"))
    above, name = os.path.split(os.path.normcase(tree))
    return os.path.normcase(tree) == home or (above == home and name.startswith("."))


def why_unchecked(error: Exception) -> str:
    """Give the cause and the next step, for a caller that must go on whatever happened."""
    if isinstance(error, Unreadable):
        return error.in_full
    if isinstance(error, UsageError | OSError):
        return str(error)
    return f"internal error: {error!r}. Run `plan-gates check` on the plan, with PLAN_GATES_DEBUG=1 to see where."
