"""Reads what a pre-push hook is told, by git or by a hook runner.

Git gives the hook a line for each ref, such as `refs/heads/topic bbb refs/heads/topic aaa`: the remote's `topic` moves
from commit aaa to bbb. The range to check is then aaa to bbb. A new ref has zeros for aaa, so its range starts at a
"base": a commit of the remote's on which the new commits build. A commit that the remote has is "published".
"""

import os
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.repo.git_program import GitFailed, GitProgram
from plan_gates.repo.push import Push
from plan_gates.repo.remotes import Destination, tracking_branches


class PushedRange(NamedTuple):
    """What one ref of a push sends."""

    from_ref: str | None  # None if the remote has none of its history
    to_ref: str
    published: tuple[str, ...]  # the commits that the remote has, with their history


class _Update(NamedTuple):
    """One line of the list that git gives the hook: `LOCAL_REF NEW_ID REMOTE_REF OLD_ID`."""

    ref: str  # as the remote names it
    new_id: str
    old_id: str


def pushed_ranges(root: str, remote: str, lines: Iterable[str]) -> list[PushedRange]:
    """Return a range for each ref in git's list that sends a commit."""
    updates = [_parsed(line) for line in lines if line.strip()]
    with closing(GitProgram(root)) as git:
        reported = _refs_at_the_remote(git, updates)
        remote_tips = {ref: commit for ref, commit in reported.items() if commit}
        tracked_tips = Destination(git, remote).known_commits(reported)  # of branches such as `origin/main`
        published = (*tracked_tips, *remote_tips.values())
        ranges = []
        for update in updates:
            if pushed := _range_of(git, update, remote_tips.get(update.ref), published):
                ranges.append(pushed)
    return list(dict.fromkeys(ranges))


def _range_of(git: GitProgram, update: _Update, replaced: str | None, published: tuple[str, ...]) -> PushedRange | None:
    """Return what the update sends, or None if that is no commit.

    `replaced` is the ref's commit at the remote. It is None if the ref is new, or if this clone lacks that commit.
    """
    tip = _pushed_commit(git, update)
    if tip is None:
        return None
    if replaced:
        return PushedRange(replaced, tip, published)
    return _range_from_a_base(git, tip, published)


def _range_from_a_base(git: GitProgram, tip: str, published: tuple[str, ...]) -> PushedRange | None:
    """Return the range of a ref that replaces no known commit, or None if the ref brings no new commit.

    A branch that left `main` at commit A, and later merged `main` at B, has the bases A and B, in that order.
    Its range starts at B, which leaves out the remote's own work from A to B.
    """
    push = Push(git, tip, published)
    has_new_commits = bool(push.parents)  # `parents` has an entry for each commit that is not published.
    if not has_new_commits:  # The ref only names a commit that the remote has, as a new tag may.
        return None
    if not push.bases:  # The new commits build on none of the remote's.
        return PushedRange(None, tip, published)
    return PushedRange(push.bases[-1], tip, published)


def published_under_a_runner(root: str, remote: str, from_ref: str | None) -> list[str]:
    """Return the commits that the remote has, when pre-commit or prek runs the hook.

    The runner gives `from_ref` as a commit that the remote has. For a new branch, it takes that commit from the history
    of a tracking branch such as `origin/main`. But `origin` may fetch from one URL and push to another, which lacks it.
    If the destination has every tracking branch, then it has `from_ref`, whichever of them that came from.
    """
    with closing(GitProgram(root)) as git:
        published = Destination(git, os.environ.get("PRE_COMMIT_REMOTE_URL") or remote).known_commits({})
        tracking_tips = tracking_branches(git, remote).values()
        has_every_tracking_branch = all(tip in published for tip in tracking_tips)
        if from_ref and has_every_tracking_branch:
            published.append(git.commit_id(from_ref))
    return published


def _parsed(line: str) -> _Update:
    match line.rsplit(maxsplit=3):
        case [_, new_id, ref, old_id]:
            return _Update(ref, new_id, old_id)
    raise UsageError(f"--pre-push expects git's list of refs on stdin, and got `{line.strip()}`.")


def _refs_at_the_remote(git: GitProgram, updates: Iterable[_Update]) -> dict[str, str | None]:
    """Return the commit that each ref has at the remote, or None for a ref that the remote lacks.

    A ref is left out if this clone lacks its commit, since nothing can be learnt from it.
    """
    refs: dict[str, str | None] = {}
    for update in updates:
        if _is_null(update.old_id):
            refs[update.ref] = None
        elif commit := _commit(git, update.old_id):
            refs[update.ref] = commit
    return refs


def _pushed_commit(git: GitProgram, update: _Update) -> str | None:
    """Return the commit that the ref gets; None if it is deleted, or is a tag of a blob or a tree."""
    if _is_null(update.new_id):
        return None
    commit = _commit(git, update.new_id)
    if commit is None:
        git.run("cat-file", "-t", "--end-of-options", update.new_id)  # This raises an error if there is no such object.
    return commit


def _is_null(object_id: str) -> bool:
    """Whether it is git's row of zeros, which stands for a ref that does not exist."""
    return not object_id.strip("0")


def _commit(git: GitProgram, object_id: str) -> str | None:
    try:
        return git.commit_id(object_id)
    except GitFailed:
        return None
