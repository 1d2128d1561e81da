"""Finds a project's plans, and tells which gates a file is for.

A gate is one group of checks. It looks in conventional places, such as `docs/plans/a.md`, and at the files that the
settings include. SAFETY is the gate for leaks. It alone is given links too, since the path in a link can leak.
"""

import os
import posixpath
import re
import stat
from collections.abc import Iterable, Iterator

from plan_gates.core.errors import UsageError
from plan_gates.core.locations import is_outside, nfc
from plan_gates.engine.registry import SAFETY, Gate, Reads
from plan_gates.project.shield_settings import SHIELD_FILE, shield_project
from plan_gates.project.whereabouts import is_in_a_conventional_place, is_plan
from plan_gates.repo.workspace import Workspace

_TEXT_EXTENSIONS = (".md", ".json", ".txt", ".log", ".yaml", ".yml", ".mdx", ".markdown")
_SNIFFED_BYTES = 8000  # git reads as many to tell whether a file is binary
_PLAN_FOLDERS = ("plan", "plans", ".planning", ".gsd")


def is_in_place(workspace: Workspace, gate: Gate, name: str) -> bool:
    """Whether a file lies where the gate looks, once the project's settings are applied."""
    if gate.reads is Reads.ANY_TEXT and name in workspace.config.included_plans:
        return True  # This gate takes every included file, even a log.
    if gate.reads is Reads.PLANS and name in workspace.config.included_plans:
        return is_plan(workspace, name)  # This gate takes only the included files that are plans.
    return is_in_a_conventional_place(workspace, name, gate.looks_at)


def files_below(workspace: Workspace, folder: str) -> list[str]:
    """Return the folder's files that git does not ignore. If git ignores them all, return them all."""
    prefix = posixpath.join(folder, "")
    if workspace.view.reads_git and not is_outside(folder):
        return [name for name in workspace.snapshot.files if name.startswith(prefix)]
    saved: Iterable[str] = _listed_by_git(workspace, folder)
    if not saved:
        saved = workspace.disk.walk(folder)
    unsaved = (name for name in workspace.texts if name.startswith(prefix) and not is_outside(name))
    return sorted({*saved, *unsaved})


def _listed_by_git(workspace: Workspace, folder: str) -> list[str]:
    """Return the folder's tracked files, and the new ones that are not ignored. Return none if git cannot tell."""
    if not workspace.repository or is_outside(folder):
        return []
    scope = f":(literal){folder or '.'}"
    try:
        return workspace.repository.git.fields("ls-files", "-z", "-c", "-o", "--exclude-standard", "--", scope)
    except UsageError:
        return []


def matching(workspace: Workspace, gate: Gate, names: Iterable[str]) -> Iterator[str]:
    """Yield the text files among the names that lie where the gate looks."""
    names = list(names)
    if not names:
        return
    if _may_have_own_places(workspace, names):
        placed: Iterable[str] = (name for name in names if is_in_place(workspace, gate, name))
    else:  # This is a shortcut: without settings, the gate's pattern alone gives the same answer.
        placed = filter(re.compile(gate.pattern).search, names)
    for name in placed:
        if _is_readable_by(workspace, gate, name):
            yield name
    if gate is SAFETY:  # A link that stands for a whole folder of plans publishes its target too.
        for name in filter(is_plan_folder, names):
            if workspace.link_text(name) is not None:
                yield name


def _may_have_own_places(workspace: Workspace, names: list[str]) -> bool:
    """Whether settings may put plans in places that the gates' patterns do not know.

    Shield's settings are looked for among the names, and in the folders above the first name.
    """
    if workspace.config.included_plans.patterns:
        return True
    if any(name.endswith(SHIELD_FILE) for name in names):
        return True
    return bool(shield_project(workspace, posixpath.dirname(names[0])))


def is_plan_folder(name: str) -> bool:
    """Whether the name is that of a folder where plans are kept, such as `docs/plans`."""
    return name.endswith(_PLAN_FOLDERS) and SAFETY.looks_at(f"{name}/plan.md")


def is_text(name: str, data: bytes) -> bool:
    """Whether a file is text, by its extension or else by the start of its content."""
    if _has_text_extension(name):
        return True
    start = data[:_SNIFFED_BYTES]
    return b"\0" not in start and not start.startswith(b"%PDF")


def _has_text_extension(name: str) -> bool:
    return name.lower().endswith(_TEXT_EXTENSIONS)


def _is_readable_by(workspace: Workspace, gate: Gate, name: str) -> bool:
    """Whether the gate should be given the file. Every gate takes text; links and absent files depend on the gate."""
    if name in workspace.texts:
        return True
    try:
        if workspace.link_text(name) is not None:  # A commit holds only the path that a link leads to, which can leak.
            return gate is SAFETY
        return _is_text_file(workspace, name)
    except (FileNotFoundError, NotADirectoryError):
        # A sparse checkout leaves plans off the disk. Nobody is editing those, but a deletion can still break them.
        return _has_text_extension(name) and gate.judges_deletions and workspace.is_off_disk(name)
    except OSError:
        return True  # The gate will report the file as unreadable.


def _is_text_file(workspace: Workspace, name: str) -> bool:
    """Whether the name is a regular file of text, in git if git's version is being judged, or else on the disk."""
    if workspace.view.reads_git and (entry := workspace.snapshot.entry(nfc(name))):
        if entry.is_submodule:
            return False
        if _has_text_extension(name):
            return True
        return is_text(name, workspace.snapshot.read(nfc(name), _SNIFFED_BYTES) or b"")
    if not stat.S_ISREG(os.lstat(workspace.path(name)).st_mode):
        return False
    if _has_text_extension(name):
        return True
    with open(workspace.path(name), "rb") as file:
        return is_text(name, file.read(_SNIFFED_BYTES))
