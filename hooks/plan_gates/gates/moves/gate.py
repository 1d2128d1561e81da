"""check-plan-moves: finds where a plan still relies on a path that the commit deletes or renames.

A finding is a warning, and is escalated so that it blocks in two cases:

- The path gate will refuse the mention once this commit is made. `Forecast` tells which those are.
- A step that is still to be done needs the file, and the plan is up to date.
"""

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
    refused_offsets = forecast.newly_refused(plan)
    removed_paths = _removed_paths(plan)
    problems: list[Problem] = []
    for path in removed_paths:
        if not context.is_skipped(path):
            problems += _reliance_on(path, refused_offsets)
    removed_offsets = {claim.start for path in removed_paths for claim in path.claims}
    problems += _no_longer_explained(plan, refused_offsets - removed_offsets)
    yield Outcome(name, problems)


def _removed_paths(plan: ProjectPlan) -> list[NamedPath]:
    """Return the paths of the plan that this commit takes away."""
    moved_names = plan.facts.change.moved_names
    claims = (claim for claim in plan.claims if posixpath.basename(claim.shape.path) in moved_names)
    paths = []
    for path in named_paths(plan, claims):
        if path.place.presence is Presence.REMOVED:
            paths.append(path)
        elif path.place.presence is Presence.ABSENT and (in_full := _removed_path_ending_in(path)):
            paths.append(in_full)
    return paths


def _removed_path_ending_in(short: NamedPath) -> NamedPath | None:
    """Return the removed path that a short one stands for, as `cart.py` may for `src/cart.py`.

    Return None if a file that remains has the same ending, since the plan may mean that one.
    """
    if short.plan.resolver.by_tail(short.claims[0]):
        return None
    return short.as_removed()


def _reliance_on(path: NamedPath, refused_offsets: set[int]) -> Iterator[Problem]:
    """Report a removed path if the plan still relies on it. The path gate will refuse the mentions at those offsets."""
    plan = path.plan
    open_step = next((claim for claim in path.claims if _is_work_to_do(plan, claim)), None)
    reported_claim = open_step or path.claims[0]
    if any(claim.start in refused_offsets for claim in path.claims):
        yield removal_problem(path, reported_claim)._replace(is_escalated=True)
        return
    if all(plan.is_done(claim.block) for claim in path.claims):
        return
    if _plans_the_change(plan, path.place.path):
        return
    for problem in removed(path, reported_claim):
        blocks = open_step is not None and not _is_out_of_date(plan)
        yield problem._replace(is_escalated=blocks)


def _no_longer_explained(plan: ProjectPlan, refused_offsets: set[int]) -> Iterator[Problem]:
    """Report the paths that were absent already, and whose excuse this commit takes away.

    The commit may delete the sibling plan that was to create the file, or the files by which this plan looked built.
    """
    for path in named_paths(plan, (claim for claim in plan.claims if claim.start in refused_offsets)):
        complaint = "is absent, and this commit takes away the file that explained that"
        fix = "Update the plan, or mark it as finished. Otherwise the next check of all files fails."
        yield absence_problem(PATH_REMOVED, path, path.claims[0], complaint, fix)._replace(is_escalated=True)


def _is_out_of_date(plan: ProjectPlan) -> bool:
    """Whether the plan's open steps no longer tell what is left to do.

    That is so if the plan is over, before or after this commit, or if several of its files were missing already.
    """

    def is_or_was_there(path: str) -> bool:
        return plan.facts.snapshot.has_file(path) or plan.facts.change.removes(path)

    before = state_of(plan, holds=is_or_was_there)
    return current_state(plan).is_over or before.is_over or before.lacks_its_files


def _plans_the_change(plan: ProjectPlan, path: str) -> bool:
    """Whether the plan or a sibling creates, moves, splits or deletes the path, or the plan deletes its folder."""
    for document in (plan, *plan.siblings_naming(path)):
        if any(_creates_or_removes(each.cue) for each in document.declarations.of(path)):
            return True
    folder = posixpath.dirname(path)
    while folder:
        plans_to_delete = any(each.cue.action is Action.REMOVE for each in plan.declarations.of(folder))
        if plans_to_delete and not plan.facts.snapshot.holds(folder):
            return True
        folder = posixpath.dirname(folder)
    return False


def _is_work_to_do(plan: ProjectPlan, claim: PathClaim) -> bool:
    """Whether the claim is in a step that is still to be done, and surely means the removed file."""
    is_a_bare_name = "/" not in claim.full_path
    if is_a_bare_name and plan.resolver.resolve(claim).presence is Presence.ABSENT:
        return False  # It matched only the end of a removed path, and may mean any file of that name.
    return plan.is_work_to_do(claim)


def _creates_or_removes(cue: Cue) -> bool:
    return cue.action in (Action.CREATE, Action.REMOVE) or is_a_split(cue)
