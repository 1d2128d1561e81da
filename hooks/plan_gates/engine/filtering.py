"""Applies the configured severities, the ignore comments and the baseline to what the gates find."""

from collections import Counter
from collections.abc import Mapping, Sequence

from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import UNREADABLE, Finding, Severity, fault_of
from plan_gates.engine.registry import Gate
from plan_gates.engine.silencing import Ignore, Silencer
from plan_gates.repo.workspace import Workspace


class Filter:
    def __init__(self, workspace: Workspace, use_baseline: bool) -> None:
        self.silenced = 0
        self.baselined = 0
        self.ignores: Counter[Ignore] = Counter()  # every comment of a checked file, and how many findings it silenced
        self._workspace = workspace
        self._unreadable: set[str] = set()
        self._accepted = None
        if use_baseline and workspace.exists(BASELINE_FILE):
            from plan_gates.engine.baseline import Accepted, parse_baseline

            self._accepted = Accepted(workspace, parse_baseline(workspace.read(BASELINE_FILE)))

    def apply(self, gate: Gate, findings: Sequence[Finding]) -> list[Finding]:
        """The findings that remain, each with its final severity."""
        if not findings:
            return []
        severities = {
            rule.kind: None for rule in gate.rules() if not rule.on_by_default
        } | self._workspace.config.severities
        return [kept for finding in sorted(findings) if (kept := self._kept(finding, severities))]

    def faulty_comments(self, file: str) -> list[Finding]:
        silencer = self._silencer(file)
        if silencer is None:
            return []
        self.ignores.update(dict.fromkeys(silencer.ignores, 0))
        return list(silencer.unknown_kinds())

    def is_forbidden(self, kind: str) -> bool:
        return fault_of(kind) in map(fault_of, self._workspace.config.never_ignored)

    def _kept(self, finding: Finding, severities: Mapping[str, Severity | None]) -> Finding | None:
        if finding.file in self._workspace.config.excluded_files:
            return None
        if finding.kind == UNREADABLE.kind:
            already_said = finding.file in self._unreadable
            self._unreadable.add(finding.file)
            return None if already_said else finding
        severity = severities.get(finding.kind, finding.severity)
        if severity is None:
            return None
        silencer = self._silencer(finding.file)
        ignore = silencer.covering(finding) if silencer else None
        if ignore and ignore.reason and not self.is_forbidden(finding.kind):
            self.silenced += 1
            self.ignores[ignore] += 1
            return None
        if self._accepted and self._accepted.take(finding):
            self.baselined += 1
            return None
        if ignore:
            why = "without a reason: add `-- why`"
            if self.is_forbidden(finding.kind):
                why = "here, since the settings list this kind under `ignores.forbid`"
            finding = finding._replace(
                message=f"{finding.message} The ignore comment on line {ignore.line} silences nothing {why}."
            )
        return finding._replace(severity=severity)

    def _silencer(self, file: str) -> Silencer | None:
        if self._workspace.link_text(file) is not None and not self._workspace.was_named(file):
            return None
        try:
            return self._workspace.read(file).parsed(Silencer)
        except Unreadable:
            return None
