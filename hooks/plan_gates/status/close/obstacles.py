"""What keeps a plan from being written or moved. Each refusal is a UsageError that gives the reason."""

import os
import posixpath
import re
from functools import cache

from plan_gates.core.config import CONFIG_FILE
from plan_gates.core.errors import UsageError
from plan_gates.core.locations import is_outside, nfc
from plan_gates.engine.discovery import is_in_place
from plan_gates.engine.registry import SAFETY
from plan_gates.plan.conventions.table import CONVENTIONS
from plan_gates.repo.workspace import Workspace
from plan_gates.status.advice import is_in_a_shield_feature
from plan_gates.status.close.moves import files_at

_PLACED_BY_THEIR_TOOL = ("GSD", "Spec Kitty", "Task Master", "Conductor", "BMAD")
# Matches the number in `004-coupons`. It does not match a timestamp, as in `20260105-143000-coupons`.
_FEATURE_NUMBER = r"(?!\d{8}-\d{6}-)\d{3,}(?=-)"


def refuse_unless_writable(workspace: Workspace, name: str) -> None:
    if is_outside(name):
        raise UsageError(f"{workspace.shown(name)} lies outside the repository. Run the command where it lies.")
    _refuse_a_link(workspace, name)
    if not os.path.isfile(workspace.path(name)):
        raise UsageError(f"{workspace.shown(name)} is not checked out. Add it with `git sparse-checkout add`.")


def _refuse_a_link(workspace: Workspace, name: str) -> None:
    while name:
        if os.path.islink(workspace.path(name)):
            raise UsageError(f"{workspace.shown(name)} is a symbolic link, and nothing is written through one.")
        name = posixpath.dirname(name)


def is_tracked(workspace: Workspace, name: str) -> bool:
    """Whether git's index has the file, or a file in the folder."""
    return workspace.is_git and workspace.snapshot.holds(nfc(name))


class Obstacles:
    """Refuses the moves that would do harm."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._highest_number_in = cache(self._find_highest_number)

    def refuse_if_placed_by_a_tool(self, plan: str) -> None:
        tools = [each.name for each in CONVENTIONS if re.search(each.pattern, plan)]
        tool = next((name for name in tools if name in _PLACED_BY_THEIR_TOOL), None)
        if is_in_a_shield_feature(self._workspace, plan):
            tool = "Shield"
        if tool:
            raise UsageError(f"{tool} looks for it where it is. Close it without archiving it.")

    def refuse_a_harmful_move(self, old: str, new: str) -> None:
        """Check the move of one file or folder."""
        workspace = self._workspace
        if os.path.lexists(workspace.path(new)) or workspace.snapshot.holds(nfc(new)):
            raise UsageError(f"{workspace.shown(new)} is already there. Rename one of the two.")
        _refuse_a_link(workspace, new)
        self._refuse_the_highest_number(old)
        self._refuse_what_is_not_checked_out(old)
        for file in files_at(workspace, old):
            self._refuse_to_expose_or_hide(file, new + file.removeprefix(old))

    def _refuse_the_highest_number(self, old: str) -> None:
        """Refuse to move the last numbered feature, such as specs/007-tax, since its number would be used again."""
        parent, name = posixpath.split(old)
        is_a_feature = posixpath.basename(parent) == "specs" and os.path.isdir(self._workspace.path(old))
        number = re.match(_FEATURE_NUMBER, name)
        if is_a_feature and number and int(number[0]) == self._highest_number_in(parent):
            raise UsageError(
                f"Spec Kit would give out the number {number[0]} again. Archive it after the next feature."
            )

    def _find_highest_number(self, specs: str) -> int:
        workspace = self._workspace
        folders = (name for name in workspace.names_in(specs) if os.path.isdir(workspace.path(f"{specs}/{name}")))
        numbers = (re.match(_FEATURE_NUMBER, name) for name in folders)
        return max(int(number[0]) for number in numbers if number)

    def _refuse_what_is_not_checked_out(self, name: str) -> None:
        """Refuse a submodule, a conflict, or a file that a sparse checkout leaves out, at or below the name."""
        snapshot = self._workspace.snapshot
        entry = snapshot.entry(nfc(name))
        if entry is None:
            for inner in snapshot.names_in(nfc(name)):
                self._refuse_what_is_not_checked_out(f"{name}/{inner}")
        elif entry.is_submodule or entry.is_in_conflict or entry.is_sparse:
            shown = self._workspace.shown(name)
            raise UsageError(f"{shown} is a submodule, is in conflict or is not checked out. Move it with `git mv`.")

    def _refuse_to_expose_or_hide(self, old: str, new: str) -> None:
        """Refuse to move an untracked file from or to a place that git ignores, or any file out of the gates' sight."""
        workspace = self._workspace
        shown = workspace.shown
        if not is_tracked(workspace, old):
            if workspace.is_ignored(old):
                raise UsageError(f"git ignores {shown(old)}, and a move could get it committed. Move it by hand.")
            if workspace.is_ignored(new):
                raise UsageError(f"git would ignore {shown(new)}, and so would the gates. Run `git add` on it first.")
        if self._is_read_for_leaks(old) and not self._is_read_for_leaks(new):
            raise UsageError(
                f"the gates would not read {shown(new)}. Close it where it is, or change `plans` in {CONFIG_FILE}."
            )

    def _is_read_for_leaks(self, name: str) -> bool:
        """Whether the leak gate reads the file. It is the gate that goes on reading a finished plan."""
        return is_in_place(self._workspace, SAFETY, name) and name not in self._workspace.config.excluded_files
