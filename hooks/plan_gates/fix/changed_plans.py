"""The plans that someone who is about to commit is working on."""

from collections.abc import Iterable

from plan_gates import api
from plan_gates.engine.discovery import matching
from plan_gates.engine.registry import FILE_GATES, MOVES
from plan_gates.repo.workspace import Workspace


def changed_plans(workspace: Workspace, config: str | None) -> list[str]:
    """Return the staged plans, those that need a file which the commit removes, and then the edited and new ones."""
    if workspace.repository is None:
        return []
    broken = api.check(workspace.folder, gates=[MOVES.name], config=config)
    needing = [each.file for each in broken.run.findings if each.severity.reaches(broken.fail_on)]
    # A refused `git commit -a` leaves nothing staged.
    unstaged = workspace.repository.git.fields("ls-files", "-z", "--modified", "--others", "--exclude-standard")
    return list(dict.fromkeys([*_plans(workspace, workspace.change.written), *needing, *_plans(workspace, unstaged)]))


def staged_in_part(workspace: Workspace) -> list[str]:
    """Return the staged plans that have been edited since."""
    if workspace.repository is None:
        return []
    edited = workspace.repository.git.fields("ls-files", "-z", "--modified")
    return _plans(workspace, set(edited) & set(workspace.change.written))


def _plans(workspace: Workspace, names: Iterable[str]) -> list[str]:
    names = list(names)
    return sorted({name for gate in FILE_GATES for name in matching(workspace, gate, names)})
