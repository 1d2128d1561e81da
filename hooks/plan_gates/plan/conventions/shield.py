"""Shield: a folder for each feature, with plan.json and its design documents."""

from plan_gates.plan.conventions.convention import MD, Convention

SHIELD = Convention(
    "Shield",
    r"docs/shield/[^/]+/plan",
    r"docs/shield/[^/]+/.+",
    ("docs",),
    feature_files="plan",
    shares_tasks=("plan.md",),
)
SHIELD_FILES = rf"plan\.json|(trd|prd|lld-[^/]+){MD}"
SHIELD_PATTERN = rf"(^|/)(docs/shield/[^/]+/({SHIELD_FILES})|docs/lld/[^/]+{MD}|\.shield\.json)$"
