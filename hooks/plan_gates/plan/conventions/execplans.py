"""ExecPlans: one self-contained file."""

from plan_gates.plan.conventions.convention import Convention

EXECPLANS = Convention("ExecPlans", r"PLAN|ExecPlan[^/]*")
