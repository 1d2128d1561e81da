"""Reads what a pre-push hook is told, by git or by a hook runner."""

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
        known = Destination(git, remote).known_commits(reported)
        published = (*known, *filter(None, reported.values()))
        ranges = []
        for update in updates:
            tip = _pushed_commit(git, update)
            if tip is None:
                continue
            push = Push(git, tip, published)
            if replaced := reported.get(update.ref):
                ranges.append(PushedRange(replaced, tip, published))
            elif push.parents:  # The ref's old commit is unknown, and the push brings commits that the remote lacks.
                base = push.bases[-1] if push.bases else None
                ranges.append(PushedRange(base, tip, published))
    return list(dict.fromkeys(ranges))


def published_under_a_runner(root: str, remote: str, from_ref: str | None) -> list[str]:
    """Return the commits that the remote has, when pre-commit or prek runs the hook.

    For a ref that is new at the remote, a runner works out `from_ref` from the tracking branches, which may be out of
    date. So `from_ref` counts as published only if every tracking branch is known to be.
    """
    with closing(GitProgram(root)) as git:
        published = Destination(git, os.environ.get("PRE_COMMIT_REMOTE_URL") or remote).known_commits({})
        are_tracking_branches_sound = all(commit in published for commit in tracking_branches(git, remote).values())
        if from_ref and are_tracking_branches_sound:
            published.append(git.commit_id(from_ref))
    return published


def _parsed(line: str) -> _Update:
    match line.rsplit(maxsplit=3):
        case [_, new_id, ref, old_id]:
            return _Update(ref, new_id, old_id)
    raise UsageError(f"--pre-push expects git's list of refs on stdin, and got `{line.strip()}`.")


def _refs_at_the_remote(git: GitProgram, updates: Iterable[_Update]) -> dict[str, str | None]:
    """Return the commit that each ref has at the remote, or None if it is new. One that the clone lacks is left out."""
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
