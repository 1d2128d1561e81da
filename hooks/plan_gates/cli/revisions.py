"""Tells which commits a gate's script is to judge.

The flags decide, if any of --pre-push, --from-ref and --staged is given. Otherwise the variables that pre-commit and
prek set for their hooks do. Without either, the plans on the disk are judged against the index.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from plan_gates.cli.flags import Flags
from plan_gates.core.errors import UsageError


class Revisions(NamedTuple):
    """The commits to judge."""

    from_ref: str | None = None
    to_ref: str | None = None
    remote: str | None = None  # Only a push has one.
    reads_git: bool = False  # whether the plans come from git, and not from the disk


def revisions_of(flags: Flags) -> Revisions:
    """Return the commits that the flags name, or else those that a hook runner is judging. Raises UsageError."""
    if flags.to_ref and not (flags.from_ref or flags.pre_push):
        raise UsageError("--to-ref needs --from-ref.")
    if flags.staged and flags.from_ref:
        raise UsageError("give either --staged, or --from-ref.")
    if flags.from_ref or flags.staged or flags.pre_push:
        return Revisions(flags.from_ref, flags.to_ref, remote=flags.pre_push or None, reads_git=True)
    return _revisions_of_the_runner()


def _revisions_of_the_runner() -> Revisions:
    from_ref = os.environ.get("PRE_COMMIT_FROM_REF") or None
    to_ref = os.environ.get("PRE_COMMIT_TO_REF") or None
    if remote := os.environ.get("PRE_COMMIT_REMOTE_NAME"):
        # The first push of a history has no refs to compare, only the branch.
        to_ref = to_ref or os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
        return Revisions(from_ref, to_ref, remote, reads_git=True)
    if from_ref:
        return Revisions(from_ref, to_ref, reads_git=True)
    return Revisions()


def published_commits(flags: Flags, revisions: Revisions) -> Sequence[str] | None:
    """Return the commits that the remote has, or None if no push is being judged."""
    if revisions.remote is None:
        return None
    if flags.pre_push:  # Git itself has told the hook.
        return flags.published
    from plan_gates.cli.pre_push import published_under_a_runner

    return published_under_a_runner(flags.root, revisions.remote, revisions.from_ref)
