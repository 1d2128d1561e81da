"""Picks, from the status report, the plans that may be closed, and the word that each would get."""

import posixpath
from collections.abc import Collection
from typing import NamedTuple

from plan_gates.plan.conventions.names import is_template
from plan_gates.project.project import Project
from plan_gates.status.close.archives import is_own_folder
from plan_gates.status.close.certainty import Certainty
from plan_gates.status.fields import PlanStatus

# Most stale plans had shipped, so their word claims nothing.
DONE, NEUTRAL, DROPPED = "done", "closed", "abandoned"


class ClosingCandidate(NamedTuple):
    """A plan that the user named, or that is built or stale."""

    row: PlanStatus
    names: list[str]  # its feature's documents, with the one that stands for it first
    is_named: bool
    word: str  # the status that it would get
    doubt: str | None  # why a built plan is not surely built

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def is_surely_built(self) -> bool:
        return self.row["state"] == "built" and self.doubt is None


def candidates_among(
    project: Project, rows: list[PlanStatus], named: Collection[str], *, drops_named: bool
) -> list[ClosingCandidate]:
    """Return the candidates in the report's order. `named` holds the files and folders that the user gave."""
    certainty = Certainty(project)
    candidates = []
    for row in rows:
        names = _documents_of(project, row, named)
        is_named = _is_named(project, names, named)
        looks_over = row["state"] in ("built", "stale") and not is_template(names[0])
        if is_named or looks_over:
            word = _word_for(row, is_dropped=drops_named and is_named)
            doubt = certainty.doubt_about(names, row["files"]) if row["state"] == "built" else None
            candidates.append(ClosingCandidate(row, names, is_named, word, doubt))
    return candidates


def _documents_of(project: Project, row: PlanStatus, named: Collection[str]) -> list[str]:
    """Return the documents that are plans, or were named. A `design.md` beside `docs/plan.md` is left alone."""
    names = [project.workspace.name_of(shown) for shown in row["documents"]]
    plans = [name for name in names if name in named or project.is_plan(name)]
    return plans or [names[0]]


def _is_named(project: Project, names: list[str], named: Collection[str]) -> bool:
    """Whether the user gave one of the documents, or a folder that holds this feature alone."""
    if any(name in named for name in names):
        return True
    return posixpath.dirname(names[0]) in named and is_own_folder(project, names)


def _word_for(row: PlanStatus, *, is_dropped: bool) -> str:
    if is_dropped:
        return DROPPED
    return NEUTRAL if row["state"] == "stale" else DONE
