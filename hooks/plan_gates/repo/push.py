"""What a push sends: the commits that the remote lacks, and the files that each of them writes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from plan_gates.core.locations import nfc
from plan_gates.repo.git_program import GitProgram
from plan_gates.repo.history import moves_in
from plan_gates.repo.trees import SUBMODULE, MissingHistory, Trees

_NO_FILE = ("000000", SUBMODULE)  # the modes of an absent path and of a submodule


class Version(NamedTuple):
    """A file as one commit has it."""

    commit: str
    name: str
    blob_id: str


class Push:
    """The push of the commit `tip` to a remote that has the commits `published`, with their history."""

    def __init__(self, git: GitProgram, tip: str, published: Sequence[str]) -> None:
        self.tip = tip
        self._git = git
        self._published = published
        self._trees = Trees(git, id_bytes=len(tip) // 2)  # An id has two hexadecimal digits to a byte.

    @cached_property
    def parents(self) -> dict[str, list[str]]:
        """Each commit that the remote lacks, the oldest first, with its parents."""
        flags = ("--topo-order", "--reverse", "--parents", "--stdin")
        excluded = "".join(f"^{commit}\n" for commit in self._published).encode()
        rows = self._git.run("rev-list", *flags, self.tip, "--", stdin=excluded).decode().splitlines()
        return {commit: parents for commit, *parents in map(str.split, rows)}

    @cached_property
    def bases(self) -> list[str]:
        """The remote's commits that the pushed ones are built on. The last is the one that was merged in last."""
        pushed = self.parents.keys()
        all_parents = chain.from_iterable(self.parents.values())
        return [parent for parent in all_parents if parent not in pushed]

    @property
    def _commit_lines(self) -> bytes:
        return "".join(f"{commit}\n" for commit in self.parents).encode()

    def written(self) -> Iterator[Version]:
        """Yield what each commit adds or changes. A merge writes only what differs from all of its parents."""
        flags = ("-r", "-z", "--raw", "-c", "--root", "--no-renames", "--stdin")
        fields = iter(self._git.fields("diff-tree", *flags, stdin=self._commit_lines))
        commit = ""
        for field in fields:
            if not field.startswith(":"):
                commit = field
                continue
            # The field is like `:100644 100644 OLD_ID NEW_ID M`, with a colon, an old mode and an old id per parent.
            parent_count = field.count(":")
            after_old_modes = field.split()[parent_count:]
            new_mode, *_old_ids, new_id, _status = after_old_modes
            name = next(fields)
            if new_mode not in _NO_FILE:
                yield Version(commit, name, new_id)

    def at_the_tip(self, name: str) -> list[Version]:
        return self._versions([self.tip], name)

    def on_the_remote(self, name: str) -> list[Version]:
        """Return the file as the remote has it: below the pushed commits, and on each of its branches."""
        return self._versions([*self.bases, *self._published], name)

    def _versions(self, commits: list[str], name: str) -> list[Version]:
        """Return each distinct version of the file in these commits, under any of its names."""
        versions = {}
        for spelling in self.names_of(name):
            for commit in dict.fromkeys(commits):
                with suppress(MissingHistory):  # A commit that this clone cannot read is passed over.
                    if blob_id := self._trees.file_id(commit, spelling):
                        versions[spelling, blob_id] = Version(commit, spelling, blob_id)
        return list(versions.values())

    def names_of(self, name: str) -> list[str]:
        """Return the name, and every other that the file has before or after a rename in this push."""
        names = [name]
        for known in names:  # The list grows on the way, so a chain of renames is followed to its end.
            for other in self._renames.get(nfc(known), ()):
                if other not in names:
                    names.append(other)
        return names

    @cached_property
    def _renames(self) -> dict[str, set[str]]:
        """For each name, those that the push renames it to or from."""
        moves = moves_in(self._git, "diff-tree", "-r", "--stdin", "--no-commit-id", stdin=self._commit_lines)
        renames: dict[str, set[str]] = {}
        for old, new in moves.items():
            if new:
                renames.setdefault(old, set()).add(new)
                renames.setdefault(new, set()).add(old)
        return renames
