"""Tells a plan that is surely built, which may be closed unasked, from one that only looks built.

Take a plan that looks built, and says "Create `tax.py` with `total_price`". Any of three things raises a doubt:

- Its status is a message, such as "Blocked", which someone should read first.
- tax.py was never committed, or was committed blank.
- None of the names that the plan introduces, here `total_price`, has reached the plan's files.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from plan_gates.core.locations import is_outside, is_test
from plan_gates.project.files import Role
from plan_gates.project.project import Project
from plan_gates.project.state import state_of
from plan_gates.repo.repository import BLANK_BLOBS
from plan_gates.repo.timeline import Timeline
from plan_gates.repo.trees import MissingHistory
from plan_gates.status.close.status_line import statuses_in
from plan_gates.status.dating import Pasts
from plan_gates.status.fields import FileStatus

# These statuses raise no doubt, since authors often leave them standing once the work is done.
_ROUTINE_STATUSES = ("draft", "proposed", "approved", "ready", "active", "in progress")
_NEW_FILE_ROLES = (Role.CREATE.value, Role.WRITE.value)
_OUTCOMES_OF_A_DELETED_FILE = ("gone", "made_then_gone")
_WORD = r"[^\W_]+"  # `🚧 **in_progress**` has the words `in` and `progress`


class Certainty:
    """Looks for a reason to doubt a plan whose state is `built`."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def doubt_about(self, names: Sequence[str], files: Sequence[FileStatus]) -> str | None:
        """Return why the feature with these documents and files is not surely built; None if it is."""
        for name in names:
            for status in statuses_in(self._project.plan(name).document):
                if not _is_routine(status):
                    return f'its status is "{status}"'
        for file in files:
            is_new_code = file["role"] in _NEW_FILE_ROLES and not is_test(file["path"])
            if is_new_code and not self._was_committed_with_content(file):
                return f"{file['path']} was not committed with content"
        if self._lacks_every_new_name(names):
            return "none of its new names is in its files"
        return None

    def _was_committed_with_content(self, file: FileStatus) -> bool:
        """Whether the file's last committed version is more than blank. Without history, the answer is no."""
        if self._pasts is None:
            return False
        try:
            blob_id = _last_committed_blob(self._pasts.timeline, file)
        except MissingHistory:
            return False
        return blob_id is not None and blob_id not in BLANK_BLOBS

    def _lacks_every_new_name(self, names: Sequence[str]) -> bool:
        """Whether history shows that none of the names which the plan would add to its files has arrived there."""
        if self._pasts is None or is_outside(names[0]):
            return False
        documents = [self._project.plan(name) for name in names]
        try:
            return state_of(documents[0], self._pasts.of(documents)).lacks_every_new_name
        except MissingHistory:
            return False

    @cached_property
    def _pasts(self) -> Pasts | None:
        """The source of each plan's history; None outside git, and before the first commit."""
        repository = self._project.workspace.repository
        if repository is None or not repository.git.has_commit():
            return None
        return Pasts(self._project.workspace, repository, repository.git.commit_id("HEAD"))


def _last_committed_blob(timeline: Timeline, file: FileStatus) -> str | None:
    """Return git's id for the file's content in the newest commit or, if later work deleted the file, just before."""
    path = file["path"]
    if blob_id := timeline.trees.file_id(timeline.tip, path):
        return blob_id
    if not _was_deleted_by_later_work(file):
        return None
    age_of_addition = timeline.addition_of(path)
    commits_newest_first = timeline.commits_changing(path, age_of_addition)
    deleted_blobs_by_path = commits_newest_first[0].deleted
    return deleted_blobs_by_path.get(path)


def _was_deleted_by_later_work(file: FileStatus) -> bool:
    """Whether the file has gone since the plan, and the status report does not hold that against the plan.

    The report's `evidence` is True for a file that counts as written, False for one that does not, and None for one
    that it did not weigh. A new file that has gone still counts as written, unless a revert took it.
    """
    return file["outcome"] in _OUTCOMES_OF_A_DELETED_FILE and file["evidence"] is not False


def _is_routine(status: str) -> bool:
    """Whether the status is a routine one, whatever its case and decoration."""
    words = re.findall(_WORD, status.lower())
    return " ".join(words) in _ROUTINE_STATUSES
