"""Applies the configured severities, the ignore comments and the baseline to what the gates find."""

from collections import Counter
from collections.abc import Sequence

from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Finding, Severity, fault_of
from plan_gates.core.source import Source
from plan_gates.engine.silencing import Ignore, Silencer
from plan_gates.gates.contract import Problem
from plan_gates.repo.workspace import Workspace


class Filter:
    def __init__(self, workspace: Workspace, use_baseline: bool) -> None:
        self.silenced = 0
        self.baselined = 0
        self.baseline_is_ignored = False  # by git, and it would have accepted a finding
        self.ignores: Counter[Ignore] = Counter()  # every comment of a checked file, and how many findings it silenced
        self._workspace = workspace
        self._accepted = None
        if use_baseline and workspace.exists(BASELINE_FILE):
            from plan_gates.engine.baseline import Accepted, parse_baseline

            self._accepted = Accepted(workspace, workspace.read(BASELINE_FILE).parsed(parse_baseline))

    def apply(self, problems: Sequence[Problem]) -> list[tuple[Finding, Source]]:
        """The findings that remain, each with the text that it is about."""
        found = ((self._finding(problem), problem.source) for problem in problems)
        in_order = sorted(((finding, source) for finding, source in found if finding), key=lambda each: each[0])
        return [(kept, source) for finding, source in in_order if (kept := self._unless_accepted(finding, source))]

    def faulty_comments(self, file: str) -> list[Problem]:
        """Also notes each comment of the file, so that one which silences nothing can be listed."""
        if not self._workspace.was_named(file) and self._workspace.link_text(file) is not None:
            return []
        try:
            silencer = self._workspace.read(file).parsed(Silencer)
        except Unreadable:
            return []
        self.ignores.update(dict.fromkeys(silencer.ignores, 0))
        return list(silencer.unknown_kinds())

    def is_forbidden(self, kind: str) -> bool:
        return fault_of(kind) in map(fault_of, self._workspace.config.never_ignored)

    def _severity(self, problem: Problem) -> Severity | None:
        """None if the rule is off. A rule that the settings put below its default is never escalated."""
        rule = problem.rule
        severity = self._workspace.config.severities.get(rule.kind, rule.severity if rule.on_by_default else None)
        if severity and rule.escalation and problem.is_escalated and severity.reaches(rule.severity):
            return severity if severity.reaches(rule.escalation.severity) else rule.escalation.severity
        return severity

    def _finding(self, problem: Problem) -> Finding | None:
        source, offset, token, severity = problem.source, problem.offset, problem.token, self._severity(problem)
        if severity is None or source.name in self._workspace.config.excluded_files:
            return None
        line, column = source.position(offset)
        width = len(token) if token and source.text.startswith(token, offset) else source.line_span(line)[1] - offset
        shown = (source.name, line, column, problem.rule.kind, token, severity, problem.message, problem.fix)
        edits, suggestion, other = map(tuple, (problem.edits, problem.suggestion, problem.other_suggestion))
        return Finding(*shown, max(width, 1), edits, suggestion, problem.identity, tuple(problem.aliases), other)

    def _unless_accepted(self, finding: Finding, source: Source) -> Finding | None:
        ignore = source.parsed(Silencer).covering(finding)
        if ignore and ignore.reason and not self.is_forbidden(finding.kind):
            self.silenced += 1
            self.ignores[ignore] += 1
            return None
        if self._accepted and self._accepted.take(finding):
            # No clone has a baseline that git ignores. git is asked only once it matters.
            if self.baselined or not self._workspace.is_ignored(BASELINE_FILE):
                self.baselined += 1
                return None
            self._accepted, self.baseline_is_ignored = None, True
        if ignore:
            why = "without a reason: add `-- why`"
            if self.is_forbidden(finding.kind):
                why = "here, since the settings list this kind under `ignores.forbid`"
            finding = finding._replace(
                message=f"{finding.message} The ignore comment on line {ignore.line} silences nothing {why}."
            )
        return finding
