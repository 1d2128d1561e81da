"""What a file's name tells: which gates take it, which unit it belongs to, and whether it has been put away.

A unit is a folder whose documents are checked together, or a file that is checked alone. Projects move and mix the
conventions, so the functions here try the names of every convention, in any folder.
The public patterns are also the `files:` lines of .pre-commit-hooks.yaml.
"""

import posixpath
import re
from enum import Enum, auto

from plan_gates.plan.conventions.gsd_names import PHASE_FOLDER, folder_of, is_phase_plan
from plan_gates.plan.conventions.spec_kitty import FEATURE_FOLDER, package_id
from plan_gates.plan.conventions.table import CONVENTIONS, MARKDOWN, MD

# Matches every plan, such as `docs/plans/cart.md`.
PLAN_PATTERN = f"(^|/)({'|'.join(each.plans for each in CONVENTIONS)}){MARKDOWN}$"
# Matches the plans and the files kept with them, such as `docs/plans/cart.log`.
LEAK_PATTERN = f"(^|/)({'|'.join(each.companions for each in CONVENTIONS)})$"
SHIELD_FILES = rf"plan\.json|(trd|prd|lld-[^/]+){MD}"
# Matches `docs/shield/cart/trd.md`, `docs/lld/cart.md` and `.shield.json`.
SHIELD_PATTERN = rf"(^|/)(docs/shield/[^/]+/({SHIELD_FILES})|docs/lld/[^/]+{MD}|\.shield\.json)$"
# Matches `docs/shield/cart/trd.md`. The path gate only warns of such a design, which also names other systems' files.
DESIGN_PATTERN = rf"(^|/)docs/shield/[^/]+/(plan\.json|trd{MD})$"
# Matches `.planning/phases/01-cart/01-01-SUMMARY.md`, in which GSD lists the files that a plan has created.
SUMMARY_PATTERN = rf"(^|/)\.planning/(.*/)?[^/]*SUMMARY[^/]*{MD}$"
_SPECS = (
    rf"openspec/changes/[^/]+/(specs/.+{MD}|\.openspec\.yaml)",
    rf"openspec/specs/.+/spec{MD}",
    rf"\.kiro/specs/[^/]+/requirements{MD}",
    rf"(specs/[0-9][^/]*|{FEATURE_FOLDER})/spec{MD}",
)
# Matches the files that hold requirements, such as `specs/001-cart/spec.md`.
SPEC_PATTERN = f"(^|/)({'|'.join(_SPECS)})$"
# What the hook `plan-gates` takes: the files of every gate.
EVERY_PATTERN = rf"{LEAK_PATTERN}|{SHIELD_PATTERN}|(^|/)openspec/specs/.+/spec{MD}$"
# The folders to which people move the plans that are over.
ARCHIVES = ("completed", "done", "archive", "archived")

# Matches `openspec/changes/archive/2025-01-31-`.
_ARCHIVED_CHANGE = r"(?<![^/])openspec/changes/archive/(?:\d{4}-\d\d-\d\d-)?"
_LATER_STEMS = "research|data-model|quickstart|spec|requirements|design|plan|tasks|proposal|summary|verification|uat"
# Finds the end of `specs/001-cart/research.md` and of `specs/001-cart/contracts`.
_LATER_DOCUMENT = rf"(?i)[/-](?:{_LATER_STEMS})\.md$|/(?:contracts|checklists)(?:/|$)"
_TEMPLATE_STEM = (
    r"_?(?:(?:exec-?)?(?:plan|tasks|design|proposal)[-_.]?)?template(?:[-_.]plan)?"  # _template, PLAN_TEMPLATE
    r"|0+[-_]template"  # 000-template
)
# Finds a file with such a stem, or a folder such as `plans/templates/`.
_TEMPLATE = rf"(?i)(?:^|/)(?:{_TEMPLATE_STEM})\.\w+$|(?:^|/)plans?/_?templates?/"


class UnitKind(Enum):
    """The convention by which a unit is checked. A change and a main spec are OpenSpec's."""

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
    (UnitKind.PLAIN, r"openspec/specs/.+"),  # keeps `openspec/specs/2fa/notes.md` from passing for Spec Kit's
    (UnitKind.KIRO, r"\.kiro/specs/[^/]+(?=/)"),
    (UnitKind.GSD, rf"{PHASE_FOLDER}(?=/)"),
    (UnitKind.SPEC_KIT, rf"(?:specs/[0-9][^/]*|{FEATURE_FOLDER})(?=/)"),
)


def unit_of(name: str) -> tuple[UnitKind, str]:
    """Return the kind and the path of the file's unit, such as SPEC_KIT and `specs/001-cart` for its tasks.md."""
    if "spec" not in name and ".planning/" not in name:  # no pattern could match
        return UnitKind.PLAIN, name
    for kind, pattern in _UNITS:
        if found := re.search(f"(?:^|/){pattern}", name):
            return kind, name[: found.end()]
    return UnitKind.PLAIN, name


def is_design(name: str) -> bool:
    """Whether the file is named as one of Shield's two designs is."""
    return posixpath.basename(name).lower() in ("plan.json", "trd.md")


def is_summary(name: str) -> bool:
    """Whether the file is what GSD writes once a plan has run."""
    return "SUMMARY" in name and bool(re.search(SUMMARY_PATTERN, name)) and not re.search(PLAN_PATTERN, name)


def is_feature_file(name: str) -> bool:
    """Whether the file is a plan whose folder holds the documents of one feature alone."""
    if is_phase_plan(name) or package_id(name):
        return True
    stems = "|".join(each.feature_files for each in CONVENTIONS if each.feature_files)
    return bool(re.fullmatch(rf"(?i)(?:{stems})\.md|plan\.json", posixpath.basename(name)))


def feature_folders(name: str) -> list[str]:
    """Return the folders of the documents of the plan's feature.

    A Spec Kitty package lies in `tasks/`, and a GSD plan may lie in `plans/`. The folder above then counts too.
    """
    folder = posixpath.dirname(name)
    is_nested_gsd_plan = is_phase_plan(name) and folder != folder_of(name)
    if package_id(name) or is_nested_gsd_plan:
        return [posixpath.dirname(folder), folder]
    return [folder]


def shares_tasks(name: str) -> bool:
    """Whether the plan is finished when the tasks.md or plan.json beside it is."""
    return any(posixpath.basename(name).lower() in each.shares_tasks for each in CONVENTIONS)


def is_archived(name: str) -> bool:
    """Whether the file lies in the folder to which its planning tool moves finished work."""
    return any(re.search(f"(?:^|/){each.archive}/", name) for each in CONVENTIONS if each.archive)


def finished_folder(name: str) -> str | None:
    """Return the part of the name that marks the plan as finished, such as `plans/completed`."""
    folders = "|".join(each.finished_in for each in CONVENTIONS if each.finished_in)
    found = re.search(f"(?i)(?:^|/)({folders})/", name)
    return found[1] if found else None


def unarchived(name: str) -> str | None:
    """Return the name that a file had before OpenSpec archived its change, or None if it is not archived."""
    former = re.sub(_ARCHIVED_CHANGE, "openspec/changes/", name)
    return former if former != name else None


def is_stock_path(path: str) -> bool:
    """Whether the path is a planning tool's own file, which the tool's template names in every plan."""
    return any(re.fullmatch(each.stock_paths, path) for each in CONVENTIONS if each.stock_paths)


def is_later_document(path: str) -> bool:
    """Whether a planning tool's command writes such a file into a feature's folder, perhaps after the plan."""
    return bool(re.search(_LATER_DOCUMENT, path))


def is_template(name: str) -> bool:
    """Whether the file is a form to copy, as PLAN_TEMPLATE.md is. "email-template.md" is not, as it may be a plan."""
    if "template" not in name.lower():
        return False
    return bool(re.search(_TEMPLATE, name))
