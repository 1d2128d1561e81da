"""Tells what happened to a plan's files in git's history, before and after the plan was added.

A commit's age is its place in the timeline: 0 is the newest commit, and a greater age is older. A time is in seconds
since the epoch. A file's id is that of its content in git.
"""

from collections.abc import Iterable

from plan_gates.core.locations import is_markdown
from plan_gates.core.source import MAX_BYTES
from plan_gates.facts.needles import words_in
from plan_gates.repo.timeline import Commit, Timeline
from plan_gates.repo.workspace import Workspace

UNCOMMITTED = -1  # as an age, newer than any commit
_TWO_WEEKS = 14 * 24 * 60 * 60  # Work on a plan starts within that time, and a plan in use is edited as often.


class PlanPast:
    """Answers how each file has changed since one plan was added.

    The *plan's commit* is the one that added the plan. What that commit did counts as done after the plan, since a
    squashed commit has the work too. But if it is the repository's first commit, the files that it adds are called
    *imported*: they may have been written long before, so their arrival is no sign of work on the plan.

    Three of the questions are alike:
    - `has_changed_since`: has the file changed at any time since the plan?
    - `changed_soon`: did it change in a way that looks like the plan's work?
    - `changed_with_the_plan`: did the plan's commit do such work?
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

        `added` is the time at which the plan was committed, and is None for an uncommitted plan. `changed` is the time
        at which it was last written, if that is known.
        """
        self.added = added
        self.changed = changed
        self._timeline = timeline
        self._repository = workspace.repository
        self._now = workspace.snapshot
        self._age = age
        self._edit_age = edit_age
        if age == UNCOMMITTED:  # An empty commit on top of the tip stands in for the plan's own.
            self._commit = Commit(time=0, parents=[timeline.tip], added={}, edited={}, deleted={})
        else:
            self._commit = timeline.commits[age]
        self._is_in_first_commit = not self._commit.parents

    def _is_imported(self, path: str) -> bool:
        """Return whether the file came with the plan in the repository's first commit."""
        return self._is_in_first_commit and path in self._commit.added

    @property
    def is_idle(self) -> bool:
        """Whether the plan was last written over two weeks before the newest commit.

        The clock is not asked, so that a later run gives the same answer.
        """
        return self.changed is not None and self._timeline.newest_time - self.changed > _TWO_WEEKS

    def was_there_before(self, path: str) -> bool | None:
        """Return whether the file is older than the plan, or None if it is imported, so that nothing tells."""
        if self._id_before(path):
            return True
        if self._is_imported(path):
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
        """Return whether the plan's commit also wrote the file, and that work has not been undone."""
        is_plan_committed = self.added is not None
        if not is_plan_committed:
            return False
        was_added = path in self._commit.added and not self._is_imported(path)
        was_written = was_added or path in self._commit.edited
        return was_written and self.changed_soon(path)

    def was_added_after_last_edit(self, path: str) -> bool:
        """Return whether a commit added the file after the last commit that touched the plan."""
        age_of_next_commit = self._edit_age - 1
        later_commits = self._timeline.commits_changing(path, age_of_next_commit)
        return any(path in commit.added for commit in later_commits)

    def changed_soon(self, path: str) -> bool:
        """Return whether the file was made after the plan, or was edited within two weeks of it.

        An edit months later is other work, and work that was reverted does not count.
        """
        if not self._now.has_file(path):
            return self._was_edited_soon_before_it_went(path)
        if not self._id_before(path):
            if self._is_in_first_commit:  # The file may be imported, and then only a later change counts.
                return self.has_changed_since(path)
            return True  # The file was made after the plan.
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
        """Return whether the time is at most two weeks after the plan. Any time is, if the plan has no date."""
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
        """Return the file's id before the plan or, for an imported file, as it was imported."""
        old_id = self._id_before(path)
        if not old_id and self._is_imported(path):
            return self._commit.added[path]
        return old_id

    def _since(self, path: str) -> list[Commit]:
        """Return the commits that changed the file, from the newest back to the plan's own."""
        return self._timeline.commits_changing(path, self._age)

    def has_gone_since(self, path: str) -> bool:
        """Return whether the file is absent now, but was there before the plan or at some time after it."""
        if self._now.has_file(path):
            return False
        age_of_deletion = self._timeline.age_of_last_deletion.get(path)
        was_deleted_after_the_plan = age_of_deletion is not None and age_of_deletion < self._age
        return was_deleted_after_the_plan or bool(self._id_before(path))

    def _id_before(self, path: str) -> str | None:
        """Return the file's id just before the plan's commit, under this name or a former one; None if it had none."""
        timeline, age = self._timeline, self._age
        if age == UNCOMMITTED:
            return timeline.trees.file_id(timeline.tip, path)
        return timeline.id_before(path, age) or timeline.id_before(timeline.path_before(path, age), age)


def _undoes(revert: Commit, original: Commit) -> bool:
    """Return whether a commit takes back all the code of an earlier one, and adds no new file in its place."""
    additions_left = [path for path in original.added if path not in revert.deleted]
    edits_left = [path for path in original.edited if path not in revert.edited]
    if not all(map(is_markdown, additions_left + edits_left)):
        return False
    return all(path in original.deleted for path in revert.added)
