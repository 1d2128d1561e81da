"""Reads what the names of GSD's folders and files tell. A leak scan loads this module, so it imports no parser.

GSD is a planning tool that divides work into phases, and each phase into plans. These all name plan 3 of phase 2:

    .planning/phases/02-stock/02-03-PLAN.md           the usual, flat layout
    .planning/phases/02-stock/plans/PLAN-03-tax.md    the nested layout, with the title "tax"
    .planning/phases/01-02-stock/01-02-03-PLAN.md     with the number of a milestone, 1, in front

Once a plan has run, GSD writes a *summary* beside it, such as `02-03-SUMMARY.md`.
"""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from plan_gates.plan.conventions.table import MD, NO_GSD_PLAN

# Matches `.planning/phases/02-stock` and `.planning/workstreams/web/phases/02-stock`.
PHASE_FOLDER = r"\.planning/(?:workstreams/[^/]+/)?phases/[^/]+"
# Matches one number in a name: `02`, `02a` or `02.1`. A dash or the name's end must follow.
_NUMBER = r"\d++[A-Za-z]?(?:\.\d++)*+(?=-|\Z)"

Numbers = tuple[str, ...]  # without leading zeros: `02-03` is ("2", "3")


class PlanId(NamedTuple):
    """The numbers that identify a plan."""

    phase: Numbers  # with the milestone's number first, if the project writes that
    plan: str


def is_phase_plan(name: str) -> bool:
    """Whether the path is that of a plan in a phase's folder."""
    if ".planning/" not in name:  # far quicker than the pattern
        return False
    flat = r"(?:[^/]+-)?PLAN"  # matches `02-03-PLAN`
    nested = r"plans/(?:[^/]+-)?PLAN-\d[^/]*"  # matches `plans/PLAN-03-tax`
    extension = f"{NO_GSD_PLAN}{MD}$"  # matches `.md`, but not after an ending such as `-OUTLINE`
    return bool(re.search(rf"(?:^|/){PHASE_FOLDER}/(?:{flat}|{nested}){extension}", name))


def stem_of(name: str) -> str:
    """Return the name less its folder, its `.md` and the word PLAN or SUMMARY: `02-03` for `a/02-03-PLAN.md`."""
    plan_or_summary = r"(?:^|-)(?:PLAN|SUMMARY)(?=-|$)"  # matches `-PLAN` in `02-03-PLAN`
    return re.sub(plan_or_summary, "", _bare_name(name)).strip("-")


def _bare_name(name: str) -> str:
    """Return the name less its folder and its `.md`."""
    return re.sub(f"{MD}$", "", posixpath.basename(name))


def _numbers(name: str) -> Numbers:
    """Return the numbers that open the name of a file or folder.

    `02-03-PLAN.md`        ("2", "3")
    `SHOP-02-stock`        ("2",), since SHOP is the project's code
    `PLAN-01-404-page.md`  ("1",), since "404-page" is the plan's title
    """
    # Only one number belongs after the word PLAN, so any title that follows that number is cut off.
    up_to_title = re.match(rf"(?:.*-)?(?:PLAN|SUMMARY)-{_NUMBER}", _bare_name(name))  # matches `PLAN-01`
    if up_to_title:
        name = up_to_title.group()

    project_code = r"[A-Z][A-Z0-9_]*+-"  # matches `SHOP-`
    row_of_numbers = rf"{_NUMBER}(?:-{_NUMBER})*+"  # matches `02-03`
    found = re.match(rf"(?:{project_code})?(?P<row>{row_of_numbers})", stem_of(name))
    if found is None:
        return ()

    leading_zeros = r"(?<!\d)0+(?=\d)"  # matches the zeros of `007`, but not those of `100`
    row = re.sub(leading_zeros, "", found["row"].lower())
    return tuple(row.split("-"))


def phase_of(folder: str, names: Iterable[str]) -> Numbers:
    """Return the numbers of the folder's phase, given the names of the files in that folder.

    A folder's second number may be part of its title. `02-10-tips` is phase 10 of milestone 2 if its plans are named
    like `02-10-01-PLAN.md`. It is phase 2 if any is named like `02-01-PLAN.md`.
    """
    milestone_and_phase = _numbers(folder)[:2]
    phase_alone = milestone_and_phase[:1]
    for name in filter(is_phase_plan, names):
        numbers = _numbers(name)
        if len(numbers) < 2:  # `01-PLAN.md` says nothing of its phase
            continue
        repeats_both = len(numbers) > 2 and numbers[:2] == milestone_and_phase
        if not repeats_both:
            return phase_alone
    return milestone_and_phase


def folder_of(name: str) -> str:
    """Return the folder of the phase that a plan or a summary belongs to."""
    return posixpath.dirname(name).removesuffix("/plans")


def ids_of(names: Iterable[str]) -> set[PlanId | None]:
    """Return the ids of those plans and summaries, each read beside the others of its phase.

    A file with no number, such as `PLAN.md`, has None for its id, and so the set may hold None.
    """
    files_by_folder: dict[str, list[str]] = {}
    for name in names:
        files_by_folder.setdefault(folder_of(name), []).append(name)
    ids: set[PlanId | None] = set()
    for folder, files in files_by_folder.items():
        phase = phase_of(folder, files)
        ids.update(id_in(name, phase) for name in files)
    return ids


def id_in(name: str, phase: Numbers) -> PlanId | None:
    """Return the id in the name of a file or a dependency, which was found in the given phase.

    `03` is plan 3 of that phase, and `02-03` is plan 3 of phase 2. `01-02-03` is plan 3 of phase 2 of milestone 1,
    but only if the given phase has a milestone too.
    """
    numbers = _numbers(name)
    if not numbers:
        return None
    if len(numbers) == 1:  # `03`
        return PlanId(phase, plan=numbers[0])
    has_milestone = len(phase) == 2
    if has_milestone and len(numbers) >= 3:  # `01-02-03`
        return PlanId(phase=numbers[:2], plan=numbers[2])
    return PlanId(phase=numbers[:1], plan=numbers[1])  # `02-03`


def dependency_id(written: str, phase: Numbers) -> PlanId | None:
    """Return the plan that an entry of a plan's `depends_on` list names; None if it names no single plan.

    `03`, `02-03` and `03-pier-PLAN.md` each name a plan. `03-pier` is spelt like a folder, and names a whole phase.
    """
    has_one_number = len(_numbers(written)) == 1
    has_title = "-" in stem_of(written)
    is_called_a_plan = "PLAN" in written
    if has_one_number and has_title and not is_called_a_plan:
        return None
    return id_in(written, phase)


def summaries_of(name: str) -> list[str]:
    """Return the names that GSD accepts for a plan's summary, or none if the file is no plan of GSD's.

    For `02-03-tax-PLAN.md`, they are `02-03-tax-SUMMARY.md`, `02-03-tax-PLAN-SUMMARY.md` and `02-03-SUMMARY.md`.
    """
    folder, file_name = posixpath.split(name)
    stem, extension = posixpath.splitext(file_name)
    if "PLAN" not in stem:
        return []
    is_in_gsd_folder = ".planning/" in name or ".gsd/" in name
    if not is_in_gsd_folder and not stem[0].isdigit():
        return []
    before, _, after = stem.rpartition("PLAN")
    stems = [f"{before}SUMMARY{after}", f"{stem}-SUMMARY"]
    after_dash_or_start = r"(?:^|(?<=-))"
    phase_and_plan = rf"(?P<phase>{_NUMBER})-(?:PLAN-)?(?P<plan>{_NUMBER})"  # matches `02-03` and `02-PLAN-03`
    if numbers := re.search(after_dash_or_start + phase_and_plan, stem):
        stems.append(f"{numbers['phase']}-{numbers['plan']}-SUMMARY")
    return [posixpath.join(folder, summary + extension) for summary in dict.fromkeys(stems)]
