"""The findings that a walk has yet to show, and the files that it has changed.

A walk is one session of `plan-gates fix`. After each change, only the files near it are checked again.
The findings of other files are then stale, and are refreshed just before they are shown.

For example, the user mends `a.md`. It is checked again at once, with its siblings (the other files of its plan).
`b.md` is stale until its turn comes. The "scope" of a check is the set of files that it names; None is the whole walk.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from plan_gates.api import Finding, Report, recheck
from plan_gates.core.atomic import current_bytes
from plan_gates.core.findings import SEVERITIES
from plan_gates.core.source import Source
from plan_gates.engine.fixing import Fixes, draft_fixes
from plan_gates.engine.registry import SIDECAR
from plan_gates.engine.run import Run
from plan_gates.project.siblings import Siblings

Check = Callable[..., Report]  # `api.check`, with its root and the user's flags filled in


class _SkipKey(NamedTuple):
    """What a skipped finding is known by. The line is left out, since lines shift."""

    file: str
    kind: str
    token: str


class _Trial(NamedTuple):
    """A check of one file with a text that is not on the disk. It can be repeated quickly with another text."""

    name: str
    report: Report


class _Found:
    """The findings of all the files, each as of the last check that covered its file."""

    def __init__(self, report: Report) -> None:
        self.findings = report.run.findings
        self.sources = dict(report.run.sources)  # the text that each file's findings point into
        self.stale: set[str] = set()  # the files with findings from before the last change

    def mark_all_stale(self) -> None:
        self.stale = {finding.file for finding in self.findings}

    def take(self, report: Report, scope: set[str] | None) -> None:
        """Replace the findings of the scope's files with the report's. Those files are then no longer stale."""
        if scope is None:
            self.findings = list(report.run.findings)
            self.stale = set()
        else:
            kept = [each for each in self.findings if each.file not in scope]
            fresh = [each for each in report.run.findings if each.file in scope]
            self.findings = kept + fresh
            self.stale = self.stale - scope
        for name, source in report.run.sources.items():
            if name not in self.stale:  # A stale file keeps the text that its old findings point into.
                self.sources[name] = source


class Worklist:
    """Keeps the findings of a walk up to date. File names here count from the root, as in the engine."""

    def __init__(self, check: Check, names: Sequence[str] | None, checkouts: Sequence[str] = ()) -> None:
        self._check = check
        self._names = names  # as the user gave them; None is every plan
        self.checkouts = list(checkouts)  # the folders that the user says are this repository on other machines

        # The first check covers every file of the walk.
        self.first = check(names, checkouts=self.checkouts)
        self.workspace = self.first.run.workspace
        self._walk_files: set[str] = set()  # the files that it gave to some gate
        self._walk_files.update(*self.first.run.request.files.values())

        # Later checks keep these up to date.
        self.report = self.first  # the latest, which may be of only a few files
        self._found = _Found(self.first)
        self._last_trial: _Trial | None = None

        # What the user has done.
        self._skipped: Counter[_SkipKey] = Counter()
        self._originals: dict[str, bytes | None] = {}  # what each file held before the walk could change it
        self.has_opened_an_editor = False

    @property
    def sources(self) -> dict[str, Source]:
        """Return the text that each file's findings point into."""
        return self._found.sources

    def vouch_for(self, folders: Sequence[str]) -> None:
        """Take the folders for checkouts of this repository, and check afresh. Call this before any change."""
        self.checkouts += folders
        self.first = self.report = self._checked(None, {})
        self._found = _Found(self.first)

    def check_again(self, changed: Collection[str]) -> None:
        """Check the changed files, and their siblings, which may rely on them. Others wait for `refresh`."""
        self._found.mark_all_stale()
        siblings, snapshot = Siblings(), self.workspace.working_tree
        names = set(changed)
        for name in changed:
            names.update(other for other in siblings.of(snapshot, name) if other in self._walk_files)
        self._update(names)

    def refresh(self, name: str) -> bool:
        """Bring the findings of a file up to date. Return whether that took a check."""
        if name not in self._found.stale:
            return False
        self._update([name])
        return True

    def finish(self) -> None:
        """Refresh every stale file if the user has opened an editor, where any file may have been changed."""
        if self.has_opened_an_editor and self._found.stale:
            self._update(self._found.stale)

    def _update(self, names: Collection[str]) -> None:
        """Check the files again, and put their new findings in place of the old."""
        scope = self._scope(names)
        self.report = self._checked(scope, {})
        self._found.take(self.report, scope)
        self._last_trial = None

    def _scope(self, names: Collection[str]) -> set[str] | None:
        """Return the files to check in order to get all the findings of these.

        Return None if no list of names would do, so that the first check must be repeated in full.
        """
        if not all(map(self._can_be_checked_by_name, names)):
            return None
        scope = set(names)
        if any(map(SIDECAR.looks_at, names)):  # Shield's files are judged against each other.
            scope.update(filter(SIDECAR.looks_at, self._walk_files))
        return scope

    def _can_be_checked_by_name(self, name: str) -> bool:
        """Whether a check that names the file treats it as the first check did."""
        if name not in self._walk_files:  # Its findings came from the check of some other file.
            return False
        is_a_link = bool(self.workspace.link_text(name))
        if is_a_link:  # Naming a link has it followed, which the first check did only if the user named it.
            return self.workspace.was_named(name)
        return True

    def _checked(self, scope: set[str] | None, texts: Mapping[str, str | bytes]) -> Report:
        """Check the files of the scope (for None, all those of the walk), with these texts in place of their files."""
        shown = self.workspace.shown
        names = self._names if scope is None else sorted(map(shown, scope))
        unsaved = {shown(name): text for name, text in texts.items()}
        return self._check(names, texts=unsaved, checkouts=self.checkouts)

    def findings_with(self, name: str, text: str) -> list[Finding]:
        """Return what would be found if the file had this text."""
        trial = self._last_trial
        if trial and trial.name == name:
            return recheck(trial.report, self.workspace.shown(name), text).run.findings
        report = self._checked(self._scope([name]), {name: text})
        self._last_trial = _Trial(name, report)
        return report.run.findings

    def safe_fixes(self) -> Fixes:
        """Return the fixes that need no question, which are tried on unsaved texts first."""
        return draft_fixes(self.first.run, self._run_with)

    def _run_with(self, text_by_name: Mapping[str, str | bytes]) -> Run:
        """Check the files as if they had these texts."""
        scope = self._scope(text_by_name.keys())
        return self._checked(scope, text_by_name).run

    def blocks(self, finding: Finding) -> bool:
        return finding.severity.reaches(self.report.fail_on)

    @property
    def findings(self) -> list[Finding]:
        """Return the findings that are left. Those that block come first, and files keep the order of their naming."""
        places = {self.workspace.name_of(name): place for place, name in enumerate(self._names or ())}

        def order(finding: Finding) -> tuple[bool, int, str, int, int]:
            is_a_warning = not self.blocks(finding)
            return is_a_warning, places.get(finding.file, 0), finding.file, finding.line, finding.column

        return sorted(_without_repeats(self._found.findings), key=order)

    @property
    def waiting(self) -> list[Finding]:
        """Return the findings that the user has not skipped. Each skip hides one finding."""
        skips = self._skipped.copy()
        waiting = []
        for finding in self.findings:
            if skips[_key(finding)]:
                skips[_key(finding)] -= 1
            else:
                waiting.append(finding)
        return waiting

    def skip(self, finding: Finding) -> None:
        self._skipped[_key(finding)] += 1

    def watch(self, name: str) -> None:
        """Remember what the file holds. Call this before it may change, so that no interruption can hide the change."""
        self._originals.setdefault(name, current_bytes(self.workspace.path(name)))

    def write(self, before: Source, after: Source) -> None:
        """Write the new text, if the file still holds the old. Raises UsageError."""
        self.watch(before.name)
        is_new = not before.text and not self.workspace.exists(before.name)
        self.workspace.write(before.name, after.to_bytes(), was=None if is_new else before.to_bytes())

    @property
    def changed(self) -> list[str]:
        return [name for name, was in self._originals.items() if current_bytes(self.workspace.path(name)) != was]


def _key(finding: Finding) -> _SkipKey:
    return _SkipKey(finding.file, finding.kind, finding.token)


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    """Return only the gravest of the findings that tell of one fault. Two gates both report a removed path."""
    # SEVERITIES runs from the gravest to the mildest.
    mildest_first = sorted(findings, key=lambda each: SEVERITIES.index(each.severity), reverse=True)
    by_fault = {}
    for each in mildest_first:
        fault = (each.file, each.line, each.column, each.kind, each.token, each.identity)
        by_fault[fault] = each  # A graver finding comes later, and replaces this one.
    return list(by_fault.values())
