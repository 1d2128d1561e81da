"""Turns the names on a command line into the files of each gate.

A gate's places are the paths where it looks by itself, such as `docs/plans/`. A file that the user names is checked
wherever it lies. A file that is found in a folder, or among the changes, is checked only if it is in a gate's places.
"""

import os
from collections.abc import Sequence
from enum import Enum, auto

from plan_gates.core.locations import is_markdown, nfc
from plan_gates.engine.discovery import files_below, is_in_place, matching
from plan_gates.engine.registry import SAFETY, SIDECAR, STRUCTURE, Gate, Reads
from plan_gates.repo.workspace import Workspace


class Scope(Enum):
    """Which files are checked beside the named ones."""

    NAMED_OR_ALL = auto()  # With no names, the whole project is searched.
    NAMED_OR_CHANGED = auto()  # With no names, the files that the commit or the range writes are searched.
    FROM_RUNNER = auto()  # A hook runner gave the names. The changed files that it cannot pass are searched too.


def select_files(
    workspace: Workspace, gates: Sequence[Gate], arguments: Sequence[str], scope: Scope
) -> dict[Gate, list[str]]:
    """Return each gate's files: first the named ones, and then those that are found in its places."""
    names = [workspace.adopt(argument) for argument in arguments]
    if not names and scope is Scope.NAMED_OR_ALL:
        names = [""]  # the root folder
    folders = {name for name in names if os.path.isdir(workspace.path(name))}
    named = [name for name in names if name not in folders]

    found: list[str] = []
    for folder in sorted(folders):
        found += files_below(workspace, folder)
    if scope is Scope.FROM_RUNNER:
        found += _out_of_a_runners_reach(workspace)
    elif scope is Scope.NAMED_OR_CHANGED and not names:
        found += workspace.change.written
    only_deletions_are_judged = all(gate.judges_deletions for gate in gates)
    if only_deletions_are_judged:
        # An untracked plan is in no clone, so its need of a file must not block that file's deletion.
        found = [name for name in found if workspace.snapshot.has_file(nfc(name))]

    files_by_gate = {}
    for gate in gates:
        files = named
        if len(gates) > 1:
            files = [name for name in named if _is_meant_for(workspace, gate, name)]
        files_by_gate[gate] = list(dict.fromkeys([*files, *matching(workspace, gate, found)]))
    return files_by_gate


def _out_of_a_runners_reach(workspace: Workspace) -> list[str]:
    """Return the changed files that a hook runner never passes: links, and files that git has but the disk lacks."""
    change = workspace.change
    # Where nothing has changed, the runner is checking all files, or the first push of a history.
    names = change.written if change.differences else workspace.snapshot.files
    missed = []
    for name in names:
        entry = workspace.snapshot.entry(name)
        is_link = entry is not None and entry.is_link
        if is_link or _is_only_in_git(workspace, name):
            missed.append(name)
    return missed


def _is_only_in_git(workspace: Workspace, name: str) -> bool:
    """Whether the file is to be read from git, as in a push, and is not on the disk."""
    return workspace.view.reads_git and not os.path.isfile(workspace.path(name))


def _is_meant_for(workspace: Workspace, gate: Gate, name: str) -> bool:
    """Whether the gate gets a named file, when several gates run.

    A file in a known place goes to the gates of that place. For any other file, its own name decides.
    """
    if gate.reads is Reads.ANY_TEXT or is_in_place(workspace, gate, name):
        return True
    if gate.reads is not _kind_by_name(name):
        return False
    is_in_a_known_place = any(is_in_place(workspace, other, name) for other in (STRUCTURE, SIDECAR, SAFETY))
    return not is_in_a_known_place


def _kind_by_name(name: str) -> Reads:
    """Return what the file seems to be: one of the Shield planning tool's documents, a plan, or other text."""
    file_name = name.rpartition("/")[2].lower()
    if file_name in ("plan.json", "trd.md", "prd.md") or file_name.startswith("lld-"):
        return Reads.SHIELD
    if is_markdown(file_name):
        return Reads.PLANS
    return Reads.ANY_TEXT
