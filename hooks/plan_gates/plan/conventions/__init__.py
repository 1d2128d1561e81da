"""Where plans live, and what each tool's layout means.

The patterns here are also the `files:` lines of .pre-commit-hooks.yaml. A leak scan loads this package, so it
imports no parser.
"""

import re

from plan_gates.plan.conventions.agents import BRIEFS, CLAUDE, CURSOR, GEMINI
from plan_gates.plan.conventions.bmad import BMAD
from plan_gates.plan.conventions.conductor import CONDUCTOR
from plan_gates.plan.conventions.convention import MARKDOWN
from plan_gates.plan.conventions.datarim import DATARIM
from plan_gates.plan.conventions.execplans import EXECPLANS
from plan_gates.plan.conventions.gsd import GSD
from plan_gates.plan.conventions.humanlayer import HUMANLAYER
from plan_gates.plan.conventions.kiro import KIRO
from plan_gates.plan.conventions.openspec import OPENSPEC
from plan_gates.plan.conventions.shield import SHIELD
from plan_gates.plan.conventions.spec_kit import SPEC_KIT
from plan_gates.plan.conventions.superpowers import SUPERPOWERS

CONVENTIONS = (
    BRIEFS,
    CLAUDE,
    CURSOR,
    GEMINI,
    SUPERPOWERS,
    DATARIM,
    SPEC_KIT,
    KIRO,
    OPENSPEC,
    GSD,
    EXECPLANS,
    CONDUCTOR,
    BMAD,
    HUMANLAYER,
    SHIELD,
)

PLAN_PATTERN = f"(^|/)({'|'.join(each.plans for each in CONVENTIONS)}){MARKDOWN}$"
LEAK_PATTERN = f"(^|/)({'|'.join(each.companions or f'({each.plans}){MARKDOWN}' for each in CONVENTIONS)})$"
HOMES = frozenset(home for each in CONVENTIONS for home in each.homes)

# Projects move and mix these layouts, so each of the marks below counts wherever a plan lies.


def is_feature_file(name: str) -> bool:
    stems = "|".join(each.feature_files for each in CONVENTIONS if each.feature_files)
    return bool(re.fullmatch(rf"(?i)(?:{stems})\.md|plan\.json", name.rpartition("/")[2]))


def shares_tasks(name: str) -> bool:
    return any(name.rpartition("/")[2].lower() in each.shares_tasks for each in CONVENTIONS)


def finished_folder(name: str) -> str | None:
    folders = "|".join(each.finished_in for each in CONVENTIONS if each.finished_in)
    found = re.search(f"(?i)(?:^|/)({folders})/", name)
    return found[1] if found else None


def summary_of(name: str) -> str | None:
    return next(filter(None, (each.summary_of(name) for each in CONVENTIONS if each.summary_of)), None)


def unarchived(name: str) -> str | None:
    return next(filter(None, (each.unarchived(name) for each in CONVENTIONS if each.unarchived)), None)


def is_stock_path(path: str) -> bool:
    return any(re.fullmatch(each.stock_paths, path) for each in CONVENTIONS if each.stock_paths)
