"""The walk over features that the three Shield gates share."""

from collections.abc import Callable, Iterator, Sequence

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import unreadable_finding
from plan_gates.documents.shield.feature import Affected, Feature
from plan_gates.documents.workspace import Workspace
from plan_gates.gates.contract import Outcome


def on_features(
    workspace: Workspace, names: Sequence[str], *checks: Callable[[Feature], Iterator[Outcome]]
) -> Iterator[Outcome]:
    """A file that cannot be read ends one check of one feature; the rest still run."""
    affected = Affected(workspace, names)
    yield from (Outcome(error.file, [unreadable_finding(error)]) for error in affected.unreadable)
    yield from (Outcome(name, skipped="not a file of a Shield feature") for name in affected.strangers)
    for feature in affected.features:
        for check in checks:
            try:
                yield from check(feature)
            except Unreadable as error:
                yield Outcome(error.file, [unreadable_finding(error)])
