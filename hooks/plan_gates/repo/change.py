r"""What a change does to the files. There are three kinds of change:

    staged      from HEAD to the index                    has no `to_ref`
    two refs    from `from_ref` to `to_ref`               has a `to_ref`
    a push      two refs, and `to_ref` goes to a remote   has a `to_ref` and a `remote`

Two refs are compared from their *fork point*, as in a pull request. Here the change is C and D, and its start is A:

    A---B          from_ref
     \
      C---D        to_ref
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from plan_gates.core.locations import nfc
from plan_gates.repo.git_program import GitFailed
from plan_gates.repo.history import Moves, moves_in, raw_rows, with_folder_moves
from plan_gates.repo.listing import SortedPaths
from plan_gates.repo.repository import Repository
from plan_gates.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from plan_gates.repo.push import Push


class Difference(NamedTuple):
    """What a change does to one file."""

    status: str  # git's letter: Added, Deleted, Modified, changed in Type, or Unmerged
    old_id: str  # of the content before the change


class Change:
    """One change, of any of the three kinds. With no repository, nothing has changed.

    `after` holds the files as the change leaves them. For a push, `published` has the commits that are known to be on
    the remote.
    """

    def __init__(
        self,
        repository: Repository | None,
        after: Snapshot,
        from_ref: str | None = None,
        to_ref: str | None = None,
        remote: str | None = None,
        published: Sequence[str] | None = None,
    ) -> None:
        self._repository = repository
        self._after = after
        self._from_ref = from_ref
        self._to_ref = to_ref
        self._remote = remote
        self._published = published

    @property
    def _is_staged(self) -> bool:
        return self._to_ref is None

    @cached_property
    def _from_commit(self) -> str | None:
        """The commit that `from_ref` names; None for a staged change."""
        if self._repository is None or self._to_ref is None:
            return None
        if not self._from_ref:  # With nothing else to compare it with, `to_ref` is compared with itself.
            return self._to_commit
        return self._repository.git.commit_id(self._from_ref)

    @cached_property
    def _to_commit(self) -> str | None:
        """The commit that `to_ref` names; None for a staged change."""
        if self._repository is None or self._to_ref is None:
            return None
        return self._repository.git.commit_id(self._to_ref)

    @cached_property
    def fork_point(self) -> str | None:
        """The commit at which the two refs parted; None for staged changes, or if this clone lacks that commit."""
        if self._repository and self._from_commit and self._to_commit:
            with suppress(GitFailed):
                return self._repository.git.run("merge-base", self._from_commit, self._to_commit).decode().strip()
        return None

    @property
    def start(self) -> str:
        """The commit that the change is made to. A clone that lacks the fork point makes do with `from_ref`."""
        if self._from_commit is None:
            return "HEAD"
        return self.fork_point or self._from_commit

    @property
    def _comparison(self) -> tuple[str, ...]:
        """The git command that lists the change."""
        start = self.start
        if self._to_commit:
            return "diff-tree", "-r", start, self._to_commit
        return "diff-index", "--cached", "--ita-invisible-in-index", start

    @cached_property
    def differences(self) -> dict[str, Difference]:
        """Every file that is added, changed or deleted. A rename is two of these."""
        if self._repository is None:
            return {}
        try:
            rows = raw_rows(self._repository.git, *self._comparison, "--no-renames")
            return {row.old_path: Difference(row.status, row.old_id) for row in rows}
        except GitFailed:
            if self._to_ref or self._repository.git.has_commit():
                raise
            # There is no HEAD to compare with before the first commit, which adds every file.
            return dict.fromkeys(self._after.files, Difference(status="A", old_id=""))

    @property
    def written(self) -> list[str]:
        """The files that are added or changed."""
        return [path for path, difference in self.differences.items() if difference.status != "D"]

    @cached_property
    def _deleted(self) -> SortedPaths:
        return SortedPaths(path for path, difference in self.differences.items() if difference.status == "D")

    def removes(self, path: str) -> bool:
        """Whether the change deletes or renames the file, or a file in the folder."""
        return self._deleted.has(path)

    @cached_property
    def moves(self) -> Moves:
        """Each file that goes away, with its new path if it is renamed."""
        moves: Moves = dict.fromkeys(self._deleted.files)
        if self._repository is None or not moves:
            return moves
        # Git is asked for renames only if there can be one, which takes an added file too.
        if any(difference.status == "A" for difference in self.differences.values()):
            moves.update(moves_in(self._repository.git, *self._comparison))
        return moves

    @cached_property
    def moves_with_folders(self) -> Moves:
        """The same as `moves`, with an entry also for each folder that files leave."""
        return with_folder_moves(self.moves)

    @cached_property
    def moved_names(self) -> set[str]:
        """The last segment of each file and folder that goes away."""
        return {path.rpartition("/")[2] for path in self.moves_with_folders}

    @cached_property
    def _former_paths(self) -> dict[str, str]:
        return _old_paths(self.moves)

    def former_path(self, path: str) -> str | None:
        """The old path of a file that the change renames."""
        return self._former_paths.get(nfc(path))

    def earlier_id(self, path: str) -> str | None:
        """The id of the file's content before the change, following a rename; None if the file is new."""
        difference = self.differences.get(self.former_path(path) or nfc(path))
        if difference is None:  # The file is unchanged.
            entry = self._after.entry(nfc(path))
            return entry.blob_id if entry else None
        if difference.status in ("A", "U"):  # added or unmerged
            return None
        return difference.old_id

    def earlier_content(self, path: str) -> bytes | None:
        """Return what the file held before the change; None if it is new, or if a partial clone lacks that."""
        blob_id = self.earlier_id(path)
        if self._repository is None or not blob_id:
            return None
        return self._repository.blob(blob_id)

    @cached_property
    def push(self) -> "Push | None":
        """The push that sends the change, or None if the change is of another kind."""
        if self._repository is None or self._remote is None:
            return None
        if self._from_commit is None or self._to_commit is None:
            return None
        from plan_gates.repo.push import Push
        from plan_gates.repo.remotes import Destination

        git = self._repository.git
        if self._published is not None:
            return Push(git, self._to_commit, self._published)
        # The caller did not say what the remote has, so this clone's tracking branches, such as origin/main, tell.
        published = Destination(git, self._remote).known_commits(reported={})
        if self._from_ref:  # In a push, `from_ref` is the commit that the remote already has.
            published.append(self._from_commit)
        return Push(git, self._to_commit, published)

    @cached_property
    def _merged_commits(self) -> list[str]:
        """The commits, other than `start`, whose content is not the change's own work.

        A box that one of them has ticked, for example, was not ticked by this change.
        """
        assert self._repository
        if self._is_staged:
            return self._repository.merge_heads  # the branches being merged, if a merge is under way
        if self.push is None:  # two refs
            return []
        # The bases are the remote's commits that the pushed ones have merged, or were rebased on.
        commits = self.push.bases
        if not commits:
            # A push of no new commits has no bases. The remote has its tip already, so nothing in the tip is new work.
            # A push that shares no history with the remote has no bases either, and is treated alike.
            commits = [self.push.tip]
        return [commit for commit in dict.fromkeys(commits) if commit != self.start]

    def merged_contents(self, path: str) -> list[bytes]:
        """Return the file's content in each of `_merged_commits` that has the file, following a rename."""
        if self._repository is None:
            return []
        contents = []
        for commit in self._merged_commits:
            name = self._old_paths_by_commit[commit].get(nfc(path), path)
            for row in self._repository.git.fields("ls-tree", "-z", commit, "--", name):
                _mode, _type, blob_id, *_name = row.split()
                contents.append(self._repository.blob(blob_id) or b"")
        return contents

    @cached_property
    def _old_paths_by_commit(self) -> dict[str, dict[str, str]]:
        """For each merged commit, the path that it has for each file that was renamed since."""
        assert self._repository
        git = self._repository.git
        old_paths = {}
        for commit in self._merged_commits:
            if self._to_commit:
                moves = moves_in(git, "diff-tree", "-r", commit, self._to_commit)
            else:
                moves = moves_in(git, "diff-index", "--cached", commit)
            old_paths[commit] = _old_paths(moves)
        return old_paths

    def has_had(self, path: str) -> bool:
        """Whether any of the commits between the two refs wrote the file."""
        if self._repository is None or self._is_staged:
            return False
        commits = f"{self.start}..{self._to_commit}"
        return bool(self._repository.git.run("rev-list", "-1", "--full-history", commits, "--", f":(literal){path}"))


def _old_paths(moves: Moves) -> dict[str, str]:
    """Return the old path of each renamed file, by its new one."""
    return {new: old for old, new in moves.items() if new}
