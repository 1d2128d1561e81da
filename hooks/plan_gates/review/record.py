"""Reads and writes review.json, which says what file a run reviewed, and in what state."""

import hashlib
import json
import posixpath
from typing import Any, NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.core.source import Source
from plan_gates.repo.workspace import Workspace
from plan_gates.review.masking import Origins
from plan_gates.review.subject import Subject

RECORD = "review.json"
_VERSION = 2


class ReviewRecord(NamedTuple):
    plan: str | None  # from the root; None for a file outside the repository, whose path would leak
    sha256: str
    masks: Origins
    outside_id: str | None = None  # tells one file outside the repository from another

    @property
    def plan_id(self) -> str | None:
        return self.plan or self.outside_id

    def as_json(self) -> dict[str, Any]:
        return {"version": _VERSION, **self._asdict()}


def digest(source: Source) -> str:
    """Return the hash of the text. Line ends do not count, so that a review made on one system applies on another."""
    return hashlib.sha256(source.text.encode()).hexdigest()


def short_hash(name: str) -> str:
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:6]


def record_of(subject: Subject, masks: Origins) -> ReviewRecord:
    outside_id = None if subject.path else short_hash(subject.original.name)
    return ReviewRecord(subject.path, digest(subject.original), masks, outside_id)


def read_record(workspace: Workspace, folder: str) -> ReviewRecord:
    """Return a run's record. Shield writes none, so its runs are taken to be of the feature's plan.md."""
    name = f"{folder}/{RECORD}"
    if not workspace.exists(name):
        plan = posixpath.normpath(f"{folder}/../../../plan.md")
        return ReviewRecord(plan, digest(workspace.read_contained(f"{folder}/source-plan.md")), {})
    try:
        record = json.loads(workspace.read_contained(name).text)
        if record["version"] > _VERSION:
            raise UsageError(
                f"{name} has format version {record['version']}; this release reads up to {_VERSION}. Upgrade."
            )
        spans = record["masks"] if record["version"] > 1 else {}
        return ReviewRecord(
            posixpath.normpath(record["plan"]) if record["plan"] else None,
            record["sha256"],
            {mask: (int(start), int(end)) for mask, (start, end) in spans.items()},
            str(record.get("outside_id") or "") or None,
        )
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise UsageError(f"{name} is damaged. Restore it from git, or review the plan again.") from error
