"""What history tells of a plan and of its files."""

import os
import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache

from plan_gates.core.locations import is_markdown, nfc
from plan_gates.plan.conventions.names import is_feature_file, unarchived
from plan_gates.plan.plan import Plan
from plan_gates.repo.repository import Repository
from plan_gates.repo.snapshot import Snapshot
from plan_gates.repo.timeline import Commit, Timeline
from plan_gates.repo.workspace import Workspace

_UNCOMMITTED = -1  # as an age, newer than any commit
_MOST_COMPARED = 200
_SHARED_LINES = 0.5


class Renames:
    """git's own search fails where a clone lacks content, and loses a task list that is ticked as it is moved."""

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

    def __init__(self, timeline: Timeline, now: Snapshot, age: int, *, added: int | None, changed: int | None) -> None:
        """`age` is that of the commit that added the plan. `added` and `changed` are times."""
        self.added = added
        self.changed = changed
        self._timeline = timeline
        self._now = now
        self._age = age
        self._commit = Commit(0, [timeline.tip], {}, {}, {}) if age == _UNCOMMITTED else timeline.commits[age]

    def was_there_before(self, path: str) -> bool | None:
        if self._id_before(path):
            return True
        return None if path in self._commit.added and not self._commit.parents else False

    def has_changed_since(self, path: str) -> bool:
        """A file that has gone counts only if the plan's own commit changed it: other work may have done the rest."""
        if entry := self._now.entry(path):
            return entry.blob_id != (self._id_before(path) or self._commit.added.get(path))
        return path in self._commit.edited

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
        self._timeline = Timeline(repository.git, tip)
        self._renames = Renames(repository.blob)

    def of(self, documents: Sequence[Plan]) -> PlanPast:
        """A feature is as old as its first document. Raises MissingHistory."""
        names = list(filter(None, map(self._committed_name, documents)))
        if not names:
            return self._of_draft(documents[0])
        age = max(map(self._age_of, names))
        changed = max(self._timeline.last_written[name] for name in names)
        added = self._timeline.commits[age].time
        return PlanPast(self._timeline, self._workspace.snapshot, age, added=added, changed=changed)

    def _of_draft(self, plan: Plan) -> PlanPast:
        """Many teams never commit their plans. Such a plan counts as added by the first commit after it was saved."""
        try:
            saved = int(os.path.getmtime(self._workspace.path(plan.name)))
        except OSError:  # it is only in the index
            return PlanPast(self._timeline, self._workspace.snapshot, _UNCOMMITTED, added=None, changed=None)
        age = self._timeline.commits_since(saved) - 1
        return PlanPast(self._timeline, self._workspace.snapshot, age, added=None, changed=saved)

    def _committed_name(self, plan: Plan) -> str | None:
        if self._timeline.trees.file_id(self._timeline.tip, plan.name):
            return nfc(plan.name)
        return self._renames.former_name(nfc(plan.name), lines_of(plan.source.to_bytes()), self._deleted_since_the_tip)

    @cached_property
    def _deleted_since_the_tip(self) -> dict[str, str]:
        """The committed files that have left the index or the disk, with the id of their content."""
        staged = {path: each.old_id for path, each in self._workspace.change.differences.items() if each.status == "D"}
        unstaged = self._repository.git.fields("ls-files", "-z", "--deleted")
        ids = {nfc(path): self._timeline.trees.file_id(self._timeline.tip, path) for path in unstaged}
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
