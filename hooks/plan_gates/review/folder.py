"""The dated folders that hold reviews."""

import hashlib
import json
import os
import posixpath
import re
from typing import Any, NamedTuple

from plan_gates.core.atomic import current_bytes
from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.documents.source import Source
from plan_gates.documents.workspace import Workspace
from plan_gates.review.scoring import Score, score_of

RECORD = "review.json"
RECORD_VERSION = 1
_RUN = re.compile(r"(\d{4}-\d\d-\d\d)(?:_(\d{1,9}))?").fullmatch


def run_order(run: str) -> tuple[str, int]:
    """So that _2 comes before _10."""
    parts = _RUN(run)
    return (parts[1], int(parts[2] or 1)) if parts else (run, 0)


def subfolders(workspace: Workspace, folder: str) -> list[str]:
    path = workspace.path(folder)
    return sorted(entry.name for entry in os.scandir(path) if entry.is_dir()) if os.path.isdir(path) else []


def runs_of(workspace: Workspace, feature: str, kind: str = "plan") -> list[str]:
    """Oldest first."""
    return sorted(subfolders(workspace, f"{feature}/reviews/{kind}"), key=run_order)


def claim_run(workspace: Workspace, feature: str, date: str) -> str:
    """Making the folder is the claim, so two runs that start at once get different ones."""
    parent = f"{feature}/reviews/plan"
    _make_folders(workspace, parent)
    run = date
    while True:
        try:
            os.mkdir(workspace.path(f"{parent}/{run}"))
        except FileExistsError:
            taken = map(run_order, os.listdir(workspace.path(parent)))
            run = f"{date}_{max((number for day, number in taken if day == date), default=1) + 1}"
        else:
            return run


def _make_folders(workspace: Workspace, folder: str) -> None:
    if workspace.links_out(folder):
        raise UsageError(
            f"{workspace.shown(folder)} is behind a link that leaves the repository, so nothing was written."
        )
    os.makedirs(workspace.path(folder), exist_ok=True)


def write(workspace: Workspace, name: str, content: str | bytes) -> None:
    _make_folders(workspace, posixpath.dirname(name))
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    workspace.write(name, data, was=current_bytes(workspace.path(name)))


def write_json(workspace: Workspace, name: str, value: object) -> None:
    write(workspace, name, json.dumps(value, indent=2) + "\n")


def digest(source: Source) -> str:
    """Line ends do not count, so that a review made on one system applies on another."""
    return hashlib.sha256(source.text.encode()).hexdigest()


class Record(NamedTuple):
    """Which file was reviewed, and in what state."""

    plan: str | None  # from the root; None for a file outside the repository, whose path would leak
    sha256: str

    def as_json(self) -> dict[str, Any]:
        return {"version": RECORD_VERSION, **self._asdict()}


def read_record(workspace: Workspace, folder: str) -> Record:
    """Shield's own folders have no record: theirs is the feature's plan.md, as source-plan.md shows it."""
    name = f"{folder}/{RECORD}"
    if not workspace.exists(name):
        plan = posixpath.normpath(f"{folder}/../../../plan.md")
        return Record(plan, digest(workspace.read_committed(f"{folder}/source-plan.md")))
    try:
        record = json.loads(workspace.read_committed(name).text)
        if record["version"] > RECORD_VERSION:
            raise UsageError(
                f"{name} has format version {record['version']}; this release reads {RECORD_VERSION}. Upgrade."
            )
        return Record(record["plan"] and posixpath.normpath(record["plan"]), record["sha256"])
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise UsageError(f"{name} is damaged. Restore it from git, or review the plan again.") from error


def past_score(workspace: Workspace, folder: str) -> Score | None:
    """None for a run that nobody graded, or that is not finished."""
    try:
        return score_of(json.loads(workspace.read_committed(f"{folder}/grades.json").text))
    except (Unreadable, UsageError, ValueError, RecursionError):
        return None
