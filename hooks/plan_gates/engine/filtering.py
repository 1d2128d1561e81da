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
    """Turns the problems of one run into findings, and counts those that it drops."""

    def __init__(self, workspace: Workspace, use_baseline: bool) -> None:
        self.silenced = 0
        self.baselined = 0
        self.baseline_is_ignored = False  # set if the baseline covers a finding, but git ignores the baseline's file
        self._is_baseline_shared = False  # set once git has said that it does not ignore that file
        self.ignores: Counter[Ignore] = Counter()  # every comment of a checked file, and how many findings it silenced
        self._workspace = workspace
        self._accepted = None
        if use_baseline and workspace.exists(BASELINE_FILE):
            from plan_gates.engine.baseline import Accepted, parse_baseline

            self._accepted = Accepted(workspace, workspace.read(BASELINE_FILE).parsed(parse_baseline))

    def apply(self, problems: Sequence[Problem]) -> list[tuple[Finding, Source]]:
        """Return the findings that remain, in order, each with the text that it is about."""
        found = []
        for problem in problems:
            if finding := self._finding(problem):
                found.append((finding, problem.source))
        remaining = []
        for finding, source in sorted(found, key=lambda pair: pair[0]):
            if kept := self._unless_accepted(finding, source):
                remaining.append((kept, source))
        return remaining

    def faulty_comments(self, file: str) -> list[Problem]:
        """Return a problem for each ignore comment of the file that names an unknown kind.

        Every comment of the file is also entered in `ignores`, so that one which silences nothing can be listed.
        """
        # A link is followed only if the user named it. Otherwise its text is a path, which has no comments.
        if not self._workspace.was_named(file) and self._workspace.link_text(file) is not None:
            return []
        try:
            silencer = self._workspace.read(file).parsed(Silencer)
        except Unreadable:
            return []
        for ignore in silencer.ignores:
            self.ignores.setdefault(ignore, 0)
        return list(silencer.unknown_kinds())

    def is_forbidden(self, kind: str) -> bool:
        """Whether the settings forbid ignore comments for this kind of finding."""
        return fault_of(kind) in map(fault_of, self._workspace.config.never_ignored)

    def _severity(self, problem: Problem) -> Severity | None:
        """Return the severity that the settings and the rule give the problem, or None if the rule is off."""
        rule = problem.rule
        default = rule.severity if rule.on_by_default else None
        severity = self._workspace.config.severities.get(rule.kind, default)
        if severity is None:
            return None
        if not (rule.escalation and problem.is_escalated):
            return severity
        # An escalation only ever raises the severity, and not for a rule that the settings have lowered.
        is_lowered_by_settings = not severity.reaches(rule.severity)
        if is_lowered_by_settings or severity.reaches(rule.escalation.severity):
            return severity
        return rule.escalation.severity

    def _finding(self, problem: Problem) -> Finding | None:
        """Return the problem as a finding, or None if the settings turn its rule off or exclude its file."""
        source = problem.source
        severity = self._severity(problem)
        if severity is None or source.name in self._workspace.config.excluded_files:
            return None
        line, column = source.position(problem.offset)
        return Finding(
            file=source.name,
            line=line,
            column=column,
            kind=problem.rule.kind,
            token=problem.token,
            severity=severity,
            message=problem.message,
            fix=problem.fix,
            width=_marked_width(problem, line),
            edits=tuple(problem.edits),
            suggestion=tuple(problem.suggestion),
            identity=problem.identity,
            aliases=tuple(problem.aliases),
            other_suggestion=tuple(problem.other_suggestion),
        )

    def _unless_accepted(self, finding: Finding, source: Source) -> Finding | None:
        """Return the finding, or None if an ignore comment or the baseline accepts it."""
        ignore = source.parsed(Silencer).covering(finding)
        if ignore and ignore.reason and not self.is_forbidden(finding.kind):
            self.silenced += 1
            self.ignores[ignore] += 1
            return None
        if self._take_from_baseline(finding):
            self.baselined += 1
            return None
        if ignore:
            return self._with_note_on(ignore, finding)
        return finding

    def _take_from_baseline(self, finding: Finding) -> bool:
        """Use up the baseline's entry for the finding, and return whether there was one.

        A baseline that git ignores accepts nothing, since other clones lack it. git is asked at the first match.
        """
        if self._accepted is None or not self._accepted.take(finding):
            return False
        if not self._is_baseline_shared and self._workspace.is_ignored(BASELINE_FILE):
            self.baseline_is_ignored = True
            self._accepted = None
            return False
        self._is_baseline_shared = True
        return True

    def _with_note_on(self, ignore: Ignore, finding: Finding) -> Finding:
        """Return the finding with a note on why the comment that was meant for it has no effect."""
        if self.is_forbidden(finding.kind):
            why = "here, since the settings list this kind under `ignores.forbid`"
        else:
            why = "without a reason: add `-- why`"
        note = f"The ignore comment on line {ignore.line} silences nothing {why}."
        return finding._replace(message=f"{finding.message} {note}")


def _marked_width(problem: Problem, line: int) -> int:
    """Return how many characters to mark: the token if it stands at the problem's place, or the rest of the line."""
    if problem.token and problem.source.text.startswith(problem.token, problem.offset):
        return len(problem.token)
    _, line_end = problem.source.line_span(line)
    return max(line_end - problem.offset, 1)
