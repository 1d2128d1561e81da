"""Compares a branch with the plans that it works on: what they ask for, what they forbid, and what it changed.

`documents` are always the documents of one feature, with its main plan first. Two sets of files are compared: the
branch's *work*, which is every file that it changes other than plans and specifications, and the *planned* files,
which a feature's steps are to make, edit or remove.
"""

import posixpath
import re

from plan_gates.core.locations import is_test, nfc
from plan_gates.plan.conventions.names import LEAK_PATTERN, SPEC_PATTERN
from plan_gates.plan.wording import SHAPES
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.state import Stage, current_state, state_of, why_finished
from plan_gates.repo.workspace import Workspace
from plan_gates.status.fields import BranchWork, PlanStatus
from plan_gates.status.forbidden import forbidden_changes, writable_paths
from plan_gates.status.history import History
from plan_gates.status.planned import planned_files, possibly_planned_files, ticked_edits
from plan_gates.status.rows import task_rows

# A branch works on a plan that it leaves untouched if they share this much of all their files together.
_LEAST_OVERLAP = 0.25
_NO_FORK_POINT = "This clone lacks the commit where the branch began, so the other side's changes count as its own."
_LOCK_FILE = (
    r"[.-]lock(b|\.json|\.yaml)?$"  # uv.lock, bun.lockb, package-lock.json
    r"|(^|/)(go\.sum|npm-shrinkwrap\.json)$"
)
_PATH_OR_WORD = r"[\w./-]+"  # src/cart.py


# How a branch is tied to a feature, in the report's words.
_ADDS = "adds"  # The branch adds all of the feature's documents.
_EDITS = "edits"  # The branch changes one of them.
_NAMED = "named"  # The user gave one of them on the command line.
_OVERLAPS = "overlaps"  # The branch leaves them alone, but changes many of the planned files.


class Branch:
    """Builds the rows of the features that a branch works on.

    Pass every feature to `row_of`. Then call `withdraw_allowed_changes`, and read `unnamed_files`.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._change = workspace.change
        is_planning = re.compile(f"{LEAK_PATTERN}|{SPEC_PATTERN}").search
        self._work = {path for path in self._change.differences if not is_planning(path)}
        # These three grow with each feature that gets a row.
        self._accounted_for: set[str] = set()  # the features' documents, and the changed files that they name
        self._allowed: set[str] = set()  # the files that any of the features may write
        self._reports: list[BranchWork] = []  # the "branch" field of each row

    def changes(self, name: str) -> bool:
        return nfc(name) in self._change.differences

    def row_of(self, documents: list[ProjectPlan], history: History) -> PlanStatus | None:
        """Return the feature's row, or None if the branch does not work on the feature."""
        relation = self._relation(documents)
        if not relation:
            return None
        row = history.row_of(documents)
        report = self._report(documents, relation)
        row["branch"] = report
        self._reports.append(report)
        self._accounted_for.update(report["changed"])
        self._accounted_for.update(nfc(document.name) for document in documents)
        self._allowed.update(writable_paths(documents))
        return row

    def withdraw_allowed_changes(self) -> None:
        """Take out of the rows each change that one feature forbids, but that another feature with a row asks for."""
        for report in self._reports:
            report["forbidden"] = [change for change in report["forbidden"] if change["path"] not in self._allowed]

    def _report(self, documents: list[ProjectPlan], relation: str) -> BranchWork:
        """Return what the branch has done, and has not done, of the feature's work."""
        plan = documents[0]
        changed = self._changed_files_named_in(documents)
        planned = planned_files(documents)
        untouched = planned.difference(self._change.differences)
        not_changed = untouched - self._made_elsewhere(planned)
        # A branch that only tidies or archives a plan is not bound by what the plan forbids.
        edits_without_ticking = relation == _EDITS and not plan.new_ticks
        only_tidies = edits_without_ticking and planned.isdisjoint(self._work)
        return BranchWork(
            forbidden=[] if only_tidies else forbidden_changes(documents, self._work),
            relation=relation,
            ticked=task_rows(plan, plan.new_ticks),
            changed=sorted(changed),
            not_changed=sorted(not_changed),
            ticked_but_untouched=sorted(ticked_edits(plan) & not_changed),
        )

    @property
    def unnamed_files(self) -> list[str]:
        """The changed files that no feature with a row names, other than tests and lock files.

        A renamed file is listed under its new name, and only if the plans have neither of its names.
        """
        unnamed = self._work - self._accounted_for
        for old, new in self._change.moves.items():
            if not new:  # a deletion
                continue
            unnamed.discard(old)
            if old in self._accounted_for:
                unnamed.discard(new)
        return sorted(path for path in unnamed if not is_test(path) and not re.search(_LOCK_FILE, path))

    @property
    def notes(self) -> list[str]:
        return [] if self._change.fork_point else [_NO_FORK_POINT]

    def _made_elsewhere(self, planned: set[str]) -> set[str]:
        """Return the absent files that the branch made after all, in another folder or with another ending."""
        unplanned = self._work - planned
        added = {_loose_name(path) for path in unplanned if self._change.earlier_id(path) is None}
        absent = (path for path in planned if not self._workspace.snapshot.has_file(path))
        return {path for path in absent if _loose_name(path) in added}

    def _relation(self, documents: list[ProjectPlan]) -> str | None:
        """Return the word for how the branch is tied to the feature, or None if it is not."""
        if all(self._change.earlier_id(each.name) is None for each in documents):
            return _ADDS
        if any(self.changes(each.name) for each in documents):
            return _EDITS
        if any(self._workspace.was_named(each.name) for each in documents):
            return _NAMED
        if self._overlaps(documents):
            return _OVERLAPS
        return None

    def _overlaps(self, documents: list[ProjectPlan]) -> bool:
        """Return whether the branch changes enough of an open plan's files to be working on that plan."""
        plan = documents[0]
        if why_finished(plan):
            return False
        if self._work.isdisjoint(possibly_planned_files(plan)):  # This test is quicker than the next.
            return False
        planned = planned_files(documents)
        shared_count = len(planned & self._work)
        total_count = len(planned) + len(self._work) - shared_count
        if not shared_count or shared_count < _LEAST_OVERLAP * total_count:
            return False
        # A plan that was built before the branch began shares files with it only by chance.
        state_before = state_of(plan, holds=lambda path: self._change.earlier_id(path) is not None)
        return state_before.stage is not Stage.BUILT

    def _changed_files_named_in(self, documents: list[ProjectPlan]) -> set[str]:
        """Return the changed files that the documents mention in any way: by path, or by a last name that is unique."""
        words = {file.path for file in current_state(documents[0]).files}
        for document in documents:
            words.update(word.rstrip(".") for word in re.findall(_PATH_OR_WORD, document.source.text))
        last_names = set(map(posixpath.basename, words))

        def is_named(path: str) -> bool:
            if path in words:
                return True
            return posixpath.basename(path) in last_names and self._is_unique(path)

        return set(filter(is_named, self._work))

    def _is_unique(self, path: str) -> bool:
        return len(self._workspace.snapshot.by_name.get(posixpath.basename(path), ())) <= 1


def _loose_name(path: str) -> tuple[str, bool]:
    """Return what `src/Cart.js` and `lib/cart.ts` have in common: the stem, and whether the file is a test."""
    *folders, name = path.lower().split("/")
    stem = name.partition(".")[0] or name
    if folders and stem in SHAPES["common_names"]:  # A name such as index.ts tells nothing without its folder.
        stem = f"{folders[-1]}/{stem}"
    return stem, is_test(path)
