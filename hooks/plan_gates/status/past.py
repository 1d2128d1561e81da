"""What history tells of a plan and of its files."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.locations import nfc
from plan_gates.plan.plan import Plan
from plan_gates.repo.repository import Repository
from plan_gates.repo.snapshot import Snapshot
from plan_gates.repo.timeline import Timeline
from plan_gates.repo.workspace import Workspace
from plan_gates.status.renames import Renames, lines_of

_UNCOMMITTED = -1  # as an age, newer than any commit


class PlanPast(NamedTuple):
    """The `Past` of one plan. The commit that added the plan counts as after it, since a squash has the work too."""

    timeline: Timeline
    now: Snapshot
    age: int  # of the commit that added it
    added: int | None  # the time of that commit
    changed: int | None  # when it was last written

    def was_there_before(self, path: str) -> bool | None:
        if self._id_before(path):
            return True
        return None if self._id_beside(path) and not self.timeline.commits[self.age].parent_trees else False

    def has_changed_since(self, path: str) -> bool:
        """A file that has gone counts only if the plan's own commit changed it: other work may have done the rest."""
        if entry := self.now.entry(path):
            return entry.blob_id != (self._id_before(path) or self._id_beside(path))
        return self.age != _UNCOMMITTED and path in self.timeline.commits[self.age].edited

    def has_gone_since(self, path: str) -> bool:
        was_deleted = self.timeline.last_deleted.get(path, self.age) < self.age
        return not self.now.has_file(path) and (was_deleted or bool(self._id_before(path)))

    def _id_before(self, path: str) -> str | None:
        parents = (
            [self.timeline.newest_tree] if self.age == _UNCOMMITTED else self.timeline.commits[self.age].parent_trees
        )
        paths = dict.fromkeys([path, self.timeline.path_before(path, self.age)])
        ids = (self.timeline.trees.file_id(parent, each) for parent in parents for each in paths)
        return next(filter(None, ids), None)

    def _id_beside(self, path: str) -> str | None:
        """Return the id of a file that the plan's own commit added."""
        return None if self.age == _UNCOMMITTED else self.timeline.commits[self.age].added.get(path)


class Pasts:
    """Gives each plan its past, from one timeline."""

    def __init__(self, workspace: Workspace, repository: Repository, tip: str) -> None:
        self._workspace = workspace
        self._repository = repository
        self._timeline = Timeline(repository, tip)
        self._renames = Renames(self._timeline.objects.blob)

    def of(self, documents: Sequence[Plan]) -> PlanPast:
        """A feature is as old as its first document. Raises MissingObject."""
        names = list(filter(None, map(self._committed_name, documents)))
        if not names:
            return self._of_draft(documents[0])
        age = max(map(self._age_of, names))
        changed = max(self._timeline.last_written[name] for name in names)
        return PlanPast(self._timeline, self._workspace.snapshot, age, self._timeline.commits[age].time, changed)

    def _of_draft(self, plan: Plan) -> PlanPast:
        """Many teams never commit their plans. Such a plan counts as added by the first commit after it was saved."""
        try:
            saved = int(os.path.getmtime(self._workspace.path(plan.name)))
        except OSError:  # it is only in the index
            return PlanPast(self._timeline, self._workspace.snapshot, _UNCOMMITTED, None, None)
        return PlanPast(self._timeline, self._workspace.snapshot, self._timeline.commits_since(saved) - 1, None, saved)

    def _committed_name(self, plan: Plan) -> str | None:
        if self._timeline.trees.file_id(self._timeline.newest_tree, plan.name):
            return nfc(plan.name)
        return self._renames.former_name(nfc(plan.name), lines_of(plan.source.to_bytes()), self._deleted_since_the_tip)

    @cached_property
    def _deleted_since_the_tip(self) -> dict[str, str]:
        """The committed files that have left the index or the disk, with the id of their content."""
        staged = {path: each.old_id for path, each in self._workspace.change.differences.items() if each.status == "D"}
        unstaged = self._repository.git.fields("ls-files", "-z", "--deleted")
        ids = {nfc(path): self._timeline.trees.file_id(self._timeline.newest_tree, path) for path in unstaged}
        return staged | {path: blob_id for path, blob_id in ids.items() if blob_id}

    def _age_of(self, name: str, least_age: int = 0) -> int:
        """Return the age of the commit that added the plan, under whatever name."""
        age = self._timeline.addition_of(name, least_age)
        commit = self._timeline.commits[age]
        if not commit.deleted:
            return age
        unchanged = (old for old, blob_id in commit.deleted.items() if blob_id == commit.added[name])
        former = next(unchanged, None) or self._renames.former_name(
            name, self._renames.lines_in(commit.added[name]), commit.deleted
        )
        return self._age_of(former, age + 1) if former else age
