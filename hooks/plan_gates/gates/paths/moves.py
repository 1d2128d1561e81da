"""check-plan-moves"""

import os
from collections.abc import Iterator, Sequence

from plan_gates.core.errors import UsageError
from plan_gates.documents.workspace import Workspace
from plan_gates.gates.contract import Options, Outcome
from plan_gates.repo.history import Moves, moves_between, staged_moves


def check(workspace: Workspace, names: Sequence[str], options: Options) -> Iterator[Outcome]:
    moves = _moves(workspace, options)
    if not moves:  # as in most commits, which then load no parser
        return (Outcome(name) for name in names)
    from plan_gates.gates.paths.gate import on_open_plans
    from plan_gates.gates.paths.reliance import Reliance

    return on_open_plans(workspace, names, options, Reliance(moves).check)


def _moves(workspace: Workspace, options: Options) -> Moves:
    git = workspace.repository.git
    if git is None:
        raise UsageError("this is not a git repository, so there is no commit to judge.")
    if options.to_ref and not options.from_ref:
        raise UsageError("--to-ref needs --from-ref.")
    if options.from_ref:
        return moves_between(git, options.from_ref, options.to_ref or "HEAD")
    if from_ref := os.environ.get("PRE_COMMIT_FROM_REF"):
        return moves_between(git, from_ref, os.environ.get("PRE_COMMIT_TO_REF") or "HEAD")
    return staged_moves(git)
