"""Reads, writes and applies the baseline: the findings that a project has accepted for now.

The baseline has an entry for each accepted finding. It also has a sketch of each file: a few hashes of the file's
lines, by which `moved_plans.py` knows the plan again under another name.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Finding, fault_of
from plan_gates.core.invocation import command
from plan_gates.core.schema import schema_errors
from plan_gates.core.source import Source
from plan_gates.documents.json_document import settings_in
from plan_gates.engine.moved_plans import MovedPlans
from plan_gates.engine.rules import UNREADABLE
from plan_gates.gates.leaks.scan import without_accounts
from plan_gates.repo.workspace import Workspace

VERSION = 1
_FINGERPRINT_DIGITS = 16  # Stored baselines depend on this length.


class Key(NamedTuple):
    """One entry of the baseline."""

    file: str
    kind: str
    fingerprint: str


Entries = Counter[Key]

SCHEMA = {
    "type": "object",
    "required": ["version", "files"],
    "properties": {
        "version": {"type": "integer"},
        "files": {
            "type": "object",
            "additionalProperties": {
                "type": "object",
                "additionalProperties": {"type": "array", "items": {"type": "string"}},
            },
        },
        "sketches": {"type": "object", "additionalProperties": {"type": "string"}},
    },
}


class Baseline(NamedTuple):
    entries: Entries
    sketches: Mapping[str, str] = {}  # by file; a baseline from an earlier release has none

    @property
    def files(self) -> set[str]:
        return {key.file for key in self.entries}


def key_of(finding: Finding) -> Key:
    """Return the entry that would accept the finding.

    The entry has no line number, so that lines may shift. The token is hashed, so that a leaked name is not stored.
    """
    kind = fault_of(finding.kind)
    text = json.dumps([finding.file, kind, finding.token, finding.identity])
    fingerprint = hashlib.sha256(text.encode()).hexdigest()[:_FINGERPRINT_DIGITS]
    return Key(without_accounts(finding.file), kind, fingerprint)


def entries_of(findings: Iterable[Finding]) -> Entries:
    """Count the findings to accept. An unreadable file is never accepted, since it would then pass unchecked."""
    return Counter(key_of(finding) for finding in findings if finding.kind != UNREADABLE.kind)


class Accepted:
    """Hands out a baseline's entries. Each covers one finding, so a second copy of an old fault is new."""

    def __init__(self, workspace: Workspace, baseline: Baseline) -> None:
        self.left = baseline.entries.copy()
        self._files_and_kinds = {(key.file, key.kind) for key in baseline.entries}
        self._files = baseline.files
        self._plans = MovedPlans(workspace, self._files, baseline.sketches)

    def take(self, finding: Finding) -> bool:
        """Use up an entry that covers the finding, and return whether there was one.

        The entry may be under a name that the plan had before it was moved.
        It may also be for one of the finding's aliases, which `spellings` lists after the finding itself.
        """
        spellings = finding.spellings()
        kinds = {fault_of(spelling.kind) for spelling in spellings}
        for old_name in self._plans.candidates(finding.file):
            if not self._has_entries(old_name, kinds):
                continue
            for spelling in spellings:
                key = key_of(spelling._replace(file=old_name))
                if self.left[key] > 0 and self._plans.is_same(old_name, finding.file):
                    self.left[key] -= 1
                    return True
        return False

    def _has_entries(self, file: str, kinds: set[str]) -> bool:
        """Whether the baseline has any entry of these kinds for the file. This is quicker than a fingerprint."""
        if file not in self._files:
            file = without_accounts(file)  # An account's name in a file's name is masked in the baseline.
        return any((file, kind) in self._files_and_kinds for kind in kinds)


def parse_baseline(source: Source) -> Baseline:
    try:
        document = settings_in(source)
    except UsageError as error:
        raise UsageError(f"{error} {_start_again()}") from error
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise UsageError(f"{source.name} has format version {version}, and this release reads {VERSION}. Upgrade.")
    if schema_errors(document, SCHEMA):
        raise UsageError(f"{source.name} is not a baseline. {_start_again()}")
    entries = Counter(
        Key(without_accounts(file), kind, fingerprint)
        for file, kinds in document["files"].items()
        for kind, fingerprints in kinds.items()
        for fingerprint in fingerprints
    )
    return Baseline(entries, document.get("sketches", {}))


def _start_again() -> str:
    return f"Restore it from git, or write it again with `{command('baseline')}`."


def render_baseline(baseline: Baseline) -> bytes:
    files: dict[str, dict[str, list[str]]] = {}
    for file, kind, fingerprint in sorted(baseline.entries.elements()):
        files.setdefault(file, {}).setdefault(kind, []).append(fingerprint)
    sketches = {file: baseline.sketches[file] for file in files if baseline.sketches.get(file)}
    return (json.dumps({"version": VERSION, "files": files, "sketches": sketches}, indent=2) + "\n").encode()
