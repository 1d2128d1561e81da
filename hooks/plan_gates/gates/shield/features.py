"""The walk over features that the three Shield gates share."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from plan_gates.gates.contract import Context, Job, Outcome
from plan_gates.project.shield_feature import Affected, Feature


def each_feature(
    context: Context, names: Sequence[str], *checks: Callable[[Feature], Iterator[Outcome]]
) -> Iterator[Job]:
    """Each check is a job of its own, so a file that cannot be read ends one check of one feature."""
    affected = Affected(context.workspace, names)
    outcomes = [Outcome(error.file, unreadable=[error]) for error in affected.unreadable]
    outcomes += (Outcome(name, skipped="not a file of a Shield feature") for name in affected.other_files)
    yield from (Job(outcome.file, partial(list, [outcome])) for outcome in outcomes)
    yield from (Job(feature.folder, partial(check, feature)) for feature in affected.features for check in checks)
