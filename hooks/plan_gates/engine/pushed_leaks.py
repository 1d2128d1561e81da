"""Reports the leaks in each commit of a push or a range, since a fix on top takes nothing out of history."""

from plan_gates.core.findings import Finding, Severity
from plan_gates.engine.leak_history import LeakHistory
from plan_gates.engine.rules import UNREADABLE
from plan_gates.engine.run import Run
from plan_gates.gates.leaks.gate import RULES
from plan_gates.repo.push import Push
from plan_gates.repo.repository import Repository

_SHORT_ID = 10  # characters


def judge_earlier_commits(run: Run) -> None:
    """Add the leaks of the commits before the last one to a run that has judged a push or a range."""
    workspace = run.workspace
    repository, view = workspace.repository, workspace.view
    if repository is None:
        return
    if push := workspace.change.push:
        _judge_push(run, repository, push)
    elif view.from_ref and view.to_ref:
        git = repository.git
        commits = Push(git, git.commit_id(view.to_ref), published=[git.commit_id(view.from_ref)])
        _warn_of_range(run, repository, commits)


def _judge_push(run: Run, repository: Repository, push: Push) -> None:
    """Replace the leaks that the run found in the last commit by those that the push would publish."""
    reported_as_unreadable = {finding.file for finding in run.findings if finding.kind == UNREADABLE.kind}
    for version, finding in LeakHistory(run, repository, push).new_leaks():
        if finding.kind == UNREADABLE.kind and finding.file in reported_as_unreadable:
            continue
        message = f"{finding.message} Commit {version.commit[:_SHORT_ID]} would publish it."
        fix = f"{finding.fix} {_how_to_rewrite(version.commit, push)}"
        run.in_pushed_commits.append(_without_edits(finding)._replace(message=message, fix=fix))
    leak_kinds = {rule.kind for rule in RULES}
    other_findings = [finding for finding in run.findings if finding.kind not in leak_kinds]
    run.findings = sorted([*other_findings, *run.in_pushed_commits])


def _warn_of_range(run: Run, repository: Repository, commits: Push) -> None:
    """Add a warning for each leak that a commit of the range has, and that the last commit no longer has."""
    reported = {(finding.file, finding.token) for finding in run.findings}
    for version, finding in LeakHistory(run, repository, commits).new_leaks():
        is_reported = any((name, finding.token) in reported for name in commits.names_of(version.name))
        # A clone for CI often lacks the content of earlier commits, which is no fault of the range.
        if not is_reported and finding.kind != UNREADABLE.kind:
            run.findings.append(_as_warning(finding, version.commit))
    run.findings.sort()


def _as_warning(finding: Finding, commit: str) -> Finding:
    return _without_edits(finding)._replace(
        severity=Severity.WARN if finding.severity.reaches(Severity.WARN) else finding.severity,
        message=f"{finding.message} It has gone since, but commit {commit[:_SHORT_ID]} still holds it.",
        fix="Squash the branch when you merge it, or rewrite that commit, to keep the leak out of the main history.",
    )


def _without_edits(finding: Finding) -> Finding:
    """Return the finding without its corrections, which are for a past version and would fit no file on the disk."""
    return finding._replace(edits=(), suggestion=(), other_suggestion=())


def _how_to_rewrite(commit: str, push: Push) -> str:
    short = commit[:_SHORT_ID]
    if commit == push.tip:
        return f"Mend it on the pushed branch, stage it, and run `git commit --amend` to replace {short}."
    has_merges = any(len(parents) > 1 for parents in push.parents.values())
    merges = "--rebase-merges " if has_merges else ""
    start = f"{short}~" if push.parents[commit] else "--root"
    # A fix that is already on top becomes empty, and would stop the rebase.
    return (
        f"On the pushed branch, run `git rebase -i --empty=drop {merges}{start}` and mark {short} `edit`; "
        "mend it, stage it, and run `git commit --amend` and `git rebase --continue`."
    )
