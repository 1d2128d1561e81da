"""Where plans live. The patterns here are also the `files:` lines of .pre-commit-hooks.yaml."""

_START = "(^|/)"
_MD = r"\.[mM][dD]"
_PLAN_FOLDERS = r"(\.agents|\.claude|\.cursor|docs|docs/superpowers|datarim)/plans"

# Each convention's plans, less the extension.
CONVENTIONS = {
    "plan briefs": r"\.agents/plans/.+|[^/]*\.plan",
    "Claude": r"\.claude/plans/.+",
    "Cursor": r"\.cursor/plans/.+",
    "Superpowers": r"docs/(superpowers/)?plans/.+",
    "Datarim": r"datarim/plans/.+",
    "Spec Kit": r"specs/[^/]+/(plan|tasks)",
    "Kiro": r"\.kiro/specs/[^/]+/(design|tasks)",
    "OpenSpec": r"openspec/changes/(.+/)?(proposal|design|tasks)",
    "GSD": r"\.planning/.*PLAN",
    "ExecPlans": r"PLAN|ExecPlan[^/]*",
    "Shield": r"docs/shield/[^/]+/plan",
}
SHIELD_FOLDER = "docs/shield"


def convention_pattern(stems: str) -> str:
    return f"{_START}({stems}){_MD}$"


PLAN_PATTERN = convention_pattern("|".join(CONVENTIONS.values()))

# Plans, and the other files in their folders. `specs/` often holds test code, so only documents count there.
LEAK_PATTERN = (
    rf"{_START}(({_PLAN_FOLDERS}|\.kiro/specs|openspec/changes|\.planning|docs/shield/[^/]+)/.+"
    rf"|specs/[^/]+/.+({_MD}|\.(json|ya?ml|txt|log))|([^/]*\.plan|PLAN|ExecPlan[^/]*){_MD})$"
)

SHIELD_FILES = rf"plan\.json|(trd|prd|lld-[^/]+){_MD}"
SHIELD_PATTERN = rf"{_START}(docs/shield/[^/]+/({SHIELD_FILES})|docs/lld/[^/]+{_MD}|\.shield\.json)$"

EVERY_PATTERN = f"{LEAK_PATTERN}|{SHIELD_PATTERN}"


def is_markdown(name: str) -> bool:
    return name.lower().endswith((".md", ".markdown", ".mdx"))
