"""Reads what the names of GSD's folders and files tell. A leak scan loads this module, so it imports no parser.

`.planning/phases/02-stock/02-03-PLAN.md` is plan 3 of phase 2. Once that plan has run, GSD writes `02-03-SUMMARY.md`
beside it. Some projects put the milestone's number first: `01-02-stock/01-02-03-PLAN.md` is in milestone 1.
"""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from plan_gates.plan.conventions.table import MD, NO_GSD_PLAN

# Matches `.planning/phases/02-stock` and `.planning/workstreams/web/phases/02-stock`.
PHASE_FOLDER = r"\.planning/(?:workstreams/[^/]+/)?phases/[^/]+"
_FLAT_PLAN = r"(?:[^/]+-)?PLAN"  # matches `02-03-PLAN`
_NESTED_PLAN = r"plans/(?:[^/]+-)?PLAN-\d[^/]*"  # matches `plans/PLAN-03-tax`
_PLAN = rf"(?:^|/){PHASE_FOLDER}/(?:{_FLAT_PLAN}|{_NESTED_PLAN}){NO_GSD_PLAN}{MD}$"
_PLAN_OR_SUMMARY = r"(?:^|-)(?:PLAN|SUMMARY)(?=-|$)"  # matches `-PLAN` in `02-03-PLAN`

# A name is made of parts, with dashes between them.
_PART_START = r"(?:^|(?<=-))"
_PART_END = r"(?=-|\Z)"
# Matches `02`, `02a` and `02.1`, up to the end of a part.
_NUMBER = rf"\d++[A-Za-z]?(?:\.\d++)*+{_PART_END}"
# Matches `02-03`, and `SHOP-02-03`, which starts with the project's code.
_NUMBERS = rf"(?:[A-Z][A-Z0-9_]*+-)?(?P<numbers>{_NUMBER}(?:-{_NUMBER})*+)"
# Matches `PLAN-01` in `PLAN-01-404-page`, with all that comes before.
_UP_TO_PLAN_NUMBER = rf"(?:.*-)?(?:PLAN|SUMMARY)-{_NUMBER}"
# Matches `02-03` and `02-PLAN-03`.
_PHASE_AND_PLAN = rf"{_PART_START}(?P<phase>{_NUMBER})-(?:PLAN-)?(?P<plan>{_NUMBER})"
_LEADING_ZEROS = r"(?<!\d)0+(?=\d)"  # matches the zeros of `007`, but not those of `100`

Numbers = tuple[str, ...]  # without leading zeros: `02-03` is ("2", "3")


class PlanId(NamedTuple):
    """The numbers that identify a plan."""

    phase: Numbers  # with the milestone's number first, if the project writes that
    plan: str


def is_phase_plan(name: str) -> bool:
    return ".planning/" in name and bool(re.search(_PLAN, name))


def stem_of(name: str) -> str:
    """Return the name less its folder, its extension and the word PLAN or SUMMARY, as `depends_on` may spell it."""
    return re.sub(_PLAN_OR_SUMMARY, "", _bare_name(name)).strip("-")


def _bare_name(name: str) -> str:
    """Return the name less its folder and its `.md`."""
    return re.sub(f"{MD}$", "", posixpath.basename(name))


def _without_title(name: str) -> str:
    """Return the name less any title after the plan's number: `PLAN-01` for `PLAN-01-404-page.md`.

    A name in another form, such as `02-03-PLAN.md`, is returned whole.
    """
    found = re.match(_UP_TO_PLAN_NUMBER, _bare_name(name))
    return found.group() if found else name


def _numbers(name: str) -> Numbers:
    """Return the numbers that open the name of a file or folder: ("2", "3") for `02-03-PLAN.md`."""
    stem = stem_of(_without_title(name))  # `02-03`; a title could start with a number of its own
    found = re.match(_NUMBERS, stem)
    if found is None:
        return ()
    numbers = re.sub(_LEADING_ZEROS, "", found["numbers"].lower())
    return tuple(numbers.split("-"))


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
    """Return the ids of those plans and summaries, each read beside the others of its phase."""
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
    """Return the plan that an entry of `depends_on` names, or None if it names a whole phase, as `03-pier` does."""
    is_number_and_title = len(_numbers(written)) == 1 and "-" in stem_of(written)
    if is_number_and_title and "PLAN" not in written:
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
    if numbers := re.search(_PHASE_AND_PLAN, stem):
        stems.append(f"{numbers['phase']}-{numbers['plan']}-SUMMARY")
    return [posixpath.join(folder, summary + extension) for summary in dict.fromkeys(stems)]
