"""The lines in which `plan-gates close` tells what it did. An empty line stands for nothing to tell."""

import posixpath
from collections.abc import Iterator, Sequence

from plan_gates.core.invocation import command, shell_line
from plan_gates.core.text import counted
from plan_gates.repo.workspace import Workspace
from plan_gates.status.close.candidates import NEUTRAL, ClosingCandidate
from plan_gates.status.close.closing import Closing
from plan_gates.status.close.drafting import ClosingDraft
from plan_gates.status.close.references import Reference
from plan_gates.status.close.rehearsal import Reasons
from plan_gates.status.fields import PlanStatus

_MOST_LISTED_NAMES = 10


def passed_over(candidates: Sequence[ClosingCandidate]) -> str:
    """Count the plans that `--yes` does not take."""
    stale = sum(each.row["state"] == "stale" for each in candidates)
    doubtful = len(candidates) - stale
    counts = []
    if stale:
        counts.append(counted(stale, "stale plan"))
    if doubtful:
        counts.append(f"{counted(doubtful, 'plan')} that may not be fully built")
    return f"Passed over {' and '.join(counts)}; `{command('close')}` asks about each." if counts else ""


def changes(
    workspace: Workspace, candidates: Sequence[ClosingCandidate], closings: Sequence[Closing], draft: ClosingDraft
) -> Iterator[str]:
    """Yield a line for each plan that was closed, and then for each other file that was written."""
    rows = {each.name: each.row for each in candidates}
    for closing in closings:
        yield _what_became_of(workspace, closing, rows[closing.name])
    plans = {name for closing in closings for name in closing.names}
    for name, revision in draft.revisions.items():
        if name not in plans:
            yield f"{workspace.shown(revision.after.name)}: updated to follow."


def _what_became_of(workspace: Workspace, closing: Closing, row: PlanStatus) -> str:
    news = []
    if closing.closed:
        open_tasks = row["tasks_total"] - row["tasks_done"]
        left = f" with {open_tasks} of {counted(row['tasks_total'], 'task')} unticked" if open_tasks else ""
        verdict = "closed" if closing.word == NEUTRAL else f"closed as {closing.word}"
        news.append(f"{verdict}{left}")
    if closing.moves:
        new_name = next(iter(closing.moves.values()))
        news.append(f"moved to {workspace.shown(posixpath.dirname(new_name))}/")
    names = ", ".join(map(workspace.shown, closing.moves or closing.closed))
    return f"{names}: {', and '.join(news)}."


def next_step(workspace: Workspace, closings: Sequence[Closing], unstaged: Sequence[str]) -> str:
    if not closings:
        return f"Nothing was closed. `{command('status')}` shows each plan's state."
    if len(unstaged) > _MOST_LISTED_NAMES:
        return f"Stage the {len(unstaged)} changed files before you commit; `git diff` shows them."
    if unstaged:
        return f"Stage before you commit: {shell_line(['git', 'add', '--', *map(workspace.shown, unstaged)])}"
    return "Nothing is committed yet; `git status` shows the change." if workspace.is_git else ""


def may_break(workspace: Workspace, references: Sequence[Reference]) -> Iterator[str]:
    if references:
        yield "The move may break these paths, which are not rewritten. Mend those that matter:"
    for file, line, path in references:
        yield f"  {workspace.shown(file)}:{line}: {path}"


def held_back(workspace: Workspace, reasons: Reasons, closings: Sequence[Closing]) -> Iterator[str]:
    closed = {each.name for each in closings}
    for name, reason in reasons.items():
        outcome = "is not archived" if name in closed else "is left as it is"
        yield f"{workspace.shown(name)} {outcome}: {reason}"
