"""Tells whether a file is a plan that the baseline knows by an earlier name.

The baseline lists accepted findings by file name, and those must follow a plan that moves. These questions tell
whether `new.md` was `old.md`, and the first that applies decides:

1. Is it the same name in an archive, as `plans/archive/a.md` is for `plans/a.md`? Then it was.
2. Is the plan still at `old.md`? Then `new.md` is at most a copy.
3. Does the next commit add `new.md`, but not in exchange for `old.md`? Then it is another plan.
4. Do the names differ only by a folder such as `active`, or are the texts alike, or did git record the rename?
   Then it was.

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
        """Whether the plan that was at `old` is now at `name`, by the four questions at the top of this file."""
        if unarchived(name) == old:
            return True
        if self._is_still_at(old):
            return False
        if self._is_added_independently(name, old):
            return False
        if _without_archives(name) == _without_archives(old):  # as from `active/a.md` to `archive/a.md`
            return True
        return self._fits_sketch(name, stored_under=old) or name in self._later_names(old)

    def _is_still_at(self, old: str) -> bool:
        """Whether the plan that the baseline knows under this name has stayed there."""
        if old in self._gone:
            return False
        return not self._has_another_text(old)

    def _is_added_independently(self, name: str, old: str) -> bool:
        """Whether the next commit adds the file `name`, and that cannot be one half of a move from `old`.

        Git sees a move as an addition and a removal while it is not staged, or if the text changes too much.
        """
        if not self._is_added_afresh(name):
            return False
        change = self._workspace.change
        is_old_leaving = change.removes(old) or self._is_deleted_only_on_disk(old)
        if not is_old_leaving:
            return True
        new_name_of_old = change.moves.get(old)  # If git knows one, `old` has gone to another file than `name`.
        return bool(new_name_of_old)

    def _is_deleted_only_on_disk(self, name: str) -> bool:
        return name in self._gone and self._workspace.snapshot.has_file(name)

    def _is_added_afresh(self, name: str) -> bool:
        """Whether the next commit adds the file, and git does not take that for a rename."""
        workspace = self._workspace
        if not workspace.is_git:
            return False
        checks_a_range_of_commits = bool(workspace.view.to_ref)
        if checks_a_range_of_commits:  # One of them may have added the plan, and a later one moved it.
            return False
        content_before_the_commit = workspace.change.earlier_id(name)  # This follows a rename.
        return content_before_the_commit is None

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
