"""Sets a branch beside the plans that it works on."""

import posixpath
import re

from plan_gates.core.locations import is_test, nfc
from plan_gates.plan.conventions.names import LEAK_PATTERN, SPEC_PATTERN
from plan_gates.plan.intent.instructions import changes_the_file
from plan_gates.project.files import Role
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.state import Stage, current_state, state_of, why_finished
from plan_gates.repo.workspace import Workspace
from plan_gates.status.fields import BranchWork, PlanStatus
from plan_gates.status.history import History
from plan_gates.status.rows import task_rows

_LEAST_OVERLAP = 0.25
_WORK = (Role.CREATE, Role.WRITE, Role.EDIT, Role.REMOVE)
_NO_FORK_POINT = "This clone lacks the commit where the branch began, so the other side's changes count as its own."
_LOCK = r"[.-]lock(b|\.json|\.yaml)?$|(^|/)(go\.sum|npm-shrinkwrap\.json)$"


class Branch:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._change = workspace.change
        is_planning = re.compile(f"{LEAK_PATTERN}|{SPEC_PATTERN}").search
        self._work = {path for path in self._change.differences if not is_planning(path)}
        self._named: set[str] = set()

    def changes(self, name: str) -> bool:
        return nfc(name) in self._change.differences

    def rows_of(self, documents: list[ProjectPlan], history: History) -> list[PlanStatus]:
        """Return the feature's row, or none if the branch does not work on it."""
        if not (relation := self._relation(documents)):
            return []
        row = history.row_of(documents)
        changed = self._changed_files_named_in(documents)
        not_changed = _planned(documents[0]) - self._change.differences.keys()
        self._named |= changed | {nfc(each.name) for each in documents}
        row["branch"] = BranchWork(
            relation=relation,
            ticked=task_rows(documents[0], documents[0].new_ticks),
            changed=sorted(changed),
            not_changed=sorted(not_changed),
            ticked_but_untouched=sorted(_ticked_edits(documents[0]) & not_changed),
        )
        return [row]

    @property
    def unnamed_files(self) -> list[str]:
        """Return the changed files that none of those plans names, less tests and lock files. A rename is one file."""
        moves = {old: new for old, new in self._change.moves.items() if new}
        named = self._named | {new for old, new in moves.items() if old in self._named}
        unnamed = self._work - named - moves.keys()
        return sorted(path for path in unnamed if not is_test(path) and not re.search(_LOCK, path))

    @property
    def notes(self) -> list[str]:
        return [] if self._change.fork_point else [_NO_FORK_POINT]

    def _relation(self, documents: list[ProjectPlan]) -> str | None:
        if all(self._change.earlier_id(each.name) is None for each in documents):
            return "adds"
        if any(self.changes(each.name) for each in documents):
            return "edits"
        if any(self._workspace.was_named(each.name) for each in documents):
            return "named"
        return "overlaps" if self._overlaps(documents[0]) else None

    def _overlaps(self, plan: ProjectPlan) -> bool:
        """A plan that was over before the branch began shares files with it only by chance."""
        if why_finished(plan):
            return False
        planned = _planned(plan)
        shared = len(planned & self._work)
        if not shared or shared < _LEAST_OVERLAP * (len(planned) + len(self._work) - shared):
            return False
        return state_of(plan, holds=lambda path: self._change.earlier_id(path) is not None).stage is not Stage.BUILT

    def _changed_files_named_in(self, documents: list[ProjectPlan]) -> set[str]:
        """Any mention will do here, and a plan often gives only a file's last name."""
        words = {word.rstrip(".") for each in documents for word in re.findall(r"[\w./-]+", each.source.text)}
        words |= {each.path for each in current_state(documents[0]).files}
        names = set(map(posixpath.basename, words))
        return {
            path
            for path in self._work
            if path in words or (posixpath.basename(path) in names and self._is_unique(path))
        }

    def _is_unique(self, path: str) -> bool:
        return len(self._workspace.snapshot.by_name.get(posixpath.basename(path), ())) <= 1


def _planned(plan: ProjectPlan) -> set[str]:
    """Return the files that the plan's feature is to make, edit or remove."""
    return {each.path for each in current_state(plan).files if each.role in _WORK}


def _ticked_edits(plan: ProjectPlan) -> set[str]:
    """Return the files that the newly ticked tasks say they edit."""
    claims = (claim for task in plan.new_ticks for claim in plan.claims_of(task))
    return {path for claim in claims if changes_the_file(plan.cue_of(claim)) for path in plan.resolver.meanings(claim)}
