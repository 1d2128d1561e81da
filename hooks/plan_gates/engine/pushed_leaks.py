"""Judges a push for leaks by every commit that the remote lacks, since a fix on top takes nothing out of history."""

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
from plan_gates.gates.leaks.gate import RULES, check_file
from plan_gates.gates.leaks.scan import scan
from plan_gates.repo.push import Push, Version

Tally = Counter[tuple[str, str, str]]  # kind, token, and the words around it


class Leaks(NamedTuple):
    """Those of one version of a file."""

    standing: list[Finding]
    accepted: Tally  # by an ignore comment or the baseline


def judge_push(run: Run, remote: str) -> None:
    """Replace the leaks that the run found in the last commit by those that the push would publish."""
    workspace = run.workspace
    if workspace.repository is None:
        return
    git, view = workspace.repository.git, workspace.view
    push = Push(git, remote, git.commit_id(view.to_ref or "HEAD"), view.from_ref and git.commit_id(view.from_ref))
    # The settings and the baseline are the last commit's, and so is the complaint about a file that is unreadable.
    unread = {finding.file for finding in run.findings if finding.kind == UNREADABLE.kind}
    for version, finding in _History(run, push).new_leaks():
        if finding.kind != UNREADABLE.kind or finding.file not in unread:
            run.in_pushed_commits.append(_in_commit(finding, version.commit, push))
    kinds = {rule.kind for rule in RULES}
    run.findings = sorted([*(each for each in run.findings if each.kind not in kinds), *run.in_pushed_commits])


class _History:
    def __init__(self, run: Run, push: Push) -> None:
        self._run = run
        self._push = push
        self._workspace = run.workspace
        _, files, self._use_baseline = run.request
        self._chosen = set(files[SAFETY])
        self._leaks: dict[tuple[str, str], Leaks] = {}

    def new_leaks(self) -> Iterator[tuple[Version, Finding]]:
        """Yield each leak once, with the first commit that has it."""
        known: dict[str, Tally] = {}
        for version in self._versions_to_judge():
            self._run.checked.add(version.name)
            leaks = self._leaks_of(version)
            if leaks.standing:
                file = min(self._push.names_of(version.name))
                if file not in known:
                    known[file] = self._excused(version.name)
                yield from ((version, each) for each in _beyond(leaks.standing, known[file] - leaks.accepted))
                known[file] |= _tally(leaks.standing) + leaks.accepted

    def _versions_to_judge(self) -> Iterator[Version]:
        workspace, versions = self._workspace, list(self._push.written())
        # What the last commit changes has been chosen among already, perhaps by a hook runner's `exclude:`.
        assert workspace.repository
        offered = set(workspace.change.written if workspace.view.from_ref else workspace.repository.index.files)
        offered.intersection_update(workspace.snapshot.files)
        unchosen = {version.name for version in versions} - self._chosen - offered
        placed = {name for name in unchosen if is_in_place(workspace, SAFETY, name) or is_plan_folder(name)}
        names = {name for name in self._chosen | placed if name not in workspace.config.excluded_files}
        return (version for version in versions if version.name in names)

    def _excused(self, name: str) -> Tally:
        """Return the leaks that the remote has in the file, and those that the last commit accepts."""
        excused: Tally = Counter()
        for leaks in map(self._leaks_of, self._push.on_the_remote(name)):
            excused |= _tally(each for each in leaks.standing if each.kind != UNREADABLE.kind) + leaks.accepted
        for leaks in map(self._leaks_of, self._push.at_the_tip(name)):
            excused |= leaks.accepted
        return excused

    def _leaks_of(self, version: Version) -> Leaks:
        key = version.name, version.blob_id
        if key not in self._leaks:
            self._leaks[key] = self._checked(version) if self._may_leak(version) else Leaks([], Counter())
        return self._leaks[key]

    def _may_leak(self, version: Version) -> bool:
        """A quick look, in any encoding, spares nearly every version the listing of its commit."""
        assert self._workspace.repository
        data = self._workspace.repository.blob(version.blob_id)
        if data is None or len(data) > MAX_BYTES:
            return is_text(version.name, data or b"")
        text = data.replace(b"\0", b"").decode(errors="replace")
        return is_text(version.name, data) and any(any(scan(each, plan_links=True)) for each in (version.name, text))

    def _checked(self, version: Version) -> Leaks:
        context = Context(self._workspace.as_cloned(version.commit), self._run.options)
        problems: list[Problem] = []
        unread = []
        try:
            for outcome in check_file(context, version.name):
                problems += outcome.problems
        except Unreadable as error:
            unread.append(unreadable_finding(error))
        standing = [finding for finding, _ in Filter(self._workspace, self._use_baseline).apply(problems)]
        found = Counter((each.rule.kind, each.token, each.identity) for each in problems)
        return Leaks(standing + unread, found - _tally(standing))


def _tally(findings: Iterable[Finding]) -> Tally:
    return Counter((each.kind, each.token, each.identity) for each in findings)


def _beyond(findings: list[Finding], known: Tally) -> Iterator[Finding]:
    """Yield the leaks that are not known. To reword a known leak's line publishes nothing new."""
    unchanged = known.copy()
    reworded = Counter((kind, token) for kind, token, _ in (known - _tally(findings)).elements())
    for finding in findings:
        if unchanged[finding.kind, finding.token, finding.identity]:
            unchanged[finding.kind, finding.token, finding.identity] -= 1
        elif reworded[finding.kind, finding.token]:
            reworded[finding.kind, finding.token] -= 1
        else:
            yield finding


def _in_commit(finding: Finding, commit: str, push: Push) -> Finding:
    """The line is that of the commit, so the edits would fit no file on the disk."""
    short = commit[:10]
    if commit == push.tip:
        how = f"Mend it on the pushed branch, stage it, and run `git commit --amend` to replace {short}."
    else:
        merges = "--rebase-merges " if any(len(parents) > 1 for parents in push.parents.values()) else ""
        start = f"{short}~" if push.parents[commit] else "--root"
        # A fix that is already on top becomes empty, and would stop the rebase.
        how = (
            f"On the pushed branch, run `git rebase -i --empty=drop {merges}{start}` and mark {short} `edit`; "
            "mend it, stage it, and run `git commit --amend` and `git rebase --continue`."
        )
    message = f"{finding.message} Commit {short} would publish it."
    return finding._replace(message=message, fix=f"{finding.fix} {how}", edits=(), suggestion=(), other_suggestion=())
