"""OpenSpec: a folder for each change, which moves to archive/DATE-NAME when it is done."""

import re

from plan_gates.plan.conventions.convention import Convention


def _unarchived(name: str) -> str | None:
    former = re.sub(r"(?<![^/])(openspec/changes/)archive/(?:\d{4}-\d\d-\d\d-)?", r"\1", name)
    return former if former != name else None


OPENSPEC = Convention(
    "OpenSpec",
    r"openspec/changes/(.+/)?(proposal|design|tasks)",
    r"openspec/changes/.+",
    homes=("openspec",),
    feature_files="proposal|design|tasks",
    shares_tasks=("proposal.md", "design.md"),
    finished_in="archived?",
    unarchived=_unarchived,
)
