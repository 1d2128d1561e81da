"""Deletions and renames, from the git program: libgit2 finds only some renames, and ten times as slowly."""

from contextlib import suppress

from plan_gates.repo.disk import nfc
from plan_gates.repo.git_program import GitFailed, GitProgram

Moves = dict[str, str | None]  # the old path, and the new one if it was renamed
RECENT_COMMITS = 2000


def staged_moves(git: GitProgram) -> Moves:
    return _moves(git, "diff-index", "--cached", "HEAD") if git.has_commit() else {}


def moves_between(git: GitProgram, from_ref: str, to_ref: str) -> Moves:
    """Since the two forked, as pre-commit counts; or between them, where a shallow clone has no fork point."""
    start, end = (_commit(git, ref) for ref in (from_ref, to_ref))
    with suppress(GitFailed):
        start = git.run("merge-base", start, end).decode().strip()
    return _moves(git, "diff-tree", "-r", start, end)


def recent_moves(git: GitProgram) -> Moves:
    """The last thing that happened to each path. It only improves hints, so it never fails."""
    try:
        commits = git.run("rev-list", "--no-merges", f"--max-count={RECENT_COMMITS}", "HEAD", "--")
        return _moves(git, "diff-tree", "-r", "--stdin", "--no-commit-id", stdin=commits)
    except GitFailed:
        return {}


def _commit(git: GitProgram, ref: str) -> str:
    try:
        return git.run("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").decode().strip()
    except GitFailed as error:
        raise GitFailed(f"`{ref}` is no commit of this clone. Check the name, or fetch more history.") from error


def _moves(git: GitProgram, command: str, *args: str, stdin: bytes = b"") -> Moves:
    def ask(similarity: str) -> list[str]:
        return git.fields(command, "-z", "--name-status", "--diff-filter=DR", similarity, *args, "--", stdin=stdin)

    try:
        fields = iter(ask("-M"))
    except GitFailed:  # a partial clone lacks the content, but an unchanged file is known by its id
        fields = iter(ask("-M100%"))
    moves: Moves = {}
    for status in fields:
        old = nfc(next(fields))
        moves.setdefault(old, nfc(next(fields)) if status.startswith("R") else None)
    return moves
