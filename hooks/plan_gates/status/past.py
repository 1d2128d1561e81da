"""What history tells of a plan and of its files."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

from plan_gates.core.locations import is_markdown, nfc
from plan_gates.core.source import MAX_BYTES
from plan_gates.facts.needles import words_in
from plan_gates.plan.conventions.names import is_feature_file, unarchived
from plan_gates.plan.plan import Plan
from plan_gates.repo.repository import Repository
from plan_gates.repo.timeline import Commit, Timeline
from plan_gates.repo.workspace import Workspace

_UNCOMMITTED = -1  # as an age, newer than any commit
_MOST_COMPARED = 200
_SHARED_LINES = 0.5
_TWO_WEEKS = 14 * 24 * 60 * 60  # work on a plan starts within that time, and a plan in use is edited as often


class Renames:
    """Finds the name that a plan had before it was renamed.

    git's own search fails where a clone lacks content, and loses a task list that is ticked as it is moved.
    """

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self.lines_in = lru_cache(maxsize=_MOST_COMPARED + 1)(lambda blob_id: lines_of(read(blob_id) or b""))

    def former_name(self, name: str, lines: frozenset[bytes], deleted: Mapping[str, str]) -> str | None:
        """`deleted` has each file that went as the plan came, with the id of its content."""
        candidates = list(filter(is_markdown, deleted))
        if namesakes := [old for old in candidates if _own_name(old) == _own_name(name)]:
            return namesakes[0]
        shares = {old: _share(lines, self.lines_in(deleted[old])) for old in candidates[:_MOST_COMPARED]}
        return max((old for old in shares if shares[old] >= _SHARED_LINES), key=shares.__getitem__, default=None)


def lines_of(content: bytes) -> frozenset[bytes]:
    """Return the lines that are not blank, with every box empty."""
    return frozenset(filter(None, map(bytes.strip, re.sub(rb"\[[xX]\]", b"[ ]", content).splitlines())))


def _share(ours: frozenset[bytes], theirs: frozenset[bytes]) -> float:
    return len(ours & theirs) / max(len(ours), len(theirs), 1)


def _own_name(name: str) -> str:
    """A name such as tasks.md tells nothing without its folder."""
    folder, last = posixpath.split(unarchived(name) or name)
    return f"{posixpath.basename(folder)}/{last}" if is_feature_file(last) else last


class PlanPast:
    """The `Past` of one plan. The commit that added the plan counts as after it, since a squash has the work too."""

    def __init__(
        self,
        timeline: Timeline,
        workspace: Workspace,
        age: int,
        added: int | None,
        changed: int | None,
        edit_age: int = 0,
    ) -> None:
        """`age` is that of the commit that added the plan, and `edit_age` that of the last to touch it.

        `added` and `changed` are times.
        """
        self.added = added
        self.changed = changed
        self._timeline = timeline
        self._repository = workspace.repository
        self._now = workspace.snapshot
        self._age = age
        self._edit_age = edit_age
        self._commit = Commit(0, [timeline.tip], {}, {}, {}) if age == _UNCOMMITTED else timeline.commits[age]

    @property
    def is_idle(self) -> bool:
        """Time counts up to the newest commit, and not by the clock, so that a rerun gives the same answer."""
        return self.changed is not None and self._timeline.newest_time - self.changed > _TWO_WEEKS

    def was_there_before(self, path: str) -> bool | None:
        """Return whether the file is older than the plan, or None if both came in the repository's first commit."""
        if self._id_before(path):
            return True
        return None if path in self._commit.added and not self._commit.parents else False

    def has_changed_since(self, path: str) -> bool:
        entry = self._now.entry(path)
        return entry is not None and entry.blob_id != (self._id_before(path) or self._commit.added.get(path))

    def changed_with_the_plan(self, path: str) -> bool:
        """Return whether the commit that added the plan also wrote the file.

        A repository's first commit does not count, since it adds files that were written long before.
        """
        is_written = path in self._commit.edited or (path in self._commit.added and bool(self._commit.parents))
        return is_written and self.added is not None and self.changed_soon(path)

    def was_added_after_last_edit(self, path: str) -> bool:
        """Return whether a commit added the file after the last commit that touched the plan."""
        later_commits = self._timeline.commits_changing(path, self._edit_age - 1)
        return any(path in commit.added for commit in later_commits)

    def changed_soon(self, path: str) -> bool:
        """Return whether the file was made after the plan, or was edited within two weeks of it.

        An edit months later is other work, and work that was reverted does not count.
        """
        is_there = self._now.has_file(path)
        if is_there and not self._id_before(path):
            is_first_commit = not self._commit.parents  # It adds files that were written long before.
            return self.has_changed_since(path) if is_first_commit else True
        if is_there and not self.has_changed_since(path):
            return False
        if not is_there and self.was_reverted(path):
            return False
        edited_at = self._time_of_first_lasting_edit(path)
        if edited_at is None:  # The work is staged, or was merged in from an older branch.
            return is_there
        planned_at = self.added or self.changed
        return not planned_at or edited_at - planned_at <= _TWO_WEEKS

    def _time_of_first_lasting_edit(self, path: str) -> int | None:
        """Return when a commit first edited the file after the plan, leaving out edits that were undone."""
        names = {path, self._timeline.path_before(path, self._age)}
        edits = [(each.time, each.edited[name]) for name in names for each in self._since(name) if name in each.edited]
        if not edits:
            return None
        # Each edit that starts from the content before the plan shows that those before it were undone.
        original_id = self._id_before(path)
        fresh_starts = [time for time, old_id in edits if old_id == original_id]
        return max(fresh_starts) if fresh_starts else min(time for time, _ in edits)

    def was_reverted(self, path: str) -> bool:
        """Whether the commit that deleted the file undid all the code that came with it, and put none in its place."""
        changes = self._since(path)
        maker = next((commit for commit in changes if path in commit.added), None)
        if maker is None or path not in (deleter := changes[0]).deleted:
            return False
        left = (maker.added.keys() - deleter.deleted) | (maker.edited.keys() - deleter.edited)
        return all(map(is_markdown, left)) and deleter.added.keys() <= maker.deleted.keys()

    def arrivals(self, names: set[str], paths: Iterable[str]) -> list[bool]:
        """Return, for each of the names that those files lacked before the plan, whether one of them has it now."""
        assert self._repository
        lacked, found = {name.encode() for name in names}, set[bytes]()
        for path in paths if names else ():
            old_id = self._id_before(path) or (None if self._commit.parents else self._commit.added.get(path))
            old = self._repository.blob(old_id) if old_id else b""
            if old is None:  # A partial clone lacks it, so nothing tells which names are new.
                return []
            lacked.difference_update(words_in(old))
            if self.has_changed_since(path) or not old_id:
                found |= lacked.intersection(words_in(self._now.read(path, MAX_BYTES) or b""))
        return [name in found for name in lacked]

    def _since(self, path: str) -> list[Commit]:
        return self._timeline.commits_changing(path, self._age)

    def has_gone_since(self, path: str) -> bool:
        was_deleted = self._timeline.last_deleted.get(path, self._age) < self._age
        return not self._now.has_file(path) and (was_deleted or bool(self._id_before(path)))

    def _id_before(self, path: str) -> str | None:
        timeline, age = self._timeline, self._age
        if age == _UNCOMMITTED:
            return timeline.trees.file_id(timeline.tip, path)
        return timeline.id_before(path, age) or timeline.id_before(timeline.path_before(path, age), age)


class Pasts:
    """Gives each plan its past, from one timeline."""

    def __init__(self, workspace: Workspace, repository: Repository, tip: str) -> None:
        self._workspace = workspace
        self._repository = repository
        self.timeline = Timeline(repository.git, tip)
        self._renames = Renames(repository.blob)

    def of(self, documents: Sequence[Plan]) -> PlanPast:
        """A feature is as old as its first document. Raises MissingHistory."""
        names = list(filter(None, map(self._committed_name, documents)))
        if not names:
            return self._of_draft(documents[0])
        age = max(map(self._age_of, names))
        changed = max(self.timeline.last_written[name] for name in names)
        added = self.timeline.commits[age].time
        edit_age = min(map(self.timeline.age_of_last_change, names))
        return PlanPast(self.timeline, self._workspace, age, added, changed, edit_age)

    def _of_draft(self, plan: Plan) -> PlanPast:
        """Many teams never commit their plans. Such a plan counts as added by the first commit after it was saved."""
        try:
            saved = int(os.path.getmtime(self._workspace.path(plan.name)))
        except OSError:  # it is only in the index
            return PlanPast(self.timeline, self._workspace, _UNCOMMITTED, added=None, changed=None)
        age = self.timeline.commits_since(saved) - 1
        return PlanPast(self.timeline, self._workspace, age, added=None, changed=saved, edit_age=age + 1)

    def _committed_name(self, plan: Plan) -> str | None:
        if self.timeline.trees.file_id(self.timeline.tip, plan.name):
            return nfc(plan.name)
        return self._renames.former_name(nfc(plan.name), lines_of(plan.source.to_bytes()), self._deleted_since_the_tip)

    @cached_property
    def _deleted_since_the_tip(self) -> dict[str, str]:
        """The committed files that have left the index or the disk, with the id of their content."""
        staged = {path: each.old_id for path, each in self._workspace.change.differences.items() if each.status == "D"}
        unstaged = self._repository.git.fields("ls-files", "-z", "--deleted")
        ids = {nfc(path): self.timeline.trees.file_id(self.timeline.tip, path) for path in unstaged}
        return staged | {path: blob_id for path, blob_id in ids.items() if blob_id}

    def _age_of(self, name: str, least_age: int = 0) -> int:
        """Return the age of the commit that added the plan, under whatever name."""
        age = self.timeline.addition_of(name, least_age)
        commit = self.timeline.commits[age]
        if not commit.deleted:
            return age
        unchanged = (old for old, blob_id in commit.deleted.items() if blob_id == commit.added[name])
        former = next(unchanged, None) or self._renames.former_name(
            name, self._renames.lines_in(commit.added[name]), commit.deleted
        )
        return self._age_of(former, age + 1) if former else age
