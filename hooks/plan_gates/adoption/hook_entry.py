"""Describes the hook as pre-commit and prek want it in their configuration."""

import json
import posixpath
import re
from collections.abc import Sequence
from importlib import metadata
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from plan_gates.core.locations import SHIELD_FOLDER
from plan_gates.engine.registry import FILE_GATES, GATES, Gate
from plan_gates.plan.conventions.names import EVERY_PATTERN, SHIELD_FILES
from plan_gates.project.shield_settings import SHIELD_FILE, shield_project
from plan_gates.repo.workspace import Workspace

HOOK = "plan-gates"
_FROM_RUNNER = "--from-runner"
# A runner passes no file of a branch that is not checked out, so the hook must run without any.
_AT_A_PUSH = {"always_run": True, "stages": ["pre-commit", "pre-merge-commit", "pre-push", "manual"]}


class HookRepository(NamedTuple):
    repo: str
    rev: str


def installed_from() -> HookRepository | None:
    """Return what pip recorded (PEP 610), if the package came from a git URL."""
    try:
        record = json.loads(metadata.distribution("plan-gates").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    if record.get("vcs_info", {}).get("vcs") != "git":
        return None
    url = urlsplit(record["url"])
    if url.scheme.startswith("http"):  # A token must not end up in a committed file.
        url = url._replace(netloc=url.netloc.rpartition("@")[2])
    return HookRepository(url.geturl(), record["vcs_info"]["commit_id"])


def files_pattern(workspace: Workspace, names: Sequence[str]) -> str:
    """Return a pattern for the usual places of plans, and those that the project's settings add."""
    homes = (posixpath.dirname(name) for name in names if posixpath.basename(name) == SHIELD_FILE)
    folders = [project.output_dir for home in homes if (project := shield_project(workspace, home))]
    moved = (posixpath.join(folder, "") for folder in folders if not f"/{folder}".endswith(f"/{SHIELD_FOLDER}"))
    features = (rf"^{re.escape(folder)}[^/]+/(plan\.md|{SHIELD_FILES})$" for folder in moved)
    return "|".join([EVERY_PATTERN, *features, *workspace.config.included_plans.patterns])


def entry_for(origin: HookRepository | None, files: str) -> dict[str, Any]:
    """Return the item of `repos`. Without a repository, it is a local hook that does what the manifest's does."""
    fixes = {"args": ["--fix"]}
    if origin is not None:
        return {
            **origin._asdict(),
            "hooks": [{"id": HOOK, **fixes} | ({} if files == EVERY_PATTERN else {"files": files})],
        }
    hook = {"id": HOOK, "name": HOOK, "entry": f"{HOOK} check {_FROM_RUNNER}", "language": "system", "files": files}
    flags = {"types": ["text"], "require_serial": True, "verbose": True, **_AT_A_PUSH}
    return {"repo": "local", "hooks": [hook | fixes | flags]}


def gates_of(hook: dict[str, Any]) -> tuple[Gate, ...]:
    """Return the gates that a hook runs. A local hook may have any id, so there it is the command that tells."""
    words = [posixpath.basename(word) for word in str(hook.get("entry", f"{hook['id']} check")).split()]
    if HOOK in words and "check" in (*words, *(hook.get("args") or ())):
        return FILE_GATES
    return tuple(gate for gate in GATES if gate.name in words)


def missing_settings(hook: dict[str, Any], files: str) -> dict[str, Any]:
    """Return what a `plan-gates` hook lacks, if it is to see every plan of the project."""
    command = str(hook.get("entry", ""))
    is_stale = hook.get("files") != files and (files != EVERY_PATTERN or bool(command))
    missing: dict[str, Any] = {"files": files} if is_stale else {}
    if command and _FROM_RUNNER not in command:
        missing |= {"entry": f"{command} {_FROM_RUNNER}", **_AT_A_PUSH}
    return missing
