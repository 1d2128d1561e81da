"""Datarim."""

from plan_gates.plan.conventions.convention import Convention

DATARIM = Convention("Datarim", r"datarim/plans/.+", r"datarim/plans/.+", ("datarim",))
