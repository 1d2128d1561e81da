"""Runs gates, and settles which of their findings stand."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import UNREADABLE, Finding, Severity
from plan_gates.documents.workspace import Workspace
from plan_gates.engine.registry import Gate
from plan_gates.engine.silencing import Silencer
from plan_gates.gates.contract import Options

BASELINE_FILE = ".plan-gates-baseline.json"


class Run:
    """The result of running gates once."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.findings: list[Finding] = []  # sorted by file and position
        self.summaries: dict[str, list[str]] = {}
        self.checked: set[str] = set()
        self.skipped: dict[str, list[str]] = {}  # files, by the reason
        self.silenced = 0
        self.baselined = 0

    def blocking(self, fail_on: Severity = Severity.MEDIUM) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity >= fail_on]

    def skip(self, file: str, reason: str) -> None:
        self.skipped.setdefault(reason, []).append(file)


def run_gates(
    workspace: Workspace, files: Mapping[Gate, Sequence[str]], options: Options, use_baseline: bool = True
) -> Run:
    run = Run(workspace)
    sieve = _Sieve(run, use_baseline)
    excluded = {name for names in files.values() for name in names if name in workspace.config.excluded_files}
    for name in sorted(excluded):
        run.skip(name, "listed under `plans.exclude`")
    for gate, names in files.items():
        names = [name for name in names if name not in excluded]
        for outcome in gate.load()(workspace, names, options) if names else ():
            standing = sieve.standing(gate, outcome.findings)
            run.findings += standing
            if outcome.skipped:
                run.skip(outcome.file, outcome.skipped)
            elif all(finding.kind != UNREADABLE.kind or finding.file != outcome.file for finding in outcome.findings):
                if outcome.file not in run.checked:
                    run.findings += sieve.standing(gate, sieve.about_comments(outcome.file))
                run.checked.add(outcome.file)
            if outcome.summary and (standing or options.verbose):
                run.summaries.setdefault(outcome.file, []).extend(outcome.summary(standing))
    run.findings.sort()
    return run


class _Sieve:
    """Applies the configured severities, the ignore comments and the baseline."""

    def __init__(self, run: Run, use_baseline: bool) -> None:
        self._run = run
        self._workspace = run.workspace
        self._unreadable: set[str] = set()
        self._silencer = lru_cache(maxsize=8)(self._read_silencer)
        self._accepted = None
        if use_baseline and self._workspace.exists(BASELINE_FILE):
            from plan_gates.engine.baseline import parse_baseline

            self._accepted = parse_baseline(self._workspace.read(BASELINE_FILE))

    def standing(self, gate: Gate, findings: Sequence[Finding]) -> list[Finding]:
        if not findings:
            return []
        severities = {rule.kind: None for rule in gate.rules() if not rule.on_by_default}
        settled = (self._settle(each, severities | self._workspace.config.severities) for each in sorted(findings))
        return [finding for finding in settled if finding]

    def _settle(self, finding: Finding, severities: Mapping[str, Severity | None]) -> Finding | None:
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
        if ignore and ignore.reason:
            self._run.silenced += 1
            return None
        if self._is_accepted(finding):
            self._run.baselined += 1
            return None
        if ignore:
            why = f"The ignore comment on line {ignore.line} silences nothing without a reason: add `-- why`."
            finding = finding._replace(message=f"{finding.message} {why}")
        return finding._replace(severity=severity)

    def about_comments(self, file: str) -> list[Finding]:
        silencer = self._silencer(file)
        return list(silencer.unknown_kinds()) if silencer else []

    def _read_silencer(self, file: str) -> Silencer | None:
        try:
            return Silencer(self._workspace.read(file))
        except Unreadable:
            return None

    def _is_accepted(self, finding: Finding) -> bool:
        """Each entry covers one finding, so a second copy of an old fault is new."""
        if not self._accepted:
            return False
        from plan_gates.engine.baseline import key_of

        key = key_of(finding)
        self._accepted[key] -= 1
        return self._accepted[key] >= 0
