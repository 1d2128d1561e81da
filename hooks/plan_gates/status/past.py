"""Tells what happened to a plan's files in git's history, before and after the plan was added.

A commit's age is its place in the timeline: 0 is the newest commit, and a greater age is older. A time is in seconds
since the epoch. A file's id is that of its content in git.
"""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property

from plan_gates.core.locations import is_markdown, nfc
from plan_gates.core.source import MAX_BYTES
from plan_gates.facts.needles import words_in
from plan_gates.plan.plan import Plan
from plan_gates.repo.repository import Repository
from plan_gates.repo.timeline import Commit, Timeline
from plan_gates.repo.workspace import Workspace
from plan_gates.status.renames import Renames, lines_of

_UNCOMMITTED = -1  # as an age, newer than any commit
_TWO_WEEKS = 14 * 24 * 60 * 60  # Work on a plan starts within that time, and a plan in use is edited as often.


class PlanPast:
    """Answers how each file has changed since one plan was added.

    What the plan's own commit did counts as done after the plan, since a squashed commit has the work too.
    """

    def __init__(
        self,
        timeline: Timeline,
        workspace: Workspace,
        age: int,
        added: int | None,
        changed: int | None,
        edit_age: int = 0,
    ) -> None:
        """`age` is that of the commit that added the plan, and `edit_age` that of the last commit to touch it.

        `added` and `changed` are the times at which the plan was added and last written, if they are known.
        """
        self.added = added
        self.changed = changed
        self._timeline = timeline
        self._repository = workspace.repository
        self._now = workspace.snapshot
        self._age = age
        self._edit_age = edit_age
        if age == _UNCOMMITTED:  # An empty commit on top of the tip stands in for the plan's own.
            self._commit = Commit(0, [timeline.tip], {}, {}, {})
        else:
            self._commit = timeline.commits[age]
        self._came_in_first_commit = not self._commit.parents

    @property
    def is_idle(self) -> bool:
        """Whether the plan was last written over two weeks before the newest commit.

        The clock is not asked, so that a later run gives the same answer.
        """
        return self.changed is not None and self._timeline.newest_time - self.changed > _TWO_WEEKS

    def was_there_before(self, path: str) -> bool | None:
        """Return whether the file is older than the plan, or None if both came in the repository's first commit."""
        if self._id_before(path):
            return True
        if self._came_in_first_commit and path in self._commit.added:
            return None
        return False

    def has_changed_since(self, path: str) -> bool:
        """Return whether the file differs from what it was before the plan, or from what the plan's commit added."""
        entry = self._now.entry(path)
        if entry is None:
            return False
        first_id = self._id_before(path) or self._commit.added.get(path)
        return entry.blob_id != first_id

    def changed_with_the_plan(self, path: str) -> bool:
        """Return whether the commit that added the plan also wrote the file.

        A repository's first commit does not count, since it adds files that were written long before.
        """
        was_added = path in self._commit.added and not self._came_in_first_commit
        was_written = was_added or path in self._commit.edited
        is_committed = self.added is not None
        return was_written and is_committed and self.changed_soon(path)

    def was_added_after_last_edit(self, path: str) -> bool:
        """Return whether a commit added the file after the last commit that touched the plan."""
        later_commits = self._timeline.commits_changing(path, self._edit_age - 1)
        return any(path in commit.added for commit in later_commits)

    def changed_soon(self, path: str) -> bool:
        """Return whether the file was made after the plan, or was edited within two weeks of it.

        An edit months later is other work, and work that was reverted does not count.
        """
        if not self._now.has_file(path):
            return self._was_edited_soon_before_it_went(path)
        if not self._id_before(path):
            if self._came_in_first_commit:  # That commit adds files that were written long before.
                return self.has_changed_since(path)
            return True
        if not self.has_changed_since(path):
            return False
        edited_at = self._time_of_first_lasting_edit(path)
        if edited_at is None:  # The work is staged, or was merged in from an older branch.
            return True
        return self._is_soon(edited_at)

    def _was_edited_soon_before_it_went(self, path: str) -> bool:
        if self.was_reverted(path):
            return False
        edited_at = self._time_of_first_lasting_edit(path)
        return edited_at is not None and self._is_soon(edited_at)

    def _is_soon(self, time: int) -> bool:
        planned_at = self.added or self.changed
        return not planned_at or time - planned_at <= _TWO_WEEKS

    def _time_of_first_lasting_edit(self, path: str) -> int | None:
        """Return when a commit first edited the file after the plan, leaving out edits that were undone."""
        edits = []  # the time of each edit, and the id of the content that it started from
        former_path = self._timeline.path_before(path, self._age)
        for name in {path, former_path}:
            edits += [(commit.time, commit.edited[name]) for commit in self._since(name) if name in commit.edited]
        if not edits:
            return None
        # If an edit starts from the original content, then all the edits before it had been undone.
        original_id = self._id_before(path)
        fresh_starts = [time for time, old_id in edits if old_id == original_id]
        if fresh_starts:
            return max(fresh_starts)
        return min(time for time, _ in edits)

    def was_reverted(self, path: str) -> bool:
        """Return whether the file was added after the plan, and then deleted by a revert of that commit."""
        commits = self._since(path)
        maker = next((commit for commit in commits if path in commit.added), None)
        if maker is None:
            return False
        newest = commits[0]
        return path in newest.deleted and _undoes(newest, maker)

    def arrivals(self, names: set[str], paths: Iterable[str]) -> list[bool]:
        """Tell how many of the plan's new names have reached the code.

        A name is new if none of the files had it before the plan. The list has one item for each new name, in no
        order, which is True if a file has that name now. So [True, False] means that one of two new names has arrived.
        """
        if not names:
            return []
        new_names = {name.encode() for name in names}
        arrived: set[bytes] = set()
        for path in paths:
            old_id = self._original_id(path)
            if old_id:
                assert self._repository
                old_content = self._repository.blob(old_id)
                if old_content is None:  # A partial clone lacks it, so nothing tells which names are new.
                    return []
                new_names.difference_update(words_in(old_content))
            if self.has_changed_since(path) or not old_id:
                content = self._now.read(path, MAX_BYTES) or b""
                arrived.update(new_names.intersection(words_in(content)))
        return [name in arrived for name in new_names]

    def _original_id(self, path: str) -> str | None:
        """Return the file's id before the plan. What a repository's first commit adds counts as already there."""
        old_id = self._id_before(path)
        if not old_id and self._came_in_first_commit:
            return self._commit.added.get(path)
        return old_id

    def _since(self, path: str) -> list[Commit]:
        """Return the commits that changed the file, from the newest back to the plan's own."""
        return self._timeline.commits_changing(path, self._age)

    def has_gone_since(self, path: str) -> bool:
        """Return whether the file is absent now, but was there before the plan or at some time after it."""
        was_deleted = self._timeline.age_of_last_deletion.get(path, self._age) < self._age
        return not self._now.has_file(path) and (was_deleted or bool(self._id_before(path)))

    def _id_before(self, path: str) -> str | None:
        """Return the file's id just before the plan's commit, under this name or a former one; None if it had none."""
        timeline, age = self._timeline, self._age
        if age == _UNCOMMITTED:
            return timeline.trees.file_id(timeline.tip, path)
        return timeline.id_before(path, age) or timeline.id_before(timeline.path_before(path, age), age)


def _undoes(revert: Commit, original: Commit) -> bool:
    """Return whether a commit takes back all the code of an earlier one, and adds no new file in its place."""
    additions_left = [path for path in original.added if path not in revert.deleted]
    edits_left = [path for path in original.edited if path not in revert.edited]
    if not all(map(is_markdown, additions_left + edits_left)):
        return False
    return all(path in original.deleted for path in revert.added)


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
        age = max(map(self._age_of, names))
        changed = max(self.timeline.time_of_last_write[name] for name in names)
        added = self.timeline.commits[age].time
        edit_age = min(map(self.timeline.age_of_last_change, names))
        return PlanPast(self.timeline, self._workspace, age, added, changed, edit_age)

    def _of_draft(self, plan: Plan) -> PlanPast:
        """Return the past of an uncommitted plan, which counts as added by the first commit after it was saved."""
        try:
            saved = int(os.path.getmtime(self._workspace.path(plan.name)))
        except OSError:  # it is only in the index
            return PlanPast(self.timeline, self._workspace, _UNCOMMITTED, added=None, changed=None)
        age = self.timeline.commits_since(saved) - 1
        return PlanPast(self.timeline, self._workspace, age, added=None, changed=saved, edit_age=age + 1)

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
            return self._age_of(former_name, age + 1)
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
