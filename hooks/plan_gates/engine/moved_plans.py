"""Tells whether a file is a plan that the baseline knows by an earlier name.

The baseline lists accepted findings by file name, and those must follow a plan that moves. `new.md` was `old.md` if:

1. the plan has left `old.md`, so that `new.md` is no copy;
2. should the next commit add `new.md`, it removes `old.md` too; and
3. the names differ only by a folder such as `archive`, or the texts are alike, or git recorded the rename.

A shallow clone has no renames to read, so the baseline keeps a sketch of each plan: the lowest hashes of its lines.
"""

import hashlib
import posixpath
import re
from collections.abc import Collection, Mapping
from functools import cached_property

from plan_gates.core.errors import Unreadable
from plan_gates.plan.conventions.names import ARCHIVES, unarchived
from plan_gates.repo.workspace import Workspace

# Stored baselines depend on these two.
_SKETCH_SIZE = 16  # hashes
_HASH_DIGITS = 6
_WORD = r"\w{2,}"  # Matches `Step` and `12`, but not the `x` of a ticked box.
_LEAST_SHARED = 0.7  # more than git asks of a rename, since plans from one template share many lines


def sketch_of(text: str) -> str:
    """Return the lowest hashes of the text's lines, joined by spaces.

    Only the words of a line count, so that ticks, line ends and the depth of a relative link do not.
    """
    hashes = set()
    for line in text.split("\n"):
        if words := " ".join(re.findall(_WORD, line)):
            hashes.add(hashlib.sha256(words.encode()).hexdigest()[:_HASH_DIGITS])
    return " ".join(sorted(hashes)[:_SKETCH_SIZE])


def _are_alike(sketch: str, other: str) -> bool:
    """Whether two texts share most of their lines. The lowest hashes of both together are a fair sample of those."""
    ours, theirs = set(sketch.split()), set(other.split())
    sample = sorted(ours | theirs)[:_SKETCH_SIZE]
    if not sample:
        return False
    shared = [line for line in sample if line in ours and line in theirs]
    return len(shared) >= _LEAST_SHARED * len(sample)


def _without_archives(name: str) -> list[str]:
    """Return the parts of the path, without folders such as `archive` and `active`."""
    return [part for part in name.split("/") if part.lower() not in (*ARCHIVES, "active")]


class MovedPlans:
    """Matches today's files with the names under which the baseline has entries."""

    def __init__(self, workspace: Workspace, names: Collection[str], sketches: Mapping[str, str]) -> None:
        """`names` are the files that have entries."""
        self._workspace = workspace
        self._names = names
        self._sketches = sketches
        self._verdicts: dict[tuple[str, str], bool] = {}

    def candidates(self, name: str) -> list[str]:
        """Return the names that the file may have had, likeliest first. This is quick, and `is_same` is not."""
        names = [name]
        if before_archiving := unarchived(name):
            names.append(before_archiving)
        names += self._by_file_name.get(posixpath.basename(name), [])
        names += self._gone
        return list(dict.fromkeys(names))

    def is_same(self, old: str, name: str) -> bool:
        """Whether the file `name` is the plan whose entries are under `old`.

        Even equal names do not settle that, since a new plan may have taken the name of an old one.
        """
        if (old, name) not in self._verdicts:
            if old == name:
                self._verdicts[old, name] = not self._takes_over_the_name(name)
            else:
                self._verdicts[old, name] = self._was_moved(old, name)
        return self._verdicts[old, name]

    @cached_property
    def _gone(self) -> list[str]:
        """Return the baseline's names under which there is no file now."""
        return sorted(name for name in self._names if not self._workspace.exists(name))

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in sorted(self._names):
            names.setdefault(posixpath.basename(name), []).append(name)
        return names

    def _takes_over_the_name(self, name: str) -> bool:
        """Whether the file is a new plan that only takes over the name of one in the baseline."""
        return self._has_another_text(name) and self._is_added_afresh(name)

    def _was_moved(self, old: str, name: str) -> bool:
        """Whether the plan that was at `old` is now at `name`. A copy does not count."""
        if unarchived(name) == old:  # `plans/archive/a.md` was `plans/a.md`.
            return True
        if self._is_still_at(old):  # Then `name` is at most a copy.
            return False
        # A move removes one file as it adds the other. So a file that is added now needs `old` to be leaving now.
        if self._is_added_afresh(name) and not self._may_be_moving_unnoticed(old):
            return False
        if _without_archives(name) == _without_archives(old):  # as from `active/a.md` to `archive/a.md`
            return True
        return self._fits_sketch(name, stored_under=old) or name in self._later_names(old)

    def _is_still_at(self, old: str) -> bool:
        """Whether the plan that the baseline knows under this name has stayed there."""
        if old in self._gone:
            return False
        return not self._has_another_text(old)

    def _may_be_moving_unnoticed(self, old: str) -> bool:
        """Whether the file is just being removed, and git knows of no new name for it.

        A move looks like that while it is not staged, or if it changes too much for git to call it a rename.
        """
        change = self._workspace.change
        is_being_removed = change.removes(old) or self._is_deleted_only_on_disk(old)
        return is_being_removed and not change.moves.get(old)

    def _is_deleted_only_on_disk(self, name: str) -> bool:
        return name in self._gone and self._workspace.snapshot.has_file(name)

    def _is_added_afresh(self, name: str) -> bool:
        """Whether the next commit adds the file, and git does not take that for a rename.

        No file counts as added between two refs, since that range may have both added a plan and moved it.
        """
        workspace = self._workspace
        return workspace.is_git and not workspace.view.to_ref and workspace.change.earlier_id(name) is None

    def _has_another_text(self, name: str) -> bool:
        """Whether the file no longer holds the text that the baseline sketched under its name."""
        return bool(self._sketches.get(name)) and not self._fits_sketch(name, stored_under=name)

    def _fits_sketch(self, name: str, stored_under: str) -> bool:
        """Whether the file's text is like one of the baseline's sketches."""
        try:
            return _are_alike(self._sketches.get(stored_under, ""), sketch_of(self._workspace.read(name).text))
        except Unreadable:
            return False

    def _later_names(self, name: str) -> list[str]:
        """Return each name that the file went on to have, by git's renames."""
        names: list[str] = []
        new_name = self._renames.get(name)
        while new_name and new_name not in names:
            names.append(new_name)
            new_name = self._renames.get(new_name)
        return names

    @cached_property
    def _renames(self) -> Mapping[str, str | None]:
        """Map each old name to its new one, or to None if the file was deleted."""
        from plan_gates.repo.history import RecentMoves

        repository = self._workspace.repository
        if repository is None:
            return {}
        return RecentMoves(repository.git).of_files | self._workspace.change.moves
