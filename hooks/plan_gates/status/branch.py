"""Sets a branch beside the plans that it works on."""

import posixpath
import re

from plan_gates.core.locations import nfc
from plan_gates.plan.conventions.names import LEAK_PATTERN, SPEC_PATTERN
from plan_gates.plan.intent.instructions import changes_the_file
from plan_gates.project.files import Role
from plan_gates.project.plan import ProjectPlan
from plan_gates.repo.workspace import Workspace
from plan_gates.status.fields import BranchWork, PlanStatus
from plan_gates.status.history import History
from plan_gates.status.rows import task_row

_LEAST_OVERLAP = 0.25
_WORK = (Role.CREATE, Role.WRITE, Role.EDIT, Role.REMOVE)
_TEST_FOLDER = r"(^|/)([Tt]ests?|__tests__|__snapshots__|spec|e2e|testdata|fixtures)/"
_TEST_FILE = r"(^|/)test[_-][^/]*$|([_.-](test|spec)|Tests?)\.\w+$"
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
        named = {each["path"] for each in row["files"]}
        planned = {each["path"] for each in row["files"] if Role(each["role"]) in _WORK}
        # A plan often gives only a file's last name.
        words = {word.rstrip(".") for each in documents for word in re.findall(r"[\w.-]+", each.source.text)}
        changed = named & self._change.differences.keys()
        changed |= {path for path in self._work if posixpath.basename(path) in words and self._is_unique(path)}
        self._named |= changed | {nfc(each.name) for each in documents}
        row["branch"] = BranchWork(
            relation=relation,
            ticked=[task_row(documents[0], task) for task in documents[0].new_ticks],
            changed=sorted(changed),
            not_changed=sorted(planned - changed),
            ticked_but_untouched=sorted(_ticked_edits(documents[0]) & planned - changed),
        )
        return [row]

    @property
    def unnamed_files(self) -> list[str]:
        """Return the changed files that none of those plans names, less tests and lock files. A rename is one file."""
        moves = {old: new for old, new in self._change.moves.items() if new}
        named = self._named | {new for old, new in moves.items() if old in self._named}
        is_routine = re.compile(f"{_TEST_FOLDER}|{_TEST_FILE}|{_LOCK}").search
        return sorted(path for path in self._work - named - moves.keys() if not is_routine(path))

    def _relation(self, documents: list[ProjectPlan]) -> str | None:
        if all(self._change.earlier_id(each.name) is None for each in documents):
            return "adds"
        if any(self.changes(each.name) for each in documents):
            return "edits"
        if any(self._workspace.was_named(each.name) for each in documents):
            return "named"
        if documents[0].why_finished:
            return None
        planned = {each.path for each in documents[0].state.files if each.role in _WORK}
        shared = len(planned & self._work)
        return "overlaps" if shared and shared >= _LEAST_OVERLAP * len(planned | self._work) else None

    def _is_unique(self, path: str) -> bool:
        return len(self._workspace.snapshot.by_name.get(posixpath.basename(path), ())) <= 1


def _ticked_edits(plan: ProjectPlan) -> set[str]:
    """Return the files that the newly ticked tasks say they edit."""
    claims = (claim for task in plan.new_ticks for claim in plan.claims_of(task))
    return {path for claim in claims if changes_the_file(plan.cue_of(claim)) for path in plan.resolver.meanings(claim)}
