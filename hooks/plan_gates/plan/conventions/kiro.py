"""Kiro: a folder for each feature."""

from plan_gates.plan.conventions.convention import Convention

KIRO = Convention(
    "Kiro",
    r"\.kiro/specs/[^/]+/(design|tasks)",
    r"\.kiro/specs/.+",
    homes=(".kiro",),
    feature_files="design|tasks",
    shares_tasks=("design.md",),
)
