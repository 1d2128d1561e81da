"""The findings that a walk has yet to show, and the files that it has changed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from plan_gates import api
from plan_gates.api import Finding, Report, recheck
from plan_gates.core.atomic import current_bytes
from plan_gates.core.findings import SEVERITIES
from plan_gates.core.source import Source
from plan_gates.engine.discovery import matching
from plan_gates.engine.fixing import Fixes, draft_fixes
from plan_gates.engine.registry import FILE_GATES, MOVES, SIDECAR
from plan_gates.project.siblings import Siblings
from plan_gates.repo.workspace import Workspace

Check = Callable[..., Report]  # `api.check`, with its root and the user's flags filled in


class Worklist:
    """Findings name their files as the engine does."""

    def __init__(self, check: Check, names: Sequence[str] | None, checkouts: Sequence[str] = ()) -> None:
        self._check = check
        self.checkouts = list(checkouts)  # the folders that the user vouches for
        self._names = names
        self._skipped: Counter[tuple[str, str, str]] = Counter()  # with no line, since lines shift
        self._originals: dict[str, bytes | None] = {}
        self.first = check(names, checkouts=self.checkouts)
        self.report = self.first  # the latest, which may be of only a few files
        self.workspace = self.first.run.workspace
        self.sources = dict(self.first.run.sources)
        self._found = self.first.run.findings
        self._taken = {name for files in self.first.run.request[1].values() for name in files}
        self._stale: set[str] = set()  # the files with findings from before the last change
        self.has_opened_an_editor = False
        self._trials: dict[str, Report] = {}

    def vouch_for(self, folders: Sequence[str]) -> None:
        """Take the folders for checkouts of this repository, and check afresh. Call this before any change."""
        self.checkouts += folders
        self.first = self.report = self._checked(None, {})
        self.sources = dict(self.first.run.sources)
        self._found = self.first.run.findings

    def check_again(self, changed: Collection[str]) -> None:
        """Check the changed files, and their siblings, which may rely on them. Others wait for `refresh`."""
        self._stale = {finding.file for finding in self._found}
        siblings, snapshot = Siblings(), self.workspace.working_tree
        related = {other for name in changed for other in siblings.of(snapshot, name) if other in self._taken}
        self._replace({*changed, *related})

    def refresh(self, name: str) -> bool:
        """Bring the findings of a file up to date. Return whether that took a check."""
        if is_stale := name in self._stale:
            self._replace([name])
        return is_stale

    def finish(self) -> None:
        """In an editor, the user may have changed any file, and so have mended other plans too."""
        if self.has_opened_an_editor and self._stale:
            self._replace(self._stale)

    def _replace(self, names: Collection[str]) -> None:
        scope = self._scope(names)
        self.report = self._checked(scope, {})
        found = self.report.run.findings
        self._found = [
            *(each for each in self._found if scope is not None and each.file not in scope),
            *(each for each in found if scope is None or each.file in scope),
        ]
        self._stale = set() if scope is None else self._stale - scope
        self.sources |= {name: each for name, each in self.report.run.sources.items() if name not in self._stale}
        self._trials.clear()

    def _scope(self, names: Collection[str]) -> set[str] | None:
        """Return the files whose check gives all the findings of these. None stands for every file."""
        workspace = self.workspace
        # A link is read differently once it is named, and a file that no gate took has its findings from another's.
        if any(
            name not in self._taken or (workspace.link_text(name) and not workspace.was_named(name)) for name in names
        ):
            return None
        is_shield = any(map(SIDECAR.looks_at, names))  # whose files are judged by each other
        return {*names, *(filter(SIDECAR.looks_at, self._taken) if is_shield else ())}

    def _checked(self, scope: set[str] | None, texts: Mapping[str, str | bytes]) -> Report:
        shown = self.workspace.shown
        names = self._names if scope is None else sorted(map(shown, scope))
        unsaved = {shown(name): text for name, text in texts.items()}
        return self._check(names, texts=unsaved, checkouts=self.checkouts)

    def findings_with(self, name: str, text: str) -> list[Finding]:
        """Return what would be found if the file had this text."""
        earlier = self._trials.get(name)
        if earlier:
            return recheck(earlier, self.workspace.shown(name), text).run.findings
        self._trials = {name: self._checked(self._scope([name]), {name: text})}
        return self._trials[name].run.findings

    def safe_fixes(self) -> Fixes:
        return draft_fixes(self.first.run, lambda texts: self._checked(self._scope(texts), texts).run)

    def blocks(self, finding: Finding) -> bool:
        return finding.severity.reaches(self.report.fail_on)

    @property
    def findings(self) -> list[Finding]:
        """Those that block come first, and files keep the order in which they were named."""
        # Two gates report a removed path. The graver finding comes later, and so is kept.
        mildest_first = sorted(self._found, key=lambda each: -SEVERITIES.index(each.severity))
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


def changed_plans(workspace: Workspace, config: str | None) -> list[str]:
    """Return the staged plans, those that need a file which the commit removes, and then the edited and new ones."""
    if workspace.repository is None:
        return []
    broken = api.check(workspace.folder, gates=[MOVES.name], config=config)
    needing = [each.file for each in broken.run.findings if each.severity.reaches(broken.fail_on)]
    # A refused `git commit -a` leaves nothing staged.
    unstaged = workspace.repository.git.fields("ls-files", "-z", "--modified", "--others", "--exclude-standard")
    return list(dict.fromkeys([*_plans(workspace, workspace.change.written), *needing, *_plans(workspace, unstaged)]))


def staged_in_part(workspace: Workspace) -> list[str]:
    """Return the staged plans that have been edited since."""
    if workspace.repository is None:
        return []
    edited = workspace.repository.git.fields("ls-files", "-z", "--modified")
    return _plans(workspace, set(edited) & set(workspace.change.written))


def _plans(workspace: Workspace, names: Iterable[str]) -> list[str]:
    names = list(names)
    return sorted({name for gate in FILE_GATES for name in matching(workspace, gate, names)})
