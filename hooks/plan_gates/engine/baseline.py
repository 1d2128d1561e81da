"""The findings that a project has accepted for now."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Finding, fault_of
from plan_gates.core.invocation import command
from plan_gates.core.schema import schema_errors
from plan_gates.core.source import Source
from plan_gates.documents.json_document import settings_in
from plan_gates.engine.rules import UNREADABLE
from plan_gates.gates.leaks.scan import without_accounts
from plan_gates.plan.conventions.names import unarchived
from plan_gates.repo.workspace import Workspace

VERSION = 1
Key = tuple[str, str, str]  # file, kind, fingerprint
Baseline = Counter[Key]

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
    },
}


def key_of(finding: Finding) -> Key:
    """No line number, so that lines may shift; only a hash, so that a leaked name is not stored."""
    kind = fault_of(finding.kind)
    text = json.dumps([finding.file, kind, finding.token, finding.identity])
    return without_accounts(finding.file), kind, hashlib.sha256(text.encode()).hexdigest()[:16]


def baseline_of(findings: Iterable[Finding]) -> Baseline:
    return Counter(key_of(finding) for finding in findings if finding.kind != UNREADABLE.kind)


class Accepted:
    """Hands out a baseline's entries. Each covers one finding, so a second copy of an old fault is new."""

    def __init__(self, workspace: Workspace, baseline: Baseline, follows_history: bool = False) -> None:
        self._workspace = workspace
        self._left = baseline.copy()
        self._files = {file for file, _, _ in baseline}
        self._follows_history = follows_history

    def take(self, finding: Finding) -> bool:
        for name in self._names_of(finding.file):
            for spelling in finding.spellings() if without_accounts(name) in self._files else ():
                if self._left[key := key_of(spelling._replace(file=name))] > 0:
                    self._left[key] -= 1
                    return True
        return False

    def _names_of(self, file: str) -> Iterator[str]:
        yield file
        if former := unarchived(file):
            yield former
        if file not in self._files:
            yield from self._former_names.get(file, ())

    @cached_property
    def _former_names(self) -> dict[str, list[str]]:
        workspace = self._workspace
        gone = [file for file in self._files if not workspace.exists(file)]
        if not gone or workspace.repository is None:
            return {}
        from plan_gates.repo.history import RecentMoves

        earlier = RecentMoves(workspace.repository.git).of_files if self._follows_history else {}
        moves = earlier | workspace.change.moves
        former: dict[str, list[str]] = {}
        for old in gone:
            name, seen = old, set()
            while name not in seen and (new := moves.get(name)):
                seen.add(name)
                former.setdefault(name := new, []).append(old)
        return former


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
    return Counter(
        (without_accounts(file), kind, fingerprint)
        for file, kinds in document["files"].items()
        for kind, fingerprints in kinds.items()
        for fingerprint in fingerprints
    )


def _start_again() -> str:
    return f"Restore it from git, or write it again with `{command('baseline')}`."


def render_baseline(baseline: Baseline) -> bytes:
    files: dict[str, dict[str, list[str]]] = {}
    for file, kind, fingerprint in sorted(baseline.elements()):
        files.setdefault(file, {}).setdefault(kind, []).append(fingerprint)
    return (json.dumps({"version": VERSION, "files": files}, indent=2) + "\n").encode()
