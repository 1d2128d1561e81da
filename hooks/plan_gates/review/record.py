"""review.json: which file a run reviewed, and in what state."""

import hashlib
import json
import posixpath
from typing import Any, NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.documents.source import Source
from plan_gates.documents.workspace import Workspace
from plan_gates.review.masking import Origins
from plan_gates.review.subject import Subject

RECORD = "review.json"
_NEWEST_VERSION = 2


class Record(NamedTuple):
    plan: str | None  # from the root; None for a file outside the repository, whose path would leak
    sha256: str
    masks: Origins
    outside_id: str | None = None  # tells one file outside the repository from another

    @property
    def plan_id(self) -> str | None:
        return self.plan or self.outside_id

    def as_json(self) -> dict[str, Any]:
        # A release that reads only version 1 would write the masks into the plan. Any other run, it can still apply.
        record = {"version": 2 if self.masks else 1, "plan": self.plan, "sha256": self.sha256}
        return record | {key: value for key in ("masks", "outside_id") if (value := getattr(self, key))}


def digest(source: Source) -> str:
    """Line ends do not count, so that a review made on one system applies on another."""
    return hashlib.sha256(source.text.encode()).hexdigest()


def short_hash(name: str) -> str:
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:6]


def record_of(subject: Subject, masks: Origins) -> Record:
    outside_id = None if subject.path else short_hash(subject.original.name)
    return Record(subject.path, digest(subject.original), masks, outside_id)


def read_record(workspace: Workspace, folder: str) -> Record:
    """Shield's own folders have no record: theirs is the feature's plan.md, as source-plan.md shows it."""
    name = f"{folder}/{RECORD}"
    if not workspace.exists(name):
        plan = posixpath.normpath(f"{folder}/../../../plan.md")
        return Record(plan, digest(workspace.read_committed(f"{folder}/source-plan.md")), {})
    try:
        record = json.loads(workspace.read_committed(name).text)
        if record["version"] > _NEWEST_VERSION:
            raise UsageError(
                f"{name} has format version {record['version']}; this release reads up to {_NEWEST_VERSION}. Upgrade."
            )
        spans = record["masks"] if record["version"] > 1 else {}
        return Record(
            posixpath.normpath(record["plan"]) if record["plan"] else None,
            record["sha256"],
            {mask: (int(start), int(end)) for mask, (start, end) in spans.items()},
            str(record.get("outside_id") or "") or None,
        )
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise UsageError(f"{name} is damaged. Restore it from git, or review the plan again.") from error
