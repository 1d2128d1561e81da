"""Plan briefs, and the plans that coding agents save in the project."""

from plan_gates.plan.conventions.convention import MARKDOWN, Convention

BRIEFS = Convention(
    "plan briefs", r"\.agents/plans/.+|[^/]*\.plan", rf"\.agents/plans/.+|[^/]*\.plan{MARKDOWN}", (".agents",)
)
CLAUDE = Convention("Claude", r"\.claude/plans?/.+", r"\.claude/plans?/.+", (".claude",))
CURSOR = Convention("Cursor", r"\.cursor/plans/.+", r"\.cursor/plans/.+", (".cursor",))
GEMINI = Convention("Gemini", r"\.gemini/plans/.+", r"\.gemini/plans/.+", (".gemini",))
