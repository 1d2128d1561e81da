"""Tells what happened to a plan's files in git's history, before and after the plan was added.

Take a plan that was committed on 1 May:

    file                        was_there_before    has_changed_since   shows_work
    a.py, added in July         no                  yes                 yes
    b.py, edited on 3 May       yes                 yes                 yes
    c.py, edited in July        yes                 yes                 no: so late an edit is other work

The *plan's commit* is the one that added the plan. What that commit did counts as done after the plan, since a squashed
commit has the work too. But if it is the repository's first commit, the files that it adds are called *imported*: they
may have been written long before, so their arrival is no sign of work on the plan.

A commit's *age* is its place in the timeline: 0 is the newest commit, and a greater age is older. A *time* is in
seconds since the epoch. A file's *id* is that of its content in git. A commit's `added` maps each path that it added to
the new id, and its `edited` and `deleted` map each path to the id that the file had before.
"""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from plan_gates.core.locations import is_markdown
from plan_gates.core.source import MAX_BYTES
from plan_gates.facts.needles import words_in
from plan_gates.repo.commit_log import Commit
from plan_gates.repo.timeline import Timeline
from plan_gates.repo.workspace import Workspace

UNCOMMITTED = -1  # as an age, newer than any commit
_TWO_WEEKS = 14 * 24 * 60 * 60  # Work on a plan starts within that time, and a plan in use is edited as often.


class Moment(NamedTuple):
    """When something happened to the plan: at which commit of the timeline, and at what time, if that is known."""

    age: int
    time: int | None


class _FirstEdit(Enum):
    """When a commit first edited a file after the plan."""

    SOON = auto()  # within two weeks
    LATE = auto()
    NEVER = auto()  # The file may still have an edit that is only staged.


class _FileEdit(NamedTuple):
    """One commit's edit of a file."""

    time: int
    old_id: str


class PlanPast:
    """Answers how each file has changed since one plan was added."""

    def __init__(self, timeline: Timeline, workspace: Workspace, added: Moment, last_edited: Moment) -> None:
        """`added.time` is None for a plan that is not committed."""
        self.added_at = added.time
        self.changed_at = last_edited.time
        self._age = added.age
        self._age_of_last_edit = last_edited.age
        self._timeline = timeline
        self._repository = workspace.repository
        self._now = workspace.snapshot
        if added.age == UNCOMMITTED:  # An empty commit on top of the newest one stands in for the plan's own.
            self._commit = Commit(time=0, parents=[timeline.tip], added={}, edited={}, deleted={})
        else:
            self._commit = timeline.commits[added.age]
        self._is_in_first_commit = not self._commit.parents

    def _id_before(self, path: str) -> str | None:
        """Return the file's id just before the plan's commit, under this name or a former one; None if it had none."""
        timeline, age = self._timeline, self._age
        if age == UNCOMMITTED:
            return timeline.trees.file_id(timeline.tip, path)
        return timeline.id_before(path, age) or timeline.id_before(timeline.path_before(path, age), age)

    def _commits_since(self, path: str) -> list[Commit]:
        """Return the commits that changed the file, from the newest back to the plan's own."""
        return self._timeline.commits_changing(path, self._age)

    def _is_imported(self, path: str) -> bool:
        """Return whether the file came with the plan in the repository's first commit."""
        return self._is_in_first_commit and path in self._commit.added

    @property
    def is_idle(self) -> bool:
        """Whether the plan was last written over two weeks before the newest commit.

        The clock is not asked, so that a later run gives the same answer.
        """
        return self.changed_at is not None and self._timeline.newest_time - self.changed_at > _TWO_WEEKS

    def was_there_before(self, path: str) -> bool | None:
        """Return whether the file is older than the plan, or None if it is imported, so that nothing tells."""
        if self._id_before(path):
            return True
        if self._is_imported(path):
            return None
        return False

    def has_changed_since(self, path: str) -> bool:
        """Return whether the file is there, with other content than it had when the plan was added."""
        entry = self._now.entry(path)
        if entry is None:
            return False
        first_id = self._id_before(path) or self._commit.added.get(path)  # None for a file that came later
        return entry.blob_id != first_id

    def changed_with_the_plan(self, path: str) -> bool:
        """Return whether the plan's commit also wrote the file, and that work has not been undone."""
        is_plan_committed = self.added_at is not None
        if not is_plan_committed:
            return False
        was_added = path in self._commit.added and not self._is_imported(path)
        was_written = was_added or path in self._commit.edited
        return was_written and self.shows_work(path)

    def was_added_after_last_edit(self, path: str) -> bool:
        """Return whether a commit added the file after the last commit that touched the plan."""
        age_of_next_commit = self._age_of_last_edit - 1
        later_commits = self._timeline.commits_changing(path, age_of_next_commit)
        return any(path in commit.added for commit in later_commits)

    def shows_work(self, path: str) -> bool:
        """Return whether the file shows work on the plan: it was made after the plan, or was edited soon after it."""
        if not self._now.has_file(path):
            return self._was_worked_on_before_it_went(path)
        if self._id_before(path):
            return self._was_changed_in_time(path)
        if self._is_in_first_commit:  # An imported file must have changed. One added later has changed by arriving.
            return self.has_changed_since(path)
        return True  # It was made after the plan.

    def _was_worked_on_before_it_went(self, path: str) -> bool:
        return not self.was_reverted(path) and self._first_edit(path) is _FirstEdit.SOON

    def _was_changed_in_time(self, path: str) -> bool:
        """Return whether a file that is older than the plan has changed: soon after it, or in no commit yet."""
        return self.has_changed_since(path) and self._first_edit(path) in (_FirstEdit.SOON, _FirstEdit.NEVER)

    def _first_edit(self, path: str) -> _FirstEdit:
        edited_at = self._time_of_first_lasting_edit(path)
        if edited_at is None:
            return _FirstEdit.NEVER
        planned_at = self.added_at or self.changed_at
        if not planned_at:  # No edit is late for a plan without a date.
            return _FirstEdit.SOON
        if edited_at - planned_at <= _TWO_WEEKS:
            return _FirstEdit.SOON
        return _FirstEdit.LATE

    def _time_of_first_lasting_edit(self, path: str) -> int | None:
        """Return when a commit first edited the file after the plan, leaving out edits that were undone.

        If the content went from A to B on Monday, back to A on Tuesday, and to C on Friday, the answer is Friday.
        That is the last edit to start from A, the content before the plan.
        """
        edits = self._edits_since(path)
        if not edits:
            return None
        id_before = self._id_before(path)
        edits_of_the_original = [edit for edit in edits if edit.old_id == id_before]
        if edits_of_the_original:
            return max(edit.time for edit in edits_of_the_original)
        return min(edit.time for edit in edits)  # Nothing shows that an edit was undone, so the first one counts.

    def _edits_since(self, path: str) -> list[_FileEdit]:
        """Return the file's edits since the plan, under its present name and under the one that it had then."""
        edits = []
        former_path = self._timeline.path_before(path, self._age)
        for name in {path, former_path}:
            for commit in self._commits_since(name):
                if name in commit.edited:
                    edits.append(_FileEdit(commit.time, old_id=commit.edited[name]))
        return edits

    def has_gone_since(self, path: str) -> bool:
        """Return whether the file is absent now, but was there before the plan or at some time after it."""
        if self._now.has_file(path):
            return False
        age_of_deletion = self._timeline.age_of_last_deletion.get(path)
        was_deleted_after_the_plan = age_of_deletion is not None and age_of_deletion < self._age
        return was_deleted_after_the_plan or bool(self._id_before(path))

    def was_reverted(self, path: str) -> bool:
        """Return whether the file was added after the plan, and then deleted by a revert of that commit."""
        commits = self._commits_since(path)
        maker = next((commit for commit in commits if path in commit.added), None)
        if maker is None:
            return False
        newest = commits[0]
        return path in newest.deleted and _undoes(newest, maker)

    def arrivals(self, names: set[str], paths: Iterable[str]) -> list[bool]:
        """Return, for each new name in no order, whether one of the files has it now.

        A name, such as `total_price`, is new if none of the files had it before the plan. So [True, False] means that
        two of the names are new, and that one of those has reached the code.
        """
        if not names:
            return []
        wanted = {name.encode() for name in names}
        there_before: set[bytes] = set()
        there_now: set[bytes] = set()
        for path in paths:
            old_content = self._original_content(path)
            if old_content is None:  # Nothing tells which names are new.
                return []
            there_before.update(wanted.intersection(words_in(old_content)))
            if self._may_have_gained_names(path):
                content = self._now.read(path, MAX_BYTES) or b""
                there_now.update(wanted.intersection(words_in(content)))
        new_names = wanted - there_before
        return [name in there_now for name in new_names]

    def _may_have_gained_names(self, path: str) -> bool:
        """Return whether the file is new or has changed. Any other has only its old names, and need not be read."""
        is_new = not self._id_before_or_as_imported(path)
        return is_new or self.has_changed_since(path)

    def _original_content(self, path: str) -> bytes | None:
        """Return what the file held before the work: b"" for a new file, and None if a partial clone lacks it."""
        old_id = self._id_before_or_as_imported(path)
        if not old_id:
            return b""
        assert self._repository
        return self._repository.blob(old_id)

    def _id_before_or_as_imported(self, path: str) -> str | None:
        """Return the file's id before the plan or, for an imported file, as it was imported."""
        old_id = self._id_before(path)
        if not old_id and self._is_imported(path):
            return self._commit.added[path]
        return old_id


def _undoes(revert: Commit, original: Commit) -> bool:
    """Return whether a commit takes back all the code of an earlier one, and adds no new file in its place."""
    additions_left = [path for path in original.added if path not in revert.deleted]
    edits_left = [path for path in original.edited if path not in revert.edited]
    if not all(map(is_markdown, additions_left + edits_left)):
        return False
    return all(path in original.deleted for path in revert.added)
