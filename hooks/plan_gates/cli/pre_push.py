"""Reads what git tells its pre-push hook."""

from collections.abc import Iterable, Iterator
from contextlib import closing

from plan_gates.core.errors import UsageError
from plan_gates.repo.git_program import GitFailed, GitProgram
from plan_gates.repo.push import Push


def pushed_ranges(root: str, remote: str, lines: Iterable[str]) -> Iterator[tuple[str | None, str]]:
    """Yield the two ends of what each ref sends. The first is None if the remote has none of its history."""
    with closing(GitProgram(root)) as git:
        for line in filter(str.strip, lines):
            match line.rsplit(maxsplit=3):
                case [_, new, _, old]:
                    tip, replaced = _commit(git, new), _commit(git, old)
                case _:
                    raise UsageError(f"--pre-push expects git's list of refs on stdin, and got `{line.strip()}`.")
            if tip is None:
                if new.strip("0"):
                    git.run("cat-file", "-t", "--end-of-options", new)  # A tag may name a blob, but never nothing.
            elif replaced:
                yield replaced, tip
            elif (push := Push(git, remote, tip, None)).parents:
                yield push.bases[-1] if push.bases else None, tip


def _commit(git: GitProgram, object_id: str) -> str | None:
    """None for a ref that is deleted or new, and for a commit that only the remote has."""
    try:
        return git.commit_id(object_id)
    except GitFailed:
        return None
