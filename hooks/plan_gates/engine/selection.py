"""Turns the names on a command line into the files of each gate."""

import os
from collections.abc import Sequence
from enum import Enum, auto

from plan_gates.core.locations import is_markdown, nfc
from plan_gates.engine.discovery import files_below, is_in_place, matching
from plan_gates.engine.registry import SAFETY, SIDECAR, STRUCTURE, Gate, Reads
from plan_gates.repo.workspace import Workspace


class Scope(Enum):
    """Which files are checked beside the named ones."""

    NAMED_OR_ALL = auto()
    NAMED_OR_CHANGED = auto()
    FROM_RUNNER = auto()  # also the changed ones that a hook runner cannot pass: links, and files that are off the disk


def select_files(
    workspace: Workspace, gates: Sequence[Gate], arguments: Sequence[str], scope: Scope
) -> dict[Gate, list[str]]:
    """Return each gate's files. A named file is taken wherever it lies; any other, only in the gate's own places."""
    names = [workspace.adopt(argument) for argument in arguments]
    if not names and scope is Scope.NAMED_OR_ALL:
        names = [""]  # the root folder
    folders = {name for name in names if os.path.isdir(workspace.path(name))}
    named = [name for name in names if name not in folders]
    found = [name for folder in sorted(folders) for name in files_below(workspace, folder)]
    if scope is Scope.FROM_RUNNER:
        found += _out_of_a_runners_reach(workspace)
    elif scope is Scope.NAMED_OR_CHANGED and not names:
        found += workspace.change.written
    if all(gate.judges_deletions for gate in gates):  # a draft is in no clone, so it must not block a deletion here
        found = [name for name in found if workspace.snapshot.has_file(nfc(name))]
    shares = {gate: named if len(gates) == 1 else _share_of(workspace, gate, named) for gate in gates}
    return {gate: list(dict.fromkeys([*files, *matching(workspace, gate, found)])) for gate, files in shares.items()}


def _out_of_a_runners_reach(workspace: Workspace) -> list[str]:
    """Where nothing has changed, the runner is checking all files, or the first push of a history."""
    change = workspace.change
    names = change.written if change.differences else workspace.snapshot.files
    is_pushed = workspace.view.reads_git
    return [
        name
        for name in names
        if ((entry := workspace.snapshot.entry(name)) and entry.is_link)
        or (is_pushed and not os.path.isfile(workspace.path(name)))
    ]


def _share_of(workspace: Workspace, gate: Gate, named: list[str]) -> list[str]:
    """When all gates run, a file in a known place goes to the gates of that place. Any other goes by its name."""

    def is_own(name: str) -> bool:
        if is_in_place(workspace, gate, name):
            return True
        return gate.reads is _kind_by_name(name) and not any(
            is_in_place(workspace, other, name) for other in (STRUCTURE, SIDECAR, SAFETY)
        )

    return named if gate.reads is Reads.ANY_TEXT else list(filter(is_own, named))


def _kind_by_name(name: str) -> Reads:
    last = name.rpartition("/")[2].lower()
    if last in ("plan.json", "trd.md", "prd.md") or last.startswith("lld-"):
        return Reads.SHIELD
    return Reads.PLANS if is_markdown(last) else Reads.ANY_TEXT
