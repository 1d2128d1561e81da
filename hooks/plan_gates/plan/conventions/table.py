"""What plan-gates must know of each way to keep plans. A leak scan loads this, so it imports no parser."""

from typing import NamedTuple

MD = r"\.[mM][dD]"
MARKDOWN = r"\.([mM][dD][xX]?|markdown)"
# Lists the endings of files that are no GSD plan, though named like one: its outline, summary, reviews and draft.
# Put just before the extension in a pattern, it lets `01-PLAN.md` match, but not `01-PLAN-CHECK.md`.
NO_GSD_PLAN = r"(?<!-OUTLINE)(?<!-SUMMARY)(?<!PLAN-REVIEW)(?<!PLAN-CHECK)(?<!\.pre-bounce)"
_BRIEF = r"(?!speckit\.plan\.)[^/]*\.plan"  # matches `cart.plan`, but not the command `speckit.plan`


class Convention(NamedTuple):
    """Where one planning tool or custom keeps its files.

    Each `str` but the name is a regular expression. Those for paths may match in any subfolder: `docs/plan` also
    takes `web/docs/plan.md`.
    """

    name: str
    plans: str  # the paths of its plans, less the extension
    companions: str  # every file that is scanned for leaks
    homes: tuple[str, ...]  # folders that lie at the top of a project, so that paths count from their parent
    feature_files: str = ""  # the names, less the extension, of plans whose folder holds one feature alone
    shares_tasks: tuple[str, ...] = ()  # plans that are finished when the tasks.md or plan.json beside them is
    finished_in: str = ""  # the folders of plans that are finished, unless they say otherwise
    archive: str = ""  # the folder to which the tool itself moves finished work
    stock_paths: str = ""  # files of the tool itself, which its template names in every plan

    @property
    def pattern(self) -> str:
        return f"(^|/)({self.plans}){MARKDOWN}$"


def _folder(name: str, folder: str, home: str) -> Convention:
    """Return a convention in which every Markdown file below one folder is a plan."""
    return Convention(name, plans=f"{folder}/.+", companions=f"{folder}/.+", homes=(home,))


CONVENTIONS = (
    Convention(
        "plan briefs",
        plans=rf"\.agents/plans/.+|{_BRIEF}",
        companions=rf"\.agents/plans/.+|{_BRIEF}{MARKDOWN}",
        homes=(".agents",),
    ),
    _folder("Claude", folder=r"\.claude/plans?", home=".claude"),
    _folder("Cursor", folder=r"\.cursor/plans", home=".cursor"),
    _folder("Gemini", folder=r"\.gemini/plans", home=".gemini"),
    Convention(
        "Superpowers",
        plans=r"docs/(superpowers/)?plans/.+",
        companions=r"docs/(plans|superpowers/(plans|specs))/.+",
        homes=("docs",),
    ),
    Convention("a lone plan", plans="docs/plan", companions=f"docs/plan{MARKDOWN}", homes=("docs",)),
    _folder("Datarim", folder="datarim/plans", home="datarim"),
    Convention(
        "Spec Kit",
        plans=r"specs/[^/]+/(plan|tasks)",
        # specs/ often holds test code, so only documents count.
        companions=rf"specs/[^/]+/.+({MARKDOWN}|\.(json|ya?ml|txt|log))",
        homes=("specs",),
        feature_files="plan|tasks",
        shares_tasks=("plan.md",),
        stock_paths=r"\.specify/scripts/.+|scripts/(bash|powershell)/(setup-plan|update-agent-context)\.\w+",
    ),
    Convention(
        "Spec Kitty",
        plans=r"kitty-specs/[^/]+/(plan|tasks|tasks/WP[^/]*)",
        companions=r"kitty-specs/.+",
        homes=("kitty-specs",),
        feature_files="plan|tasks",
        shares_tasks=("plan.md",),
    ),
    Convention(
        "Task Master", plans=r"\.taskmaster/docs/prd", companions=r"\.taskmaster/docs/.+", homes=(".taskmaster",)
    ),
    Convention(
        "Kiro",
        plans=r"\.kiro/specs/[^/]+/(design|tasks)",
        companions=r"\.kiro/specs/.+",
        homes=(".kiro",),
        feature_files="design|tasks",
        shares_tasks=("design.md",),
    ),
    Convention(
        "OpenSpec",
        plans=r"openspec/changes/(.+/)?(proposal|design|tasks)",
        companions=r"openspec/changes/.+",
        homes=("openspec",),
        feature_files="proposal|design|tasks",
        shares_tasks=("proposal.md", "design.md"),
        finished_in="archived?",
        archive="openspec/changes/archive",
    ),
    Convention(
        "GSD",
        # Matches `.planning/phases/01-cart/01-01-PLAN`, `.planning/task_plan` and `.gsd/M001/S01-PLAN`.
        plans=rf"\.planning/(.*/)?([^/]*PLAN[^/]*{NO_GSD_PLAN}|task_plan)|\.gsd/.*PLAN",
        companions=r"\.planning/.+|\.gsd/.+",
        homes=(".planning", ".gsd"),
        feature_files=r"[st]?[\d.-]+plan",  # matches `01-02-plan` and `s01-plan`
        finished_in=r"\.planning/milestones",
        archive=r"\.planning/milestones",
        stock_paths=(
            r"\.[\w/-]+/(get-shit-done|gsd-core)/.+|\.planning/(PROJECT|ROADMAP|STATE|REQUIREMENTS)\.md"
            r"|\.planning/.+-(CONTEXT|PATTERNS|RESEARCH|SUMMARY|UI-SPEC|VALIDATION)\.md"
        ),
    ),
    Convention(
        "ExecPlans",
        plans=r"PLAN|ExecPlan[^/]*|(\.agent/plans|docs/exec-plans)/.+",
        companions=rf"(PLAN|ExecPlan[^/]*){MARKDOWN}|(\.agent/plans|docs/exec-plans)/.+",
        homes=(".agent", "docs"),
        finished_in="(?:exec-)?plans/(?:completed|implemented|deprecated)",
    ),
    Convention(
        "Conductor",
        plans=r"conductor/tracks/[^/]+/plan",
        companions=r"conductor/tracks/.+",
        homes=("conductor",),
        feature_files="plan",
    ),
    Convention(
        "BMAD",
        # A retrospective, such as `epic-1-retro.md`, is no plan.
        plans=r"_bmad-output/implementation-artifacts/(.+/)?(?!epic-[^/-]+-retro[-.])[^/]+",
        companions=r"_bmad-output/implementation-artifacts/.+",
        homes=("_bmad-output",),
    ),
    _folder("HumanLayer", folder="thoughts/[^/]+/plans", home="thoughts"),
    Convention(
        "Shield",
        plans=r"docs/shield/[^/]+/plan",
        companions=r"docs/shield/[^/]+/.+",
        homes=("docs",),
        feature_files="plan|trd",
        shares_tasks=("plan.md", "trd.md"),
    ),
)
HOMES = frozenset(home for each in CONVENTIONS for home in each.homes)
