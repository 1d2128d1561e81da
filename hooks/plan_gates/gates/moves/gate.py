"""check-plan-moves: finds where a plan still relies on a path that the commit deletes or renames.

Say that a commit deletes `src/cart.py`, and an open plan says "Modify `src/cart.py`". That mention of the path is a
"claim". The finding is a warning, and is "escalated", so that it blocks the commit, in two cases:

- The claim is "refused": the path gate (check-plan-paths) will fail on it once this commit is made.
- The claim is in a step that is still to be done, and the plan's open steps can be trusted to tell what is left.

A commit can also get a claim refused without touching its path. If it deletes the document that was to create
`src/tax.py`, nothing explains any longer why that file is absent. This blocks too.
"""

import posixpath
from collections.abc import Iterator, Sequence
from functools import partial

from plan_gates.facts.presence import Presence
from plan_gates.gates.contract import UNFETCHED, Context, Job, Outcome, Problem, each_file
from plan_gates.gates.moves.forecast import Forecast
from plan_gates.gates.path_problems import absence_problem
from plan_gates.gates.removals import PATH_REMOVED, is_removed_unexpectedly, removal_problem
from plan_gates.gates.shield.design_links import DESIGN_FILE_MISSING, removed_design_jobs
from plan_gates.plan.claim import PathClaim
from plan_gates.plan.cue import Action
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
    refused_offsets = forecast.newly_refused(plan)  # of the mentions that fail because of this commit
    removed_paths = _removed_paths(plan)
    problems: list[Problem] = []
    for path in removed_paths:
        if not context.is_skipped(path):
            problems += _check_removed_path(path, refused_offsets)
    problems += _check_other_refusals(plan, refused_offsets, removed_paths)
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


def _check_removed_path(path: NamedPath, refused_offsets: set[int]) -> Iterator[Problem]:
    """Report a removed path if the path gate will refuse it, or if the plan still relies on it."""
    plan = path.plan
    open_step = next((claim for claim in path.claims if _is_work_to_do(plan, claim)), None)
    reported_claim = open_step or path.claims[0]
    will_be_refused = any(claim.start in refused_offsets for claim in path.claims)
    if will_be_refused:
        yield removal_problem(path, reported_claim)._replace(is_escalated=True)
    elif _is_relied_on(path):
        problem = removal_problem(path, reported_claim)
        blocks = open_step is not None and _open_steps_can_be_trusted(plan)
        yield problem._replace(is_escalated=blocks)


def _is_work_to_do(plan: ProjectPlan, claim: PathClaim) -> bool:
    """Whether the claim is in a step that is still to be done, and surely means the removed file."""
    is_a_bare_name = "/" not in claim.full_path
    if is_a_bare_name and plan.resolver.resolve(claim).presence is Presence.ABSENT:
        return False  # It matched only the end of a removed path, and may mean any file of that name.
    return plan.is_work_to_do(claim)


def _is_relied_on(path: NamedPath) -> bool:
    """Whether an unfinished part of the plan names the removed path, and nothing in the plan expects the removal."""
    plan = path.plan
    if all(plan.is_done(claim.block) for claim in path.claims):
        return False
    if _plans_to_create_or_remove(plan, path.place.path) or _has_deleted_a_folder_above(plan, path.place.path):
        return False
    return is_removed_unexpectedly(path)


def _plans_to_create_or_remove(plan: ProjectPlan, path: str) -> bool:
    """Whether the plan, or a sibling such as the `spec.md` beside it, creates, moves, splits or deletes the path."""
    for document in (plan, *plan.siblings_naming(path)):
        for declaration in document.declarations.of(path):
            if declaration.cue.action in (Action.CREATE, Action.REMOVE) or is_a_split(declaration.cue):
                return True
    return False


def _has_deleted_a_folder_above(plan: ProjectPlan, path: str) -> bool:
    """Whether the plan says "Delete `src/old/`", for a path such as `src/old/a.py`, and that folder is now gone."""
    folder = posixpath.dirname(path)
    while folder:
        plans_to_delete = any(each.cue.action is Action.REMOVE for each in plan.declarations.of(folder))
        if plans_to_delete and not plan.facts.snapshot.holds(folder):
            return True
        folder = posixpath.dirname(folder)
    return False


def _open_steps_can_be_trusted(plan: ProjectPlan) -> bool:
    """Whether the plan's open steps still tell what is left to do.

    They do not if the plan is over (marked as finished, or built without being ticked), before or after this commit.
    Nor do they if many of the plan's files were missing even before this commit.
    """

    def exists_without_the_removals(path: str) -> bool:
        return plan.facts.snapshot.has_file(path) or plan.facts.change.removes(path)

    state_before = state_of(plan, holds=exists_without_the_removals)
    if current_state(plan).is_over or state_before.is_over:
        return False
    return not state_before.lacks_its_files


def _check_other_refusals(
    plan: ProjectPlan, refused_offsets: set[int], removed_paths: list[NamedPath]
) -> Iterator[Problem]:
    """Report the refused paths that this commit does not remove. They were absent already, and lose their excuse.

    The commit may delete the sibling plan that was to create the file, or the files by which this plan looked built.
    """
    offsets_of_removed_paths = {claim.start for path in removed_paths for claim in path.claims}
    other_offsets = refused_offsets - offsets_of_removed_paths
    for path in named_paths(plan, (claim for claim in plan.claims if claim.start in other_offsets)):
        complaint = "is absent, and this commit takes away the file that explained that"
        fix = "Update the plan, or mark it as finished. Otherwise the next check of all files fails."
        yield absence_problem(PATH_REMOVED, path, path.claims[0], complaint, fix)._replace(is_escalated=True)
