"""Spec Kit: a numbered folder for each feature."""

from plan_gates.plan.conventions.convention import MARKDOWN, Convention

SPEC_KIT = Convention(
    "Spec Kit",
    r"specs/[^/]+/(plan|tasks)",
    rf"specs/[^/]+/.+({MARKDOWN}|\.(json|ya?ml|txt|log))",  # specs/ often holds test code, so only documents count
    homes=("specs",),
    feature_files="plan|tasks",
    shares_tasks=("plan.md",),
    stock_paths=r"\.specify/templates/commands/plan\.md",
)
