r"""What a change does to the files.

`Change` answers the gates' questions. It gets its facts from one small class for each kind of change:

    _NoChange   a project outside git, where nothing counts as changed
    _Staged     from HEAD to the index, as at a commit
    _TwoRefs    from `from_ref` to `to_ref`, as in a pull request
    _Pushed     two refs, of which `to_ref` is going to a remote

Two refs are compared from their *fork point*. Here the change is C and D, and its start is A:

    A---B          from_ref
     \
      C---D        to_ref
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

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


class _MergedCommit(NamedTuple):
    """A commit whose work a change takes over, such as the tip of a branch that is being merged."""

    commit: str
    old_paths: dict[str, str]  # for each file that was renamed since, the path that it has in this commit


class Change:
    """One change, of any kind. `after` holds the files as the change leaves them."""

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
        self._kind: _Kind
        if repository is None:
            self._kind = _NoChange()
        elif to_ref is None:
            self._kind = _Staged(repository, after)
        elif remote is None:
            self._kind = _TwoRefs(repository, from_ref, to_ref)
        else:
            self._kind = _Pushed(repository, from_ref, to_ref, remote, published)

    @property
    def start(self) -> str:
        """The commit that the change is made to."""
        return self._kind.start()

    @property
    def fork_point(self) -> str | None:
        """The commit at which the two refs parted; None without two refs, or if this clone lacks that commit."""
        return self._kind.fork_point if isinstance(self._kind, _TwoRefs) else None

    @property
    def push(self) -> "Push | None":
        """The push that sends the change, or None if the change is of another kind."""
        return self._kind.push if isinstance(self._kind, _Pushed) else None

    def has_had(self, path: str) -> bool:
        """Whether any of the commits between the two refs wrote the file."""
        return isinstance(self._kind, _TwoRefs) and self._kind.has_had(path)

    @cached_property
    def differences(self) -> dict[str, Difference]:
        """Every file that is added, changed or deleted. A rename is two of these."""
        return self._kind.differences()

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
        if not moves:
            return moves
        # Git is asked for renames only if there can be one, which takes an added file too.
        if any(difference.status == "A" for difference in self.differences.values()):
            moves.update(self._kind.moves())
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

    def merged_contents(self, path: str) -> list[bytes]:
        """Return the file's content in each commit that the change merges in, following a rename.

        That content is not the change's own work: a box that is ticked there was not ticked by this change.
        """
        if self._repository is None:
            return []
        contents = []
        for merged in self._merged_commits:
            name = merged.old_paths.get(nfc(path), path)
            for row in self._repository.git.fields("ls-tree", "-z", merged.commit, "--", name):
                _mode, _type, blob_id, *_name = row.split()
                contents.append(self._repository.blob(blob_id) or b"")
        return contents

    @cached_property
    def _merged_commits(self) -> list[_MergedCommit]:
        return self._kind.merged_commits()


class _Kind(Protocol):
    """What each kind of change tells `Change`."""

    def start(self) -> str:
        """Return the commit that the change is made to."""

    def differences(self) -> dict[str, Difference]:
        """Return what the change does to each file, by path."""

    def moves(self) -> Moves:
        """Return the renames that git finds in the change."""

    def merged_commits(self) -> list[_MergedCommit]:
        """Return the commits whose work the change takes over."""


class _NoChange:
    """The empty change."""

    def start(self) -> str:
        return "HEAD"

    def differences(self) -> dict[str, Difference]:
        return {}

    def moves(self) -> Moves:
        return {}

    def merged_commits(self) -> list[_MergedCommit]:
        return []


class _Staged:
    """The change from HEAD to the index."""

    _COMPARISON = ("diff-index", "--cached", "--ita-invisible-in-index", "HEAD")

    def __init__(self, repository: Repository, after: Snapshot) -> None:
        self._repository = repository
        self._after = after

    def start(self) -> str:
        return "HEAD"

    def differences(self) -> dict[str, Difference]:
        try:
            return _differences_in(self._repository, self._COMPARISON)
        except GitFailed:
            if self._repository.git.has_commit():
                raise
            # There is no HEAD to compare with before the first commit, which adds every file.
            return dict.fromkeys(self._after.files, Difference(status="A", old_id=""))

    def moves(self) -> Moves:
        return moves_in(self._repository.git, *self._COMPARISON)

    def merged_commits(self) -> list[_MergedCommit]:
        """Return the branches that are being merged, if a merge is under way."""
        merged = []
        for commit in self._repository.merge_heads:
            moves = moves_in(self._repository.git, "diff-index", "--cached", commit)
            merged.append(_MergedCommit(commit, _old_paths(moves)))
        return merged


class _TwoRefs:
    """The change from the fork point of two refs to `to_ref`."""

    def __init__(self, repository: Repository, from_ref: str | None, to_ref: str) -> None:
        self._repository = repository
        self._from_ref = from_ref
        self._to_ref = to_ref

    @cached_property
    def _from_commit(self) -> str:
        if not self._from_ref:  # With nothing else to compare it with, `to_ref` is compared with itself.
            return self._to_commit
        return self._repository.git.commit_id(self._from_ref)

    @cached_property
    def _to_commit(self) -> str:
        return self._repository.git.commit_id(self._to_ref)

    @cached_property
    def fork_point(self) -> str | None:
        commits = (self._from_commit, self._to_commit)
        try:
            return self._repository.git.run("merge-base", *commits).decode().strip()
        except GitFailed:
            return None

    def start(self) -> str:
        """Return the fork point. A clone that lacks it makes do with `from_ref`."""
        return self.fork_point or self._from_commit

    def _comparison_with(self, commit: str) -> tuple[str, ...]:
        """Return the git command that lists what changed from the commit to `to_ref`."""
        return "diff-tree", "-r", commit, self._to_commit

    def differences(self) -> dict[str, Difference]:
        return _differences_in(self._repository, self._comparison_with(self.start()))

    def moves(self) -> Moves:
        return moves_in(self._repository.git, *self._comparison_with(self.start()))

    def merged_commits(self) -> list[_MergedCommit]:
        return []

    def has_had(self, path: str) -> bool:
        commits = f"{self.start()}..{self._to_commit}"
        return bool(self._repository.git.run("rev-list", "-1", "--full-history", commits, "--", f":(literal){path}"))


class _Pushed(_TwoRefs):
    """The push of `to_ref` to a remote, which has `from_ref` already.

    `published` lists the commits that the remote has. It is None if the caller does not know them.
    """

    def __init__(
        self, repository: Repository, from_ref: str | None, to_ref: str, remote: str, published: Sequence[str] | None
    ) -> None:
        super().__init__(repository, from_ref, to_ref)
        self._remote = remote
        self._published = published

    @cached_property
    def push(self) -> "Push":
        from plan_gates.repo.push import Push

        from_commit, to_commit = self._from_commit, self._to_commit
        if self._published is not None:
            return Push(self._repository.git, to_commit, self._published)
        published = self._tracked_commits()
        if self._from_ref:
            published.append(from_commit)
        return Push(self._repository.git, to_commit, published)

    def _tracked_commits(self) -> list[str]:
        """Return what the remote has according to this clone's tracking branches, such as origin/main."""
        from plan_gates.repo.remotes import Destination

        # `reported` is for fresher news of the remote's branches, of which there is none here.
        return Destination(self._repository.git, self._remote).known_commits(reported={})

    def merged_commits(self) -> list[_MergedCommit]:
        """Return the remote's commits, other than the start, that the pushed ones have merged or were rebased on."""
        has_new_commits = bool(self.push.parents)
        # Without new commits, the remote has the tip already, so all that is in the tip is old work.
        bases = self.push.bases if has_new_commits else [self.push.tip]
        merged = []
        for commit in dict.fromkeys(bases):
            if commit != self.start():
                moves = moves_in(self._repository.git, *self._comparison_with(commit))
                merged.append(_MergedCommit(commit, _old_paths(moves)))
        return merged


def _differences_in(repository: Repository, comparison: Sequence[str]) -> dict[str, Difference]:
    """Run a git command that compares two states, and return what differs, by path."""
    rows = raw_rows(repository.git, *comparison, "--no-renames")
    return {row.old_path: Difference(row.status, row.old_id) for row in rows}


def _old_paths(moves: Moves) -> dict[str, str]:
    """Return the old path of each renamed file, by its new one."""
    return {new: old for old, new in moves.items() if new}
