"""check-plan-moves"""

import os
import posixpath
from collections.abc import Iterator, Sequence

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Finding, Severity
from plan_gates.documents.workspace import Workspace
from plan_gates.gates.contract import Options, Outcome
from plan_gates.gates.paths.gate import on_open_plans
from plan_gates.gates.paths.hints import with_folder_moves
from plan_gates.gates.paths.judge import Judge, Probes, Reference, references
from plan_gates.gates.paths.plan import Plan
from plan_gates.gates.paths.resolve import Place
from plan_gates.repo.history import Moves, moves_between, staged_moves
from plan_gates.repo.repository import Presence


def check(workspace: Workspace, names: Sequence[str], options: Options) -> Iterator[Outcome]:
    moves = _moves(workspace, options)
    if not moves:  # as in most commits, which then parse no plan
        return (Outcome(name) for name in names)

    moves = with_folder_moves(moves)
    moved_names = {posixpath.basename(path) for path in moves}
    return on_open_plans(
        workspace,
        names,
        options,
        lambda plan, probes: Outcome(plan.source.name, list(_broken(plan, probes, moves, moved_names))),
    )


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


def _broken(plan: Plan, probes: Probes, moves: Moves, moved_names: set[str]) -> Iterator[Finding]:

    judge = Judge(plan, probes, strict=False)
    for reference in references(plan, judge.resolver, probes):
        mentions = reference.mentions
        if posixpath.basename(mentions[0].shape.path) not in moved_names or mentions[0].shape.doubt:
            continue
        # Between two refs nothing is checked out, so a file that left may still be in the index.
        kept = reference.places[0].path
        if reference.places[0].presence is Presence.TRACKED and (
            kept not in moves or not probes.repository.store.has_file(kept)
        ):
            continue
        places = [
            next(
                (
                    Place(path, base, Presence.REMOVED)
                    for path, base in judge.resolver.candidates(each)
                    if path in moves
                ),
                None,
            )
            for each in mentions
        ]
        if all(places):
            moved: Reference | None = Reference(mentions, [place for place in places if place])
        else:
            moved = None if judge.resolver.by_tail(mentions[0]) else judge.removed_by_tail(reference, moves)
        for finding in judge.removal(moved, moves) if moved else ():
            yield finding._replace(severity=Severity.MEDIUM)
