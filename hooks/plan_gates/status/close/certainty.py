"""Tells a plan that is surely built, which may be closed unasked, from one that only looks built."""

import re
from collections.abc import Sequence
from functools import cached_property

from plan_gates.core.locations import is_outside, is_test
from plan_gates.project.files import Role
from plan_gates.project.project import Project
from plan_gates.project.state import state_of
from plan_gates.repo.repository import BLANK_BLOBS
from plan_gates.repo.trees import MissingHistory
from plan_gates.status.close.status_line import statuses_in
from plan_gates.status.dating import Pasts
from plan_gates.status.fields import FileStatus

# Any other status, such as "Blocked" or "Phase 1 done", is someone's message.
_NOT_YET_DONE = ("draft", "proposed", "approved", "ready", "active", "in progress")
_NEW_FILE_ROLES = (Role.CREATE.value, Role.WRITE.value)
_GONE_SINCE = ("gone", "made_then_gone")
_WORD = r"[^\W_]+"  # `🚧 **in_progress**` has the words `in` and `progress`


class Certainty:
    """Looks for a reason to doubt a plan whose state is `built`."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def doubt_about(self, names: Sequence[str], files: Sequence[FileStatus]) -> str | None:
        """Return why the feature with these documents and files is not surely built; None if it is."""
        for name in names:
            for status in statuses_in(self._project.plan(name).document):
                if not _only_says_not_yet_done(status):
                    return f'its status is "{status}"'
        for file in files:
            is_new_code = file["role"] in _NEW_FILE_ROLES and not is_test(file["path"])
            if is_new_code and not self._was_committed_with_content(file):
                return f"{file['path']} was not committed with content"
        if self._lacks_every_new_name(names):
            return "none of its new names is in its files"
        return None

    def _lacks_every_new_name(self, names: Sequence[str]) -> bool:
        """Whether history shows that none of the names which the plan would add to its files has arrived there."""
        if self._pasts is None or is_outside(names[0]):
            return False
        documents = [self._project.plan(name) for name in names]
        try:
            return state_of(documents[0], self._pasts.of(documents)).lacks_every_new_name
        except MissingHistory:
            return False

    def _was_committed_with_content(self, file: FileStatus) -> bool:
        try:
            blob_id = self._last_committed_id(file)
        except MissingHistory:
            return False
        return blob_id is not None and blob_id not in BLANK_BLOBS

    def _last_committed_id(self, file: FileStatus) -> str | None:
        """Return the id of the file's content in the newest commit or, if later work removed it, before that."""
        if self._pasts is None:
            return None
        timeline, path = self._pasts.timeline, file["path"]
        if blob_id := timeline.trees.file_id(timeline.tip, path):
            return blob_id
        was_reverted = file["evidence"] is False  # A file that has gone still counts, unless a revert took it.
        if was_reverted or file["outcome"] not in _GONE_SINCE:
            return None
        changes = timeline.commits_changing(path, timeline.addition_of(path))
        last_change = changes[0]
        return last_change.deleted.get(path)

    @cached_property
    def _pasts(self) -> Pasts | None:
        repository = self._project.workspace.repository
        if repository is None or not repository.git.has_commit():
            return None
        return Pasts(self._project.workspace, repository, repository.git.commit_id("HEAD"))


def _only_says_not_yet_done(status: str) -> bool:
    return " ".join(re.findall(_WORD, status.lower())) in _NOT_YET_DONE
