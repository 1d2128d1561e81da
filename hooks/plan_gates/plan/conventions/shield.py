"""Shield: a folder for each feature, with plan.json and its design documents."""

from plan_gates.plan.conventions.convention import MD, Convention

SHIELD = Convention(
    "Shield",
    r"docs/shield/[^/]+/plan",
    r"docs/shield/[^/]+/.+",
    ("docs",),
    feature_files="plan|trd",
    shares_tasks=("plan.md", "trd.md"),
)
SHIELD_FILES = rf"plan\.json|(trd|prd|lld-[^/]+){MD}"
SHIELD_PATTERN = rf"(^|/)(docs/shield/[^/]+/({SHIELD_FILES})|docs/lld/[^/]+{MD}|\.shield\.json)$"
# The path gate reads these too, but only warns: a design names files of other systems as freely as its own.
DESIGN_PATTERN = rf"(^|/)docs/shield/[^/]+/(plan\.json|trd{MD})$"


def is_design(name: str) -> bool:
    return name.rpartition("/")[2].lower() in ("plan.json", "trd.md")
