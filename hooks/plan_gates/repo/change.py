"""What a commit does: the staged changes, or those between two commits."""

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


class _Range(NamedTuple):
    """The ids of the two commits that are compared."""

    start: str
    end: str


class Change:
    """The staged changes or, if `to_ref` is given, the changes from `from_ref` to it.

    `after` holds the files as the change leaves them. For a push, `remote` is its destination, and `published` has the
    commits that are known to be there. With no repository, nothing has changed.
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

    @cached_property
    def _ends(self) -> _Range | None:
        """The commits that the two refs name; None for staged changes."""
        if self._repository is None or self._to_ref is None:
            return None
        git = self._repository.git
        return _Range(git.commit_id(self._from_ref or self._to_ref), git.commit_id(self._to_ref))

    @cached_property
    def fork_point(self) -> str | None:
        """The commit at which the two refs parted; None if this clone lacks it."""
        if self._repository and self._ends:
            with suppress(GitFailed):
                return self._repository.git.run("merge-base", *self._ends).decode().strip()
        return None

    @property
    def _range(self) -> _Range | None:
        """The commits to compare, starting at the refs' fork point if this clone has it; None for staged changes."""
        if self._ends is None:
            return None
        return _Range(self.fork_point or self._ends.start, self._ends.end)

    @property
    def start(self) -> str:
        """The commit that the change is made to."""
        return self._range.start if self._range else "HEAD"

    @property
    def _comparison(self) -> tuple[str, ...]:
        """The git command that lists the change."""
        if self._range:
            return "diff-tree", "-r", *self._range
        return "diff-index", "--cached", "--ita-invisible-in-index", "HEAD"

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
            return dict.fromkeys(self._after.files, Difference("A", ""))  # the first commit

    @property
    def written(self) -> list[str]:
        """The files that are added or changed."""
        return [path for path, difference in self.differences.items() if difference.status != "D"]

    @cached_property
    def _deleted(self) -> SortedPaths:
        return SortedPaths(path for path, difference in self.differences.items() if difference.status == "D")

    def removes(self, path: str) -> bool:
        """Whether it deletes or renames the file, or a file in the folder."""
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
        return with_folder_moves(self.moves)

    @cached_property
    def moved_names(self) -> set[str]:
        """The last segment of each file and folder that goes away."""
        return {path.rpartition("/")[2] for path in self.moves_with_folders}

    @cached_property
    def _former_paths(self) -> dict[str, str]:
        return _old_paths(self.moves)

    def former_path(self, path: str) -> str | None:
        """The old path of a file that this commit renames."""
        return self._former_paths.get(nfc(path))

    def earlier_id(self, path: str) -> str | None:
        """The id of the file's content before this commit, following a rename; None if the file is new."""
        difference = self.differences.get(self.former_path(path) or nfc(path))
        if difference is None:  # The file is unchanged.
            entry = self._after.entry(nfc(path))
            return entry.blob_id if entry else None
        return None if difference.status in ("A", "U") else difference.old_id

    def earlier_content(self, path: str) -> bytes | None:
        """Return what the file held before this commit; None if it is new, or if a partial clone lacks that."""
        blob_id = self.earlier_id(path)
        return self._repository.blob(blob_id) if self._repository and blob_id else None

    @cached_property
    def push(self) -> "Push | None":
        """The push that sends the change, if one is being judged."""
        if self._repository is None or self._remote is None or self._ends is None:
            return None
        from plan_gates.repo.push import Push
        from plan_gates.repo.remotes import Destination

        git = self._repository.git
        if self._published is not None:
            return Push(git, self._ends.end, self._published)
        published = Destination(git, self._remote).known_commits(reported={})
        if self._from_ref:
            published.append(self._ends.start)
        return Push(git, self._ends.end, published)

    @cached_property
    def _merged_commits(self) -> list[str]:
        """The commits that bring other people's work into the change.

        For staged changes, these are the heads being merged. For a push, they are the remote's commits that it has
        merged or was rebased on.
        """
        assert self._repository
        if self._ends is None:
            return self._repository.merge_heads
        if self.push is None:
            return []
        bases = self.push.bases or [self.push.tip]
        return [base for base in dict.fromkeys(bases) if base != self.start]

    def merged_contents(self, path: str) -> list[bytes]:
        """Return the file's content in each merged commit that has the file, following a rename."""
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
            if self._ends:
                moves = moves_in(git, "diff-tree", "-r", commit, self._ends.end)
            else:
                moves = moves_in(git, "diff-index", "--cached", commit)
            old_paths[commit] = _old_paths(moves)
        return old_paths

    def has_had(self, path: str) -> bool:
        """Whether any of the commits between the two refs wrote the file."""
        if self._repository is None or self._range is None:
            return False
        commits = "..".join(self._range)
        return bool(self._repository.git.run("rev-list", "-1", "--full-history", commits, "--", f":(literal){path}"))


def _old_paths(moves: Moves) -> dict[str, str]:
    """Return the old path of each renamed file, by its new one."""
    return {new: old for old, new in moves.items() if new}
