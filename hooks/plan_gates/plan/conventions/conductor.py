"""Conductor: a folder for each track."""

from plan_gates.plan.conventions.convention import Convention

CONDUCTOR = Convention(
    "Conductor", r"conductor/tracks/[^/]+/plan", r"conductor/tracks/.+", ("conductor",), feature_files="plan"
)
