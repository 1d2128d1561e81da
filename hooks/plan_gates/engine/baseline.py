"""The findings that a project has accepted for now."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import UNREADABLE, Finding, fault_of
from plan_gates.core.schema import schema_errors
from plan_gates.documents.json_document import settings_in
from plan_gates.documents.source import Source

VERSION = 1
Key = tuple[str, str, str]  # file, kind, fingerprint
Baseline = Counter[Key]

_SCHEMA = {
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
_START_AGAIN = "Restore it from git, or write it again with `plan-gates baseline`."


def key_of(finding: Finding) -> Key:
    """No line number, so that lines may shift; only a hash, so that a leaked name is not stored."""
    kind = fault_of(finding.kind)
    text = json.dumps([finding.file, kind, finding.token, finding.identity])
    return finding.file, kind, hashlib.sha256(text.encode()).hexdigest()[:16]


def baseline_of(findings: Iterable[Finding]) -> Baseline:
    return Counter(key_of(finding) for finding in findings if finding.kind != UNREADABLE.kind)


def parse_baseline(source: Source) -> Baseline:
    try:
        document = settings_in(source)
    except UsageError as error:
        raise UsageError(f"{error} {_START_AGAIN}") from error
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise UsageError(f"{source.name} has format version {version}, and this release reads {VERSION}. Upgrade.")
    if schema_errors(document, _SCHEMA):
        raise UsageError(f"{source.name} is not a baseline. {_START_AGAIN}")
    return Counter(
        (file, kind, fingerprint)
        for file, kinds in document["files"].items()
        for kind, fingerprints in kinds.items()
        for fingerprint in fingerprints
    )


def render_baseline(baseline: Baseline) -> bytes:
    files: dict[str, dict[str, list[str]]] = {}
    for file, kind, fingerprint in sorted(baseline.elements()):
        files.setdefault(file, {}).setdefault(kind, []).append(fingerprint)
    return (json.dumps({"version": VERSION, "files": files}, indent=2) + "\n").encode()
