"""ExecPlans: one self-contained file."""

from plan_gates.plan.conventions.convention import MARKDOWN, Convention

EXECPLANS = Convention(
    "ExecPlans",
    r"PLAN|ExecPlan[^/]*|(\.agent/plans|docs/exec-plans)/.+",
    rf"(PLAN|ExecPlan[^/]*){MARKDOWN}|(\.agent/plans|docs/exec-plans)/.+",
    homes=(".agent", "docs"),
    finished_in="(?:exec-)?plans/completed",
)
