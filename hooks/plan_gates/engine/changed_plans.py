"""Finds the plans that the user is working on. `fix` and `fact-check` take these when no file is named."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from plan_gates.engine.discovery import matching
from plan_gates.engine.registry import FILE_GATES, Gate
from plan_gates.repo.workspace import Workspace


class ChangedPlans(NamedTuple):
    """Two sorted lists of plans. A plan that was staged and then edited is in both."""

    in_git: list[str]  # staged or, if a range of commits is judged, written by that range
    on_disk: list[str]  # edited or new, and not staged; a range has none


def changed_plans(workspace: Workspace, gates: Sequence[Gate]) -> ChangedPlans:
    """Return the changed files that any of the gates reads."""
    in_git = _read_by(workspace, gates, workspace.change.written)
    if workspace.repository is None or workspace.view.from_ref:
        return ChangedPlans(in_git, on_disk=[])
    # These count too, since a refused `git commit -a` leaves nothing staged.
    unstaged = workspace.repository.git.fields("ls-files", "-z", "--modified", "--others", "--exclude-standard")
    return ChangedPlans(in_git, on_disk=_read_by(workspace, gates, unstaged))


def staged_in_part(workspace: Workspace) -> list[str]:
    """Return the staged plans that have been edited since."""
    if workspace.repository is None:
        return []
    edited = workspace.repository.git.fields("ls-files", "-z", "--modified")
    return _read_by(workspace, FILE_GATES, set(edited) & set(workspace.change.written))


def _read_by(workspace: Workspace, gates: Sequence[Gate], names: Iterable[str]) -> list[str]:
    """Return the names that any of the gates reads, sorted."""
    names = list(names)
    return sorted({name for gate in gates for name in matching(workspace, gate, names)})
