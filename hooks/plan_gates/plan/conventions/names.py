"""What a file's name tells: which gates take it, which unit it belongs to, and whether it has been put away.

The patterns are also the `files:` lines of .pre-commit-hooks.yaml. Projects move and mix the conventions, so each mark
that a function here looks for counts wherever a plan lies.
"""

import posixpath
import re
from enum import Enum, auto

from plan_gates.plan.conventions.gsd_names import PHASE_FOLDER, folder_of, is_phase_plan
from plan_gates.plan.conventions.spec_kitty import FEATURE_FOLDER, package_id
from plan_gates.plan.conventions.table import CONVENTIONS, MARKDOWN, MD

PLAN_PATTERN = f"(^|/)({'|'.join(each.plans for each in CONVENTIONS)}){MARKDOWN}$"
LEAK_PATTERN = f"(^|/)({'|'.join(each.companions for each in CONVENTIONS)})$"
SHIELD_FILES = rf"plan\.json|(trd|prd|lld-[^/]+){MD}"
SHIELD_PATTERN = rf"(^|/)(docs/shield/[^/]+/({SHIELD_FILES})|docs/lld/[^/]+{MD}|\.shield\.json)$"
# The path gate reads these too, but only warns: a design names files of other systems as freely as its own.
DESIGN_PATTERN = rf"(^|/)docs/shield/[^/]+/(plan\.json|trd{MD})$"
# What GSD writes once a plan has run. The path gate holds it to the files that it lists as created.
SUMMARY_PATTERN = rf"(^|/)\.planning/(.*/)?[^/]*SUMMARY[^/]*{MD}$"
_SPECS = (
    rf"openspec/changes/[^/]+/(specs/.+{MD}|\.openspec\.yaml)",
    rf"openspec/specs/.+/spec{MD}",
    rf"\.kiro/specs/[^/]+/requirements{MD}",
    rf"(specs/[0-9][^/]*|{FEATURE_FOLDER})/spec{MD}",
)
SPEC_PATTERN = f"(^|/)({'|'.join(_SPECS)})$"
# What the hook `plan-gates` takes: the files of every gate.
EVERY_PATTERN = rf"{LEAK_PATTERN}|{SHIELD_PATTERN}|(^|/)openspec/specs/.+/spec{MD}$"
# The folders to which people move the plans that are over.
ARCHIVES = ("completed", "done", "archive", "archived")


class UnitKind(Enum):
    PLAIN = auto()
    CHANGE = auto()
    MAIN_SPEC = auto()
    SPEC_KIT = auto()
    KIRO = auto()
    GSD = auto()


# The first that matches wins, since three conventions have a specs folder.
_UNITS = (
    (UnitKind.CHANGE, r"openspec/changes/[^/]+(?=/)"),
    (UnitKind.MAIN_SPEC, rf"openspec/specs/.+/spec{MD}$"),
    (UnitKind.PLAIN, r"openspec/specs/.+"),
    (UnitKind.KIRO, r"\.kiro/specs/[^/]+(?=/)"),
    (UnitKind.GSD, rf"{PHASE_FOLDER}(?=/)"),
    (UnitKind.SPEC_KIT, rf"(?:specs/[0-9][^/]*|{FEATURE_FOLDER})(?=/)"),
)


def unit_of(name: str) -> tuple[UnitKind, str]:
    """The kind, and the folder that is checked as a whole or the file that stands alone."""
    for kind, pattern in _UNITS if "spec" in name or ".planning/" in name else ():
        if found := re.search(f"(?:^|/){pattern}", name):
            return kind, name[: found.end()]
    return UnitKind.PLAIN, name


def is_design(name: str) -> bool:
    return posixpath.basename(name).lower() in ("plan.json", "trd.md")


def is_summary(name: str) -> bool:
    return "SUMMARY" in name and bool(re.search(SUMMARY_PATTERN, name)) and not re.search(PLAN_PATTERN, name)


def is_feature_file(name: str) -> bool:
    if is_phase_plan(name) or package_id(name):
        return True
    stems = "|".join(each.feature_files for each in CONVENTIONS if each.feature_files)
    return bool(re.fullmatch(rf"(?i)(?:{stems})\.md|plan\.json", posixpath.basename(name)))


def feature_folders(name: str) -> list[str]:
    """Return the folders of a feature's documents. Two tools keep the parts of the work one level down."""
    folder = posixpath.dirname(name)
    is_nested = package_id(name) or (is_phase_plan(name) and folder != folder_of(name))
    return [posixpath.dirname(folder), folder] if is_nested else [folder]


def shares_tasks(name: str) -> bool:
    return any(posixpath.basename(name).lower() in each.shares_tasks for each in CONVENTIONS)


def is_archived(name: str) -> bool:
    return any(re.search(f"(?:^|/){each.archive}/", name) for each in CONVENTIONS if each.archive)


def finished_folder(name: str) -> str | None:
    folders = "|".join(each.finished_in for each in CONVENTIONS if each.finished_in)
    found = re.search(f"(?i)(?:^|/)({folders})/", name)
    return found[1] if found else None


def unarchived(name: str) -> str | None:
    """The name that a file had before OpenSpec archived its change."""
    former = re.sub(r"(?<![^/])(openspec/changes/)archive/(?:\d{4}-\d\d-\d\d-)?", r"\1", name)
    return former if former != name else None


def is_stock_path(path: str) -> bool:
    return any(re.fullmatch(each.stock_paths, path) for each in CONVENTIONS if each.stock_paths)


def is_later_document(path: str) -> bool:
    """Whether a planning tool's command writes such a file into a feature's folder, perhaps after the plan."""
    stems = "research|data-model|quickstart|spec|requirements|design|plan|tasks|proposal|summary|verification|uat"
    return bool(re.search(rf"(?i)[/-](?:{stems})\.md$|/(?:contracts|checklists)(?:/|$)", path))


def is_template(name: str) -> bool:
    """Whether the file is a form to copy, as PLAN_TEMPLATE.md is. "email-template.md" may be a plan for one."""
    if "template" not in name.lower():
        return False
    stem = r"_?(?:(?:exec-?)?(?:plan|tasks|design|proposal)[-_.]?)?template(?:[-_.]plan)?|0+[-_]template"
    return bool(re.search(rf"(?i)(?:^|/)(?:{stem})\.\w+$|(?:^|/)plans?/_?templates?/", name))
