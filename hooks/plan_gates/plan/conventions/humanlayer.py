"""HumanLayer: plans under thoughts/, shared or by author."""

from plan_gates.plan.conventions.convention import Convention

HUMANLAYER = Convention("HumanLayer", r"thoughts/[^/]+/plans/.+", r"thoughts/[^/]+/plans/.+", ("thoughts",))
