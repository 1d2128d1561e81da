"""Tells whether a file is a plan that the baseline knows by an earlier name.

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

_SKETCH_SIZE = 16
_LEAST_SHARED = 0.7  # more than git asks of a rename, since plans from one template share many lines


def sketch_of(text: str) -> str:
    """Only the words of a line count, so that ticks, line ends and the depth of a relative link do not."""
    lines = {" ".join(re.findall(r"\w{2,}", line)) for line in text.split("\n")} - {""}
    return " ".join(sorted({hashlib.sha256(line.encode()).hexdigest()[:6] for line in lines})[:_SKETCH_SIZE])


def _are_alike(sketch: str, other: str) -> bool:
    """The lowest hashes of both texts together are a fair sample of their lines."""
    ours, theirs = set(sketch.split()), set(other.split())
    sample = sorted(ours | theirs)[:_SKETCH_SIZE]
    return bool(sample) and len(ours.intersection(theirs, sample)) >= _LEAST_SHARED * len(sample)


def _less_archives(name: str) -> list[str]:
    return [part for part in name.split("/") if part.lower() not in (*ARCHIVES, "active")]


class MovedPlans:
    def __init__(self, workspace: Workspace, names: Collection[str], sketches: Mapping[str, str]) -> None:
        """`names` are the files that have entries."""
        self._workspace = workspace
        self._names = names
        self._sketches = sketches
        self._verdicts: dict[tuple[str, str], bool] = {}

    def candidates(self, name: str) -> list[str]:
        """Return the names that the file may have had. This is quick, and `is_same` is not."""
        former = unarchived(name)
        namesakes = self._by_last_part.get(posixpath.basename(name), [])
        return list(dict.fromkeys([name, *([former] if former else []), *namesakes, *self._gone]))

    def is_same(self, old: str, name: str) -> bool:
        """Whether the file `name` is the plan whose entries are under `old`."""
        if (old, name) not in self._verdicts:
            self._verdicts[old, name] = not self._is_successor(name) if old == name else self._was_moved(old, name)
        return self._verdicts[old, name]

    @cached_property
    def _gone(self) -> list[str]:
        return sorted(name for name in self._names if not self._workspace.exists(name))

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in sorted(self._names):
            names.setdefault(posixpath.basename(name), []).append(name)
        return names

    def _is_successor(self, name: str) -> bool:
        """Whether it is a new plan that only takes over the name."""
        return self._has_another_text(name) and self._is_new(name)

    def _was_moved(self, old: str, name: str) -> bool:
        workspace = self._workspace
        if unarchived(name) == old:
            return True
        if old not in self._gone and not self._has_another_text(old):
            return False  # a copy
        if self._is_new(name):  # unless git has yet to be told of the move, or sees too little left to call it one
            was_there = workspace.change.removes(old) or (old in self._gone and workspace.snapshot.has_file(old))
            if not was_there or workspace.change.moves.get(old):
                return False
        is_archived = _less_archives(name) == _less_archives(old)
        return is_archived or self._resembles(old, name) or name in self._later_names(old)

    def _is_new(self, name: str) -> bool:
        """Whether the next commit adds the file. Between two refs, a plan may have been added and moved too."""
        workspace = self._workspace
        return workspace.is_git and not workspace.view.to_ref and workspace.change.earlier_id(name) is None

    def _has_another_text(self, name: str) -> bool:
        return bool(self._sketches.get(name)) and not self._resembles(name, name)

    def _resembles(self, old: str, name: str) -> bool:
        try:
            return _are_alike(self._sketches.get(old, ""), sketch_of(self._workspace.read(name).text))
        except Unreadable:
            return False

    def _later_names(self, name: str) -> list[str]:
        names: list[str] = []
        while (new := self._renames.get(name)) and new not in names:
            names.append(name := new)
        return names

    @cached_property
    def _renames(self) -> Mapping[str, str | None]:
        from plan_gates.repo.history import RecentMoves

        repository = self._workspace.repository
        return RecentMoves(repository.git).of_files | self._workspace.change.moves if repository else {}
