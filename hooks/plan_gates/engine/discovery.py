"""Finds a project's plans, and tells which gates a file is for."""

import os
import posixpath
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress

from plan_gates.core.errors import UsageError
from plan_gates.core.locations import SHIELD_FOLDER, is_markdown, is_outside, nfc
from plan_gates.engine.registry import SAFETY, Gate, Reads
from plan_gates.project.shield_settings import SHIELD_FILE, shield_project
from plan_gates.repo.workspace import Workspace

_TEXT_EXTENSIONS = (".md", ".json", ".txt", ".log", ".yaml", ".yml", ".mdx", ".markdown")
_SNIFFED_BYTES = 8000
_PLAN_FOLDERS = ("plan", "plans", ".planning", ".gsd")


def is_in_place(workspace: Workspace, gate: Gate, name: str) -> bool:
    """Whether a file lies where the gate looks, once the project's settings are applied."""
    if gate.reads is not Reads.SHIELD and name in workspace.config.included_plans:
        return gate.reads is Reads.ANY_TEXT or is_markdown(name)
    if gate.looks_at(name):
        return True
    project = shield_project(workspace, posixpath.dirname(name))
    if project is None or not name.startswith(posixpath.join(project.output_dir, "")):
        return False
    feature, _, rest = name.removeprefix(project.output_dir).lstrip("/").partition("/")
    # `output_dir` may be a folder such as docs/, where not every subfolder is a feature.
    marks = (posixpath.join(project.output_dir, feature, mark) for mark in ("plan.json", "plan.md", "trd.md", "prd.md"))
    return gate.looks_at(f"{SHIELD_FOLDER}/{feature}/{rest}") and any(map(workspace.exists, marks))


def files_below(workspace: Workspace, folder: str) -> list[str]:
    """The folder's files, less those that git ignores, unless it ignores them all."""
    prefix = posixpath.join(folder, "")
    if workspace.view.reads_git and not is_outside(folder):
        return [name for name in workspace.snapshot.files if name.startswith(prefix)]
    names: list[str] = []
    if workspace.repository and not is_outside(folder):
        with suppress(UsageError):  # the disk holds every plan that git would have listed
            scope = f":(literal){folder or '.'}"
            names = workspace.repository.git.fields("ls-files", "-z", "-c", "-o", "--exclude-standard", "--", scope)
    unsaved = (name for name in workspace.texts if name.startswith(prefix) and not is_outside(name))
    return sorted({*(names or workspace.disk.walk(folder)), *unsaved})


def matching(workspace: Workspace, gate: Gate, names: Iterable[str]) -> Iterator[str]:
    """The text files among the names that lie where the gate looks."""
    if not (names := list(names)):
        return
    configured = workspace.config.included_plans.patterns or any(name.endswith(SHIELD_FILE) for name in names)
    if configured or shield_project(workspace, posixpath.dirname(names[0])):
        placed: Iterable[str] = (name for name in names if is_in_place(workspace, gate, name))
    else:
        placed = filter(re.compile(gate.pattern).search, names)
    yield from (name for name in placed if _is_text_file(workspace, gate, name))
    if gate is SAFETY:  # a link that stands for a whole folder of plans publishes its target too
        yield from (name for name in filter(is_plan_folder, names) if workspace.link_text(name) is not None)


def is_plan_folder(name: str) -> bool:
    return name.endswith(_PLAN_FOLDERS) and SAFETY.looks_at(f"{name}/plan.md")


def is_text(name: str, data: bytes) -> bool:
    start = data[:_SNIFFED_BYTES]
    return name.lower().endswith(_TEXT_EXTENSIONS) or (b"\0" not in start and not start.startswith(b"%PDF"))


def _is_text_file(workspace: Workspace, gate: Gate, name: str) -> bool:
    is_text_by_name = name.lower().endswith(_TEXT_EXTENSIONS)
    try:
        if name in workspace.texts:
            return True
        if workspace.link_text(name) is not None:  # only its target is committed, and only that can leak
            return gate is SAFETY
        if workspace.view.reads_git and (entry := workspace.snapshot.entry(nfc(name))):
            if entry.is_submodule:
                return False
            return is_text_by_name or is_text(name, workspace.snapshot.read(nfc(name), _SNIFFED_BYTES) or b"")
        if not stat.S_ISREG(os.lstat(workspace.path(name)).st_mode):
            return False
        if is_text_by_name:
            return True
        with open(workspace.path(name), "rb") as file:
            return is_text(name, file.read(_SNIFFED_BYTES))
    except (FileNotFoundError, NotADirectoryError):
        # What a sparse checkout leaves out is not being worked on, but a commit can still break it.
        return is_text_by_name and gate.judges_deletions and workspace.is_off_disk(name)
    except OSError:
        return True  # so that the gate reports it
