"""The findings that a walk has yet to show, and the files that it has changed."""

from collections import Counter
from collections.abc import Callable, Sequence

from plan_gates.api import Finding, Report
from plan_gates.core.atomic import current_bytes
from plan_gates.core.findings import SEVERITIES
from plan_gates.core.source import Source
from plan_gates.engine.fixing import Fixes, draft_fixes
from plan_gates.repo.workspace import Workspace

Check = Callable[..., Report]  # `api.check`, with its root and the user's flags filled in


class Worklist:
    """Findings name their files as the engine does."""

    def __init__(self, check: Check, names: Sequence[str] | None) -> None:
        self._check = check
        self._names = names
        self._skipped: Counter[tuple[str, str, str]] = Counter()  # with no line, since lines shift
        self._originals: dict[str, bytes | None] = {}
        self.report = check(names)

    @property
    def workspace(self) -> Workspace:
        return self.report.run.workspace

    def check_again(self) -> None:
        self.report = self._check(self._names)

    def findings_with(self, name: str, text: str) -> list[Finding]:
        """Return what would be found if the file had this text."""
        shown = self.workspace.shown(name)
        return self._check([shown], texts={shown: text}).run.findings

    def safe_fixes(self) -> Fixes:
        shown = self.workspace.shown
        return draft_fixes(
            self.report.run,
            lambda texts: self._check(self._names, texts={shown(name): text for name, text in texts.items()}).run,
        )

    def blocks(self, finding: Finding) -> bool:
        return finding.severity.reaches(self.report.fail_on)

    @property
    def findings(self) -> list[Finding]:
        """Those that block come first, and files keep the order in which they were named."""
        # Two gates report a removed path. The graver finding comes later, and so is kept.
        mildest_first = sorted(self.report.run.findings, key=lambda each: -SEVERITIES.index(each.severity))
        distinct = {
            (each.file, each.line, each.column, each.kind, each.token, each.identity): each for each in mildest_first
        }
        places = {self.workspace.name_of(name): place for place, name in enumerate(self._names or ())}
        return sorted(distinct.values(), key=lambda each: (not self.blocks(each), places.get(each.file, 0), each[:3]))

    @property
    def waiting(self) -> list[Finding]:
        skipped, waiting = self._skipped.copy(), []
        for finding in self.findings:
            skipped[_key(finding)] -= 1
            if skipped[_key(finding)] < 0:
                waiting.append(finding)
        return waiting

    def skip(self, finding: Finding) -> None:
        self._skipped[_key(finding)] += 1

    def watch(self, name: str) -> None:
        """Call this before a file may change, so that no interruption can hide the change."""
        self._originals.setdefault(name, current_bytes(self.workspace.path(name)))

    def write(self, before: Source, after: Source) -> None:
        """Raises UsageError."""
        self.watch(before.name)
        is_new = not before.text and not self.workspace.exists(before.name)
        self.workspace.write(before.name, after.to_bytes(), was=None if is_new else before.to_bytes())

    @property
    def changed(self) -> list[str]:
        return [name for name, was in self._originals.items() if current_bytes(self.workspace.path(name)) != was]


def _key(finding: Finding) -> tuple[str, str, str]:
    return finding.file, finding.kind, finding.token
