"""check-plan-moves: finds where a plan still relies on a path that the commit takes away."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import partial

from plan_gates.facts.presence import Presence
from plan_gates.gates.contract import UNFETCHED, Context, Job, Outcome, Problem, each_file
from plan_gates.gates.moves.forecast import Forecast
from plan_gates.gates.path_problems import absence_problem
from plan_gates.gates.removals import PATH_REMOVED, removal_problem, removed
from plan_gates.gates.shield.design_links import DESIGN_FILE_MISSING, removed_design_jobs
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action, Cue
from plan_gates.plan.intent.instructions import is_a_split
from plan_gates.project.paths import NamedPath, named_paths
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.state import current_state, state_of

RULES = (PATH_REMOVED, DESIGN_FILE_MISSING)


def jobs(context: Context, names: Sequence[str]) -> list[Job]:
    check = partial(_check_plan, forecast=Forecast(context.workspace))
    return [*each_file(check, context, names), *removed_design_jobs(context)]


def _check_plan(context: Context, name: str, forecast: Forecast) -> Iterator[Outcome]:
    if context.workspace.is_unfetched(name):
        yield Outcome(name, skipped=UNFETCHED)
        return
    plan = context.project.plan(name)
    if reason := context.why_skipped(plan):
        yield Outcome(name, skipped=reason)
        return
    refused = forecast.newly_refused(plan)
    moved_names = plan.facts.change.moved_names
    claims = (claim for claim in plan.claims if posixpath.basename(claim.shape.path) in moved_names)
    moved = list(filter(None, map(_as_moved, named_paths(plan, claims))))
    problems = [problem for path in moved if not context.is_skipped(path) for problem in _broken_need(path, refused)]
    others = refused.difference(claim.start for path in moved for claim in path.claims)
    yield Outcome(name, [*problems, *_no_longer_explained(plan, others)])


def _broken_need(path: NamedPath, refused: set[int]) -> Iterator[Problem]:
    plan = path.plan
    need = next((claim for claim in path.claims if _is_work_to_do(plan, claim)), None)
    if any(claim.start in refused for claim in path.claims):
        yield removal_problem(path, need or path.claims[0])._replace(is_escalated=True)
    elif not all(plan.is_done(claim.block) for claim in path.claims) and not _is_its_own_doing(plan, path.place.path):
        for problem in removed(path, need or path.claims[0]):
            yield problem._replace(is_escalated=need is not None and not _is_out_of_date(plan))


def _no_longer_explained(plan: ProjectPlan, refused: set[int]) -> Iterator[Problem]:
    """The commit deletes the plan that was to create the file, say, or the files by which this plan looked built."""
    for path in named_paths(plan, (claim for claim in plan.claims if claim.start in refused)):
        complaint = "is absent, and this commit takes away the file that explained that"
        fix = "Update the plan, or mark it as finished. Otherwise the next check of all files fails."
        yield absence_problem(PATH_REMOVED, path, path.claims[0], complaint, fix)._replace(is_escalated=True)


def _is_out_of_date(plan: ProjectPlan) -> bool:
    """Its open steps then no longer tell what is left to do, so it blocks only what the path gate would refuse."""
    before = state_of(plan, holds=lambda path: plan.facts.snapshot.has_file(path) or plan.facts.change.removes(path))
    return current_state(plan).is_over or before.is_over or before.lacks_its_files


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
    """A bare name that only ends a deleted path may be any file of that name."""
    is_a_guess = "/" not in claim.full_path and plan.resolver.resolve(claim).presence is Presence.ABSENT
    return not is_a_guess and plan.is_work_to_do(claim)


def _makes_or_ends(cue: Cue) -> bool:
    return cue.action in (Action.CREATE, Action.REMOVE) or is_a_split(cue)
