"""What plan-gates must know of each way to keep plans. A leak scan loads this, so it imports no parser."""

from typing import NamedTuple

MD = r"\.[mM][dD]"
MARKDOWN = r"\.([mM][dD][xX]?|markdown)"
# GSD keeps a plan's outline, reviews, earlier draft and summary under names that end like this.
NO_GSD_PLAN = r"(?<!-OUTLINE)(?<!-SUMMARY)(?<!PLAN-REVIEW)(?<!PLAN-CHECK)(?<!\.pre-bounce)"
_BRIEF = r"(?!speckit\.plan\.)[^/]*\.plan"  # speckit.plan.md is the command that writes one


class Convention(NamedTuple):
    """Patterns are regular expressions that match from the start of a folder's name, in any subfolder."""

    name: str
    plans: str  # less the extension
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
    return Convention(name, f"{folder}/.+", f"{folder}/.+", (home,))


CONVENTIONS = (
    Convention("plan briefs", rf"\.agents/plans/.+|{_BRIEF}", rf"\.agents/plans/.+|{_BRIEF}{MARKDOWN}", (".agents",)),
    _folder("Claude", r"\.claude/plans?", ".claude"),
    _folder("Cursor", r"\.cursor/plans", ".cursor"),
    _folder("Gemini", r"\.gemini/plans", ".gemini"),
    Convention("Superpowers", r"docs/(superpowers/)?plans/.+", r"docs/(plans|superpowers/(plans|specs))/.+", ("docs",)),
    Convention("a lone plan", "docs/plan", f"docs/plan{MARKDOWN}", ("docs",)),
    _folder("Datarim", "datarim/plans", "datarim"),
    Convention(
        "Spec Kit",
        r"specs/[^/]+/(plan|tasks)",
        rf"specs/[^/]+/.+({MARKDOWN}|\.(json|ya?ml|txt|log))",  # specs/ often holds test code, so only documents count
        ("specs",),
        feature_files="plan|tasks",
        shares_tasks=("plan.md",),
        stock_paths=r"\.specify/scripts/.+|scripts/(bash|powershell)/(setup-plan|update-agent-context)\.\w+",
    ),
    Convention(
        "Spec Kitty",
        r"kitty-specs/[^/]+/(plan|tasks|tasks/WP[^/]*)",
        r"kitty-specs/.+",
        ("kitty-specs",),
        feature_files="plan|tasks",
        shares_tasks=("plan.md",),
    ),
    Convention("Task Master", r"\.taskmaster/docs/prd", r"\.taskmaster/docs/.+", (".taskmaster",)),
    Convention(
        "Kiro",
        r"\.kiro/specs/[^/]+/(design|tasks)",
        r"\.kiro/specs/.+",
        (".kiro",),
        feature_files="design|tasks",
        shares_tasks=("design.md",),
    ),
    Convention(
        "OpenSpec",
        r"openspec/changes/(.+/)?(proposal|design|tasks)",
        r"openspec/changes/.+",
        ("openspec",),
        feature_files="proposal|design|tasks",
        shares_tasks=("proposal.md", "design.md"),
        finished_in="archived?",
        archive="openspec/changes/archive",
    ),
    Convention(
        "GSD",
        rf"\.planning/(.*/)?([^/]*PLAN[^/]*{NO_GSD_PLAN}|task_plan)|\.gsd/.*PLAN",
        r"\.planning/.+|\.gsd/.+",
        (".planning", ".gsd"),
        feature_files=r"[st]?[\d.-]+plan",
        finished_in=r"\.planning/milestones",
        archive=r"\.planning/milestones",
        stock_paths=(
            r"\.[\w/-]+/(get-shit-done|gsd-core)/.+|\.planning/(PROJECT|ROADMAP|STATE|REQUIREMENTS)\.md"
            r"|\.planning/.+-(CONTEXT|PATTERNS|RESEARCH|SUMMARY|UI-SPEC|VALIDATION)\.md"
        ),
    ),
    Convention(
        "ExecPlans",
        r"PLAN|ExecPlan[^/]*|(\.agent/plans|docs/exec-plans)/.+",
        rf"(PLAN|ExecPlan[^/]*){MARKDOWN}|(\.agent/plans|docs/exec-plans)/.+",
        (".agent", "docs"),
        finished_in="(?:exec-)?plans/(?:completed|implemented|deprecated)",
    ),
    Convention(
        "Conductor", r"conductor/tracks/[^/]+/plan", r"conductor/tracks/.+", ("conductor",), feature_files="plan"
    ),
    Convention(
        "BMAD",
        r"_bmad-output/implementation-artifacts/(.+/)?(?!epic-[^/-]+-retro[-.])[^/]+",  # a retrospective is no plan
        r"_bmad-output/implementation-artifacts/.+",
        ("_bmad-output",),
    ),
    _folder("HumanLayer", "thoughts/[^/]+/plans", "thoughts"),
    Convention(
        "Shield",
        r"docs/shield/[^/]+/plan",
        r"docs/shield/[^/]+/.+",
        ("docs",),
        feature_files="plan|trd",
        shares_tasks=("plan.md", "trd.md"),
    ),
)
HOMES = frozenset(home for each in CONVENTIONS for home in each.homes)
