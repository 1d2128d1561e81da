"""check-plan-moves: finds where a plan still relies on a path that the commit takes away."""

import posixpath
from collections.abc import Iterator, Sequence

from plan_gates.facts.presence import Presence
from plan_gates.gates.contract import UNFETCHED, Context, Job, Outcome, Problem, each_file
from plan_gates.gates.removals import PATH_REMOVED, removed
from plan_gates.gates.shield.design_links import DESIGN_FILE_MISSING, removed_design_jobs
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action, Cue
from plan_gates.plan.intent.instructions import STATEMENTS, is_an_edit, is_an_instruction
from plan_gates.plan.task import TaskState
from plan_gates.project.paths import NamedPath, named_paths
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.state import Stage, state_of

RULES = (PATH_REMOVED, DESIGN_FILE_MISSING)
_SPLITS = "verb.splits.object"


def check_plan(context: Context, name: str) -> Iterator[Outcome]:
    if context.workspace.is_unfetched(name):
        yield Outcome(name, skipped=UNFETCHED)
        return
    plan = context.project.plan(name)
    reason = context.why_skipped(plan)
    yield Outcome(name, skipped=reason) if reason else Outcome(name, list(_broken_needs(plan)))


def jobs(context: Context, names: Sequence[str]) -> list[Job]:
    return [*each_file(check_plan, context, names), *removed_design_jobs(context)]


def _broken_needs(plan: ProjectPlan) -> Iterator[Problem]:
    moved_names = plan.facts.change.moved_names
    claims = (claim for claim in plan.claims if posixpath.basename(claim.shape.path) in moved_names)
    for path in filter(None, map(_as_moved, named_paths(plan, claims))):
        if all(plan.is_done(claim.block) for claim in path.claims) or _is_its_own_doing(plan, path.place.path):
            continue
        need = next((claim for claim in path.claims if _is_work_to_do(plan, claim)), None)
        for problem in removed(path, need or path.claims[0]):
            yield problem._replace(is_graver=need is not None and not _was_built(plan))


def _was_built(plan: ProjectPlan) -> bool:
    facts = plan.facts
    return (
        state_of(plan, holds=lambda path: facts.snapshot.has_file(path) or facts.change.removes(path)).stage
        is Stage.BUILT
    )


def _as_moved(path: NamedPath) -> NamedPath | None:
    if path.place.presence is Presence.ABSENT:
        return None if path.plan.resolver.by_tail(path.claims[0]) else path.as_removed()
    return path if path.place.presence is Presence.REMOVED else None


def _is_its_own_doing(plan: ProjectPlan, path: str) -> bool:
    """Whether the plan, or a file of its feature, creates, moves, splits or deletes the path or its folder."""
    for document in (plan, *plan.siblings_naming(path)):
        if any(_makes_or_ends(each.cue) for each in document.declarations.of(path)):
            return True
    while path := posixpath.dirname(path):
        is_deleted = any(each.cue.action is Action.REMOVE for each in plan.declarations.of(path))
        if is_deleted and not plan.facts.snapshot.holds(path):
            return True
    return False


def _is_work_to_do(plan: ProjectPlan, claim: PathClaim) -> bool:
    """Whether an open task uses the file, or a plain instruction does. A passing mention is neither."""
    cue, task = plan.cue_of(claim), plan.task_of(claim.block)
    # A bare name that only ends a deleted path may be any file of that name.
    is_a_guess = "/" not in claim.full_path and plan.resolver.resolve(claim).presence is Presence.ABSENT
    if cue.action is not Action.USE or is_a_guess:
        return False
    if not (claim.shape.is_file or is_an_edit(cue)):  # a folder is mostly named only as the place of something
        return False
    if task:
        return task.state is TaskState.OPEN
    # In a plan whose boxes are being ticked, the boxes tell what is left.
    return is_an_instruction(claim, cue) and cue.name not in STATEMENTS and TaskState.DONE not in plan.progress


def _makes_or_ends(cue: Cue) -> bool:
    return cue.action in (Action.CREATE, Action.REMOVE) or cue.name == _SPLITS
