"""Tells when the files around a plan have changed. Many editors watch no files, and others leave out git's."""

import os
from contextlib import suppress

from plan_gates.core.errors import UsageError
from plan_gates.drafts.draft import Draft

State = dict[str, tuple[int, int]]


class Surroundings:
    """The index, what lies beside the plan, and what lies at the root, where the settings are."""

    def __init__(self, draft: Draft) -> None:
        self._folders = {draft.root, os.path.dirname(draft.path)}
        self._files = []
        if repository := draft.workspace.repository:
            with suppress(UsageError):  # the check itself says what is wrong with git
                index = os.fsdecode(repository.git.run("rev-parse", "--git-path", "index")).removesuffix("\n")
                self._files.append(os.path.join(draft.root, index))
        self._seen = self._state()

    def have_changed(self) -> bool:
        """Whether anything that is watched has changed since this was last asked."""
        before, self._seen = self._seen, self._state()
        return before != self._seen

    def _state(self) -> State:
        paths, state = list(self._files), {}
        for folder in self._folders:
            with suppress(OSError):
                paths += (os.path.join(folder, name) for name in os.listdir(folder) if name != ".git")
        for path in paths:
            with suppress(OSError):
                status = os.stat(path)
                state[path] = status.st_mtime_ns, status.st_size
        return state
