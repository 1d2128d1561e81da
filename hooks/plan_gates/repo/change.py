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
    status: str  # git's letter: A, D, M, T or U
    old_id: str


class Change:
    """With no repository, nothing has changed and nothing has a past."""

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
        self._refs = (from_ref, to_ref)
        self._remote = remote
        self._published = published

    @cached_property
    def _ends(self) -> tuple[str, str] | None:
        from_ref, to_ref = self._refs
        if self._repository is None or to_ref is None:
            return None
        git = self._repository.git
        return git.commit_id(from_ref or to_ref), git.commit_id(to_ref)

    @cached_property
    def fork_point(self) -> str | None:
        """The commit at which the two refs parted; None if this clone lacks it."""
        if self._repository and self._ends:
            with suppress(GitFailed):
                return self._repository.git.run("merge-base", *self._ends).decode().strip()
        return None

    @property
    def _range(self) -> tuple[str, str] | None:
        """Two refs are compared from their fork point, if this clone has it."""
        return (self.fork_point or self._ends[0], self._ends[1]) if self._ends else None

    @property
    def start(self) -> str:
        """The commit that the change is made to."""
        return self._range[0] if self._range else "HEAD"

    @property
    def _comparison(self) -> tuple[str, ...]:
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
            if self._refs[1] or self._repository.git.has_commit():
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
        if self._repository and moves and any(each.status == "A" for each in self.differences.values()):
            moves |= moves_in(self._repository.git, *self._comparison)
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
        return {new: old for old, new in self.moves.items() if new}

    def former_path(self, path: str) -> str | None:
        """The old path of a file that this commit renames."""
        return self._former_paths.get(nfc(path))

    def earlier_id(self, path: str) -> str | None:
        """The id of the file's content before this commit, following a rename; None if the file is new."""
        difference = self.differences.get(self.former_path(path) or nfc(path))
        if difference is None:
            entry = self._after.entry(nfc(path))
            return entry.blob_id if entry else None
        return None if difference.status in "AU" else difference.old_id

    def earlier_content(self, path: str) -> bytes | None:
        """None if the file is new, or if a partial clone lacks what it held."""
        blob_id = self.earlier_id(path)
        return self._repository.blob(blob_id) if self._repository and blob_id else None

    @cached_property
    def push(self) -> "Push | None":
        """The push that sends the change, if one is being judged."""
        if self._repository is None or self._remote is None or self._ends is None:
            return None
        from plan_gates.repo.push import Push
        from plan_gates.repo.remotes import Destination

        git, (start, tip) = self._repository.git, self._ends
        if self._published is not None:
            return Push(git, tip, self._published)
        published = Destination(git, self._remote).known_commits({})
        from_ref, _ = self._refs
        return Push(git, tip, [*published, start] if from_ref else published)

    @cached_property
    def _merged(self) -> list[str]:
        """The commits whose work comes in: a merge's, or those of the remote that a push has merged or rebased on."""
        assert self._repository
        if self._ends is None:
            return self._repository.merge_heads
        if self.push is None:
            return []
        return [base for base in dict.fromkeys(self.push.bases or [self.push.tip]) if base != self.start]

    def merged_contents(self, path: str) -> list[bytes]:
        """What the file holds in each commit that is being merged in, and that has it, following a rename."""
        if self._repository is None:
            return []
        contents = []
        for head in self._merged:
            name = self._names_when_merged[head].get(nfc(path), path)
            for row in self._repository.git.fields("ls-tree", "-z", head, "--", name):
                contents.append(self._repository.blob(row.split()[2]) or b"")
        return contents

    @cached_property
    def _names_when_merged(self) -> dict[str, dict[str, str]]:
        """For each commit that is being merged in, the name that it has for each file that was renamed since."""
        assert self._repository
        names = {}
        for head in self._merged:
            comparison = ("diff-tree", "-r", head, self._ends[1]) if self._ends else ("diff-index", "--cached", head)
            names[head] = {new: old for old, new in moves_in(self._repository.git, *comparison).items() if new}
        return names

    def has_had(self, path: str) -> bool:
        """Whether any of the commits between the two refs wrote the file."""
        if self._repository is None or self._range is None:
            return False
        commits = "..".join(self._range)
        return bool(self._repository.git.run("rev-list", "-1", "--full-history", commits, "--", f":(literal){path}"))
