"""What the names of GSD's folders and files tell. A leak scan loads this, so it imports no parser."""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from plan_gates.plan.conventions.table import MD, NO_GSD_PLAN

PHASE_FOLDER = r"\.planning/(?:workstreams/[^/]+/)?phases/[^/]+"
_PLAN = rf"(?:^|/){PHASE_FOLDER}/(?:(?:[^/]+-)?PLAN|plans/(?:[^/]+-)?PLAN-\d[^/]*){NO_GSD_PLAN}{MD}$"
_NUMBER = r"\d++[A-Za-z]?(?:\.\d++)*+(?![^-])"
_NUMBERS = rf"(?:[A-Z][A-Z0-9_]*+-)?({_NUMBER}(?:-{_NUMBER})*+)"  # perhaps after the project's code

Numbers = tuple[str, ...]  # without leading zeros


class PlanId(NamedTuple):
    phase: Numbers  # with the milestone's number first, if the project writes that
    plan: str


def is_phase_plan(name: str) -> bool:
    return ".planning/" in name and bool(re.search(_PLAN, name))


def stem_of(name: str) -> str:
    """Return the name less its folder, its extension and the word PLAN or SUMMARY, as `depends_on` may spell it."""
    bare = re.sub(f"{MD}$", "", posixpath.basename(name))
    return re.sub(r"(?:^|-)(?:PLAN|SUMMARY)(?=-|$)", "", bare).strip("-")


def _numbers(name: str) -> Numbers:
    """In `PLAN-01-404-page.md` the word shows where the numbers end."""
    last = posixpath.basename(name)
    marked = re.match(rf"(?:.*-)?(?:PLAN|SUMMARY)-{_NUMBER}", re.sub(f"{MD}$", "", last))
    found = re.match(_NUMBERS, stem_of(marked[0] if marked else last))
    return tuple(re.sub(r"(?<!\d)0+(?=\d)", "", each) for each in found[1].lower().split("-")) if found else ()


def phase_of(folder: str, names: Iterable[str]) -> Numbers:
    """`02-01-stock` is phase 1 of milestone 2, and `02-10-tips` may be phase 2. The names of its plans tell which."""
    numbers = _numbers(folder)[:2]
    plans = (_numbers(name) for name in names if is_phase_plan(name))
    return numbers if all(each[:2] == numbers and each[2:] for each in plans if each[1:]) else numbers[:1]


def folder_of(name: str) -> str:
    """Return the folder of the phase that a plan or a summary belongs to."""
    return posixpath.dirname(name).removesuffix("/plans")


def ids_of(names: Iterable[str]) -> set[PlanId | None]:
    """Return the ids of those plans and summaries, each read beside the others of its phase."""
    folders: dict[str, list[str]] = {}
    for name in names:
        folders.setdefault(folder_of(name), []).append(name)
    phases = {folder: phase_of(folder, files) for folder, files in folders.items()}
    return {id_in(name, phases[folder]) for folder, files in folders.items() for name in files}


def id_in(name: str, phase: Numbers) -> PlanId | None:
    """Read the id of a file, or of a dependency. One number alone is that plan of the given phase."""
    numbers = _numbers(name)
    if len(numbers) < 2:
        return PlanId(phase, numbers[0]) if numbers else None
    depth = len(phase) if 0 < len(phase) < len(numbers) else 1
    return PlanId(numbers[:depth], numbers[depth])


def dependency_id(written: str, phase: Numbers) -> PlanId | None:
    """One number with a word, such as `03-pier`, names a phase and no plan."""
    is_a_phase = len(_numbers(written)) == 1 and "-" in stem_of(written) and "PLAN" not in written
    return None if is_a_phase else id_in(written, phase)


def summaries_of(name: str) -> list[str]:
    """Return the names that GSD accepts for the file which it writes beside a plan once that has run."""
    folder, last = posixpath.split(name)
    stem, extension = posixpath.splitext(last)
    if "PLAN" not in stem or not (".planning/" in name or ".gsd/" in name or stem[0].isdigit()):
        return []
    stems = ["SUMMARY".join(stem.rsplit("PLAN", 1)), f"{stem}-SUMMARY"]
    if short := re.search(rf"(?<![^-])({_NUMBER})-(?:PLAN-)?({_NUMBER})", stem):
        stems.append(f"{short[1]}-{short[2]}-SUMMARY")
    return [posixpath.join(folder, each + extension) for each in dict.fromkeys(stems)]
