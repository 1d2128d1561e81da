"""Whether a path is there, and whether that can be told at all."""

import os
import posixpath
from enum import Enum
from functools import cached_property

from plan_gates.core.locations import nfc
from plan_gates.repo.workspace import Workspace


class Presence(Enum):
    TRACKED = "in the commit"
    REMOVED = "in HEAD, but not in this commit"
    UNTRACKED = "on disk only"
    ABSENT = "absent"


class Files:
    """Answers questions on paths, which must be relative to the root, normalised, in NFC, and inside the root."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.snapshot = workspace.snapshot
        # The root as it starts a claim's path, which has no leading slash: `home/sam/shop/`.
        self.root = nfc(workspace.root.replace(os.sep, "/")).strip("/") + "/"
        self._presence: dict[str, Presence] = {}
        self._lacks_ignore_file: dict[str, bool] = {}

    def presence(self, path: str) -> Presence:
        if path not in self._presence:
            self._presence[path] = self._look_up(path)
        return self._presence[path]

    def _look_up(self, path: str) -> Presence:
        workspace = self._workspace
        if self.snapshot.holds(path):
            return Presence.TRACKED
        if workspace.change.removes(path):
            return Presence.REMOVED
        # git holds a linked folder, but no path through it.
        real_path = self.snapshot.real_path(path)
        if real_path is not None and self.snapshot.holds(real_path):
            return Presence.TRACKED
        if workspace.view.to_ref or workspace.view.hides_untracked:  # Only what git holds is being judged.
            return Presence.ABSENT
        is_on_disk = workspace.disk.spelling(real_path or path) is not None
        return Presence.UNTRACKED if is_on_disk else Presence.ABSENT

    def holds(self, path: str) -> bool:
        """Whether the path is tracked. Unlike `snapshot.holds`, this also follows a link to a folder."""
        return self.snapshot.holds(path) or self.presence(path) is Presence.TRACKED

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores the path, be it a file or a folder."""
        repository = self._workspace.repository
        path = self.snapshot.real_path(path) or path
        if repository is None:
            return False
        if repository.git.is_ignored(path):
            return True
        # A rule such as `build/` matches only a path that git is told is a folder.
        has_extension = "." in posixpath.basename(path).removeprefix(".")
        return not has_extension and repository.git.is_ignored(f"{path}/")

    def lacks_ignore_file(self, folder: str) -> bool:
        """Whether a .gitignore that governs the folder is one that a partial clone has not fetched."""
        if folder not in self._lacks_ignore_file:
            is_lacking = self._is_unfetched(f"{folder}/.gitignore".lstrip("/"))
            if folder and not is_lacking:
                is_lacking = self.lacks_ignore_file(folder.rpartition("/")[0])
            self._lacks_ignore_file[folder] = is_lacking
        return self._lacks_ignore_file[folder]

    def _is_unfetched(self, path: str) -> bool:
        entry = self.snapshot.entry(path)
        return entry is not None and entry.is_sparse and self.snapshot.read(path, 1) is None

    def is_beyond_reach(self, path: str) -> bool:
        """Whether the path lies in a submodule, or behind a link that leaves the repository."""
        folder = ""
        for part in path.split("/")[:-1]:
            folder = f"{folder}/{part}" if folder else part
            if not self.holds(folder):
                return False
            real_folder = self.snapshot.real_path(folder)
            if real_folder is None or not self._workspace.disk.stays_inside(folder):
                return True
            entry = self.snapshot.entry(real_folder)
            if entry and entry.is_submodule:
                return True
        return False

    def is_on_disk(self, path: str) -> bool:
        """Whether the disk has the path. Only this method also takes a path outside the repository."""
        return self._workspace.exists(path)

    @cached_property
    def extensions(self) -> set[str]:
        """Return the extension of every file in the repository, with its dot."""
        return {name[name.rfind(".") :] for name in self.snapshot.by_name if "." in name}
