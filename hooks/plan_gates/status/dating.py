"""Finds the commit that added a plan, following the plan's renames, and so gives the plan its past.

A commit's age is its place in the timeline: 0 is the newest commit, the *tip*, and a greater age is older.
"""

import os
from collections.abc import Sequence
from functools import cached_property

from plan_gates.core.locations import nfc
from plan_gates.plan.plan import Plan
from plan_gates.repo.commit_log import Commit
from plan_gates.repo.repository import Repository
from plan_gates.repo.timeline import Timeline
from plan_gates.repo.workspace import Workspace
from plan_gates.status.past import UNCOMMITTED, Moment, PlanPast
from plan_gates.status.renames import Renames, lines_of


class Pasts:
    """Gives each plan its past, from one timeline."""

    def __init__(self, workspace: Workspace, repository: Repository, tip: str) -> None:
        self._workspace = workspace
        self._repository = repository
        self.timeline = Timeline(repository.git, tip)
        self._renames = Renames(repository.blob)

    def of(self, documents: Sequence[Plan]) -> PlanPast:
        """Return the past of a feature, which is as old as the oldest of its documents. Raises MissingHistory."""
        names = list(filter(None, map(self._committed_name, documents)))
        if not names:
            return self._of_draft(documents[0])
        oldest_addition = max(map(self._age_of, names))
        time_of_last_write = max(self.timeline.time_of_last_write[name] for name in names)
        newest_edit = min(map(self.timeline.age_of_last_change, names))
        added = Moment(oldest_addition, self.timeline.commits[oldest_addition].time)
        return PlanPast(self.timeline, self._workspace, added, last_edited=Moment(newest_edit, time_of_last_write))

    def _of_draft(self, plan: Plan) -> PlanPast:
        """Return the past of an uncommitted plan, which counts as added by the first commit after it was saved."""
        try:
            saved = int(os.path.getmtime(self._workspace.path(plan.name)))
        except OSError:  # The plan is only in the index.
            at_the_tip = Moment(age=0, time=None)  # so that no commit counts as later than the plan's last edit
            return PlanPast(self.timeline, self._workspace, Moment(UNCOMMITTED, time=None), last_edited=at_the_tip)
        # With three commits since the saving, the first of them has the age 2, and the one before the saving has 3.
        later_count = self.timeline.commits_since(saved)
        age = later_count - 1 if later_count else UNCOMMITTED
        last_edited = Moment(age=later_count, time=saved)
        return PlanPast(self.timeline, self._workspace, Moment(age, time=None), last_edited)

    def _committed_name(self, plan: Plan) -> str | None:
        """Return the plan's name in the newest commit, which is another if its move is not committed yet."""
        if self.timeline.trees.file_id(self.timeline.tip, plan.name):
            return nfc(plan.name)
        return self._renames.former_name(nfc(plan.name), lines_of(plan.source.to_bytes()), self._deleted_since_the_tip)

    @cached_property
    def _deleted_since_the_tip(self) -> dict[str, str]:
        """The committed files that have left the index or the disk, with the id of their content."""
        differences = self._workspace.change.differences
        deleted = {path: each.old_id for path, each in differences.items() if each.status == "D"}
        for path in self._repository.git.fields("ls-files", "-z", "--deleted"):
            if blob_id := self.timeline.trees.file_id(self.timeline.tip, path):
                deleted[nfc(path)] = blob_id
        return deleted

    def _age_of(self, name: str, least_age: int = 0) -> int:
        """Return the age of the commit that first added the plan, following its renames back from `least_age`."""
        age = self.timeline.addition_of(name, least_age)
        if former_name := self._name_before(self.timeline.commits[age], name):
            return self._age_of(former_name, least_age=age + 1)  # Go on from the commit before the rename.
        return age

    def _name_before(self, commit: Commit, name: str) -> str | None:
        """Return the file that the commit renamed to `name`, or None if the commit added a new file."""
        if not commit.deleted:
            return None
        blob_id = commit.added[name]
        for old_name, old_id in commit.deleted.items():
            if old_id == blob_id:
                return old_name
        return self._renames.former_name(name, self._renames.lines_in(blob_id), commit.deleted)
