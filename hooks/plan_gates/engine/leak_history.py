"""Finds the commit in which each leak first appears, among the commits of a push or a range.

The versions of each plan are read from the oldest on. A leak is known if the remote has it already, if the last commit
accepts it, or if an earlier version had it. Any other is new. Leaks are counted: a second copy of a known one is new.

For example, the remote's plan names `/Users/sam` once. Commit A rewords that line, and commit B adds a second mention.
Only B's mention is reported, even if commit C removes it again, since pushing B publishes it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Finding
from plan_gates.core.source import MAX_BYTES
from plan_gates.engine.discovery import is_in_place, is_plan_folder, is_text
from plan_gates.engine.filtering import Filter
from plan_gates.engine.registry import SAFETY
from plan_gates.engine.rules import UNREADABLE, unreadable_finding
from plan_gates.engine.run import Run
from plan_gates.gates.contract import Context, Problem
from plan_gates.gates.leaks.gate import check_file
from plan_gates.gates.leaks.scan import scan
from plan_gates.repo.push import Push, Version
from plan_gates.repo.repository import Repository


class _Leak(NamedTuple):
    """What makes a leak the same one in two versions of a file. Its line number does not."""

    kind: str
    token: str
    wording: str  # the words around it


class _Scan(NamedTuple):
    """What the leak gate finds in one version of a file."""

    findings: list[Finding]
    accepted: Counter[_Leak]  # the leaks that an ignore comment, the baseline or the settings let pass

    @property
    def all_leaks(self) -> Counter[_Leak]:
        return _counted(self.findings) + self.accepted


class _KnownLeaks:
    """Counts the copies of each leak that one file may hold without a report."""

    def __init__(self) -> None:
        self._copies: Counter[_Leak] = Counter()

    def learn(self, leaks: Counter[_Leak]) -> None:
        """Take in the leaks of one version. With 2 copies known and 3 in the version, 3 are known, and not 5."""
        for leak, copies in leaks.items():
            self._copies[leak] = max(self._copies[leak], copies)

    def new_in(self, version: _Scan) -> list[Finding]:
        """Return the version's findings for which no known copy is left.

        Each known copy is spent once: on an accepted leak, else on the same leak, else on a rewording. Say one copy
        is known, and the version has that one under an ignore comment and adds another. The ignored one spends the
        known copy, so the added one is new.
        """
        unspent = self._copies - version.accepted
        unmatched = []
        for finding in version.findings:
            if unspent[_leak_of(finding)]:
                unspent[_leak_of(finding)] -= 1
            else:
                unmatched.append(finding)
        return _without_rewordings(unmatched, gone=unspent)


class LeakHistory:
    """Scans each version of a plan that the commits write, with the settings and the baseline of the last commit."""

    def __init__(self, run: Run, repository: Repository, push: Push) -> None:
        self._run = run
        self._repository = repository
        self._push = push
        self._workspace = run.workspace
        self._use_baseline = run.request.use_baseline
        self._checked_in_last_commit = set(run.request.files[SAFETY])
        self._scans: dict[tuple[str, str], _Scan] = {}

    def new_leaks(self) -> Iterator[tuple[Version, Finding]]:
        """Yield each leak once, with the first version that has it."""
        known_by_file: dict[frozenset[str], _KnownLeaks] = {}
        for version in self._versions_of_plans():
            self._run.checked.add(version.name)
            found = self._scan(version)
            if not found.findings:
                continue
            file = frozenset(self._push.names_of(version.name))  # A file that is renamed stays one file.
            if file not in known_by_file:
                known_by_file[file] = self._known_from_the_start(version.name)
            known = known_by_file[file]
            for finding in known.new_in(found):
                yield version, finding
            known.learn(found.all_leaks)

    def _known_from_the_start(self, name: str) -> _KnownLeaks:
        """Return the leaks that the remote has in the file, and those that the last commit accepts."""
        known = _KnownLeaks()
        for version in self._push.on_the_remote(name):
            found = self._scan(version)
            # An unreadable version at the remote must not excuse an unreadable new one.
            leaks = _counted(each for each in found.findings if each.kind != UNREADABLE.kind)
            known.learn(leaks + found.accepted)
        for version in self._push.at_the_tip(name):
            known.learn(self._scan(version).accepted)
        return known

    def _versions_of_plans(self) -> list[Version]:
        """Return each version of a plan that the commits write, the oldest first."""
        versions = list(self._push.written())
        left_out = self._files_left_out()
        names = {version.name for version in versions}
        plans = {name for name in names if name not in left_out and self._is_a_plan(name)}
        return [version for version in versions if version.name in plans]

    def _files_left_out(self) -> set[str]:
        """Return the files that the last commit's check could have covered but did not, as under a runner's `exclude:`.

        That check can cover the files changed since `from_ref`, or all files on a first push, which has no such ref.
        """
        workspace = self._workspace
        names = workspace.change.written if workspace.view.from_ref else self._repository.index.files
        in_last_commit = {name for name in names if workspace.snapshot.has_file(name)}
        return in_last_commit - self._checked_in_last_commit

    def _is_a_plan(self, name: str) -> bool:
        """Whether the file counts as a plan. One that was added and then deleted is judged by where it lay."""
        if name in self._workspace.config.excluded_files:
            return False
        if name in self._checked_in_last_commit:
            return True
        return is_in_place(self._workspace, SAFETY, name) or is_plan_folder(name)

    def _scan(self, version: Version) -> _Scan:
        key = version.name, version.blob_id
        if key not in self._scans:
            self._scans[key] = self._run_the_gate(version) if self._may_leak(version) else _Scan([], Counter())
        return self._scans[key]

    def _may_leak(self, version: Version) -> bool:
        """Whether a quick look finds anything like a leak. The gate is slower, as it lists the commit's files."""
        data = self._repository.blob(version.blob_id)
        if not is_text(version.name, data or b""):
            return False
        if data is None or len(data) > MAX_BYTES:  # The gate reports it as unreadable.
            return True
        text = data.replace(b"\0", b"").decode(errors="replace")  # Without its zero bytes, UTF-16 reads as ASCII.
        return any(scan(version.name, plan_links=True)) or any(scan(text, plan_links=True))

    def _run_the_gate(self, version: Version) -> _Scan:
        context = Context(self._workspace.as_cloned(version.commit), self._run.options)
        problems: list[Problem] = []
        unreadable = []
        try:
            for outcome in check_file(context, version.name):
                problems += outcome.problems
        except Unreadable as error:
            unreadable.append(unreadable_finding(error))
        findings = [finding for finding, _ in Filter(self._workspace, self._use_baseline).apply(problems)]
        all_leaks = Counter(_Leak(each.rule.kind, each.token, each.identity) for each in problems)
        return _Scan(findings + unreadable, accepted=all_leaks - _counted(findings))


def _leak_of(finding: Finding) -> _Leak:
    return _Leak(finding.kind, finding.token, finding.identity)


def _counted(findings: Iterable[Finding]) -> Counter[_Leak]:
    return Counter(map(_leak_of, findings))


def _without_rewordings(findings: list[Finding], gone: Counter[_Leak]) -> list[Finding]:
    """Drop one finding for each leak that has gone and had the same token, since only the words around it changed."""
    gone_tokens = Counter((leak.kind, leak.token) for leak in gone.elements())
    new = []
    for finding in findings:
        if gone_tokens[finding.kind, finding.token]:
            gone_tokens[finding.kind, finding.token] -= 1
        else:
            new.append(finding)
    return new
