"""Checks the repository as a draft would leave it, so that closing plans brings no new finding.

A closing sets a plan's status, moves the plan to an archive, or both. It does *harm* if it would bring a new finding,
break a symbolic link, collide with another move, or leave its plan open. Such a closing is *held back*.
A *draft* holds the edits and moves of some closings, before any is written.

Say that closing a.md sets its status and archives it, and that the move would bring a finding in b.md. The first try
shows that harm. The second sets the status alone and does none, so a.md is closed but stays where it is.
"""

import os
import posixpath
from collections.abc import Container, Sequence
from contextlib import closing as closed_afterwards
from functools import cached_property
from typing import NamedTuple

from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.errors import UsageError
from plan_gates.core.findings import Finding
from plan_gates.core.source import MAX_BYTES
from plan_gates.engine.discovery import files_below, is_text
from plan_gates.engine.registry import FILE_GATES
from plan_gates.engine.run import Run, run_gates
from plan_gates.engine.selection import Scope, select_files
from plan_gates.engine.work import Progress
from plan_gates.gates.contract import Context, Options
from plan_gates.project.project import Project
from plan_gates.project.state import why_finished
from plan_gates.repo.change import Change
from plan_gates.repo.workspace import Workspace
from plan_gates.status.close.blame import Blame
from plan_gates.status.close.closing import Closing
from plan_gates.status.close.comparison import compare
from plan_gates.status.close.drafting import ClosingDraft, draft_of
from plan_gates.status.close.moves import ArchiveMoves, moved_files
from plan_gates.status.close.obstacles import refuse_unless_writable

Reasons = dict[str, str]  # the name of each closing that is held back, with the reason
_PLACEHOLDER = b""  # the text under the old name of a moved file


class Rehearsed(NamedTuple):
    """The outcome of a rehearsal."""

    closings: list[Closing]  # those that are safe
    draft: ClosingDraft  # of those, with the baseline's revision
    held_back: Reasons  # Each of these was dropped, or is among `closings` without its move.


def rehearse(project: Project, closings: Sequence[Closing], progress: Progress | None, processes: int) -> Rehearsed:
    """Try the closings, hold back those that do harm, and try again. Raises UsageError if the harm is no plan's."""
    rehearsal = _Rehearsal(project, progress, processes)
    held_back = _shared_destinations(project.workspace, closings) | _broken_symlinks(project.workspace, closings)
    remaining = _without_the_harm(closings, held_back)
    while remaining:
        draft, harm = rehearsal.try_out(remaining)
        if not harm:
            return Rehearsed(remaining, draft, held_back)
        held_back |= harm
        remaining = _without_the_harm(remaining, harm)
    return Rehearsed([], draft_of(project, []), held_back)


def _without_the_harm(closings: Sequence[Closing], harmful: Container[str]) -> list[Closing]:
    """Return the closings to try next.

    A harmful closing that both sets a status and moves its plan is tried again without the move. Any other harmful
    closing is left out.
    """
    remaining = []
    for closing in closings:
        if closing.name not in harmful:
            remaining.append(closing)
        elif _sets_a_status(closing) and closing.moves:
            remaining.append(closing.with_moves(ArchiveMoves()))
    return remaining


def _sets_a_status(closing: Closing) -> bool:
    return bool(closing.closed)


def _shared_destinations(workspace: Workspace, closings: Sequence[Closing]) -> Reasons:
    """Return the closings that move a plan to where an earlier one goes, on a disk that ignores case too."""
    reasons, taken = {}, set()
    for closing in closings:
        for new in closing.moves.values():
            if new.casefold() in taken:
                reasons[closing.name] = f"another plan moves to {workspace.shown(new)} too. Rename one of the two."
            taken.add(new.casefold())
    return reasons


def _broken_symlinks(workspace: Workspace, closings: Sequence[Closing]) -> Reasons:
    """Return the closings that move a symbolic link, or the target of one."""
    movers = {old: closing for closing in closings for old in closing.moves}
    if not movers:
        return {}
    reasons = {}
    for link in files_below(workspace, ""):
        if not os.path.islink(workspace.path(link)):
            continue
        reason = f"the move could break the symbolic link {workspace.shown(link)}. Move it by hand."
        target = workspace.name_of(os.path.realpath(workspace.path(link)))
        for name in (*_with_its_folders(link), *_with_its_folders(target)):
            if name in movers:
                reasons[movers[name].name] = reason
    return reasons


def _with_its_folders(name: str) -> list[str]:
    """Return `docs`, `docs/plans` and `docs/plans/a.md` for `docs/plans/a.md`."""
    parts = name.split("/")
    return [posixpath.join(*parts[:length]) for length in range(1, len(parts) + 1)]


class _Rehearsal:
    """Runs the gates on drafts, in memory."""

    def __init__(self, project: Project, progress: Progress | None, processes: int) -> None:
        self._project = project
        self._workspace = project.workspace
        self._progress = progress
        self._processes = processes

    def try_out(self, closings: Sequence[Closing]) -> tuple[ClosingDraft, Reasons]:
        """Return the draft of the closings, and those of them that do harm.

        If none does, the draft also gets the baseline's revision, where one is needed. Raises UsageError if a new
        finding is no closing's fault, or if the baseline cannot be written.
        """
        draft = draft_of(self._project, closings)
        with closed_afterwards(_as_drafted(self._workspace, draft)) as drafted:
            before = self._run_before
            after = self._check(drafted)
            comparison = compare(before, after, draft.moves)
            harm = _left_open(Project(drafted), closings)
        blame = Blame(self._project, closings, draft)
        for finding in comparison.new_findings:
            suspects = blame.suspects(finding)
            if not suspects:
                raise UsageError(f"nothing was closed, since {self._in_words(finding)}")
            for suspect in suspects:
                harm.setdefault(suspect.name, self._in_words(finding))
        if comparison.baseline and not harm:
            refuse_unless_writable(self._workspace, BASELINE_FILE)
            draft.revisions[BASELINE_FILE] = comparison.baseline
        return draft, harm

    @cached_property
    def _run_before(self) -> Run:
        """The gates' run on the repository as it is."""
        return self._check(_DraftedWorkspace(self._workspace, texts={}, moves=ArchiveMoves(), shares_git=True))

    def _check(self, workspace: "_DraftedWorkspace") -> Run:
        """Run the gates on every plan of the workspace."""
        gates = [gate for gate in FILE_GATES if gate.has_work(workspace)]
        chosen = select_files(workspace, gates, (), Scope.NAMED_OR_ALL)
        files = {gate: list(filter(workspace.is_to_be_checked, names)) for gate, names in chosen.items()}
        context = Context(workspace, Options())
        return run_gates(context, files, use_baseline=False, progress=self._progress, processes=self._processes)

    def _in_words(self, finding: Finding) -> str:
        place = f"{self._workspace.shown(finding.file)}:{finding.line}"
        return f"{place} would get a new finding: {finding.message} Mend or close that plan first."


def _left_open(drafted: Project, closings: Sequence[Closing]) -> Reasons:
    """Return the closings whose plans the gates would still read as open."""
    reasons = {}
    for closing in closings:
        plans = (drafted.plan(closing.moves.new_name(name)) for name in closing.names)
        if not all(map(why_finished, plans)):
            advice = f"Put `Status: {closing.word}` under its title by hand."
            reasons[closing.name] = f"it would not read as finished. {advice}"
    return reasons


def _as_drafted(workspace: Workspace, draft: ClosingDraft) -> "_DraftedWorkspace":
    """Return a workspace that shows the repository as the draft would leave it."""
    texts = {}
    for old in moved_files(workspace, draft.moves):
        texts[old] = _PLACEHOLDER
        texts[draft.moves.new_name(old)] = workspace.disk.read(old, MAX_BYTES + 1) or b""
    for revision in draft.revisions.values():
        texts[revision.after.name] = revision.after.to_bytes()
    return _DraftedWorkspace(workspace, texts, draft.moves, shares_git=True)


class _DraftedWorkspace(Workspace):
    """A copy of a workspace, with edits and moves that exist only in memory.

    Any workspace reads a file from its `texts` in preference to the disk. That can add or change a file, but cannot
    hide one. So a move from a.md to done/a.md is shown as {"a.md": _PLACEHOLDER, "done/a.md": the content}.
    """

    def __init__(self, original: Workspace, texts: dict[str, bytes], moves: ArchiveMoves, *, shares_git: bool) -> None:
        """With `shares_git`, the copy uses the original's running git, and does not start its own."""
        super().__init__(original.root)
        self.config = original.config
        self.texts = texts
        self.moves = moves
        if shares_git:
            self.repository = original.repository

    def is_to_be_checked(self, name: str) -> bool:
        """Whether the gates should read the file: it is neither a placeholder nor a moved file that is not text."""
        has_moved_away = self.moves.affects(name)
        if has_moved_away:
            return False
        if name in self.texts:
            return is_text(name, self.texts[name])
        return True

    @cached_property
    def change(self) -> Change:
        return _ChangeWithMoves(self, self.moves)

    def unopened(self) -> Workspace:
        """Return a copy for a worker process, which must start its own git."""
        return _DraftedWorkspace(self, self.texts, self.moves, shares_git=False)


class _ChangeWithMoves(Change):
    """Gives a moved plan its earlier version, as git will once the move is staged."""

    def __init__(self, workspace: Workspace, moves: ArchiveMoves) -> None:
        super().__init__(workspace.repository, workspace.snapshot)
        self._reverse_moves = ArchiveMoves((new, old) for old, new in moves.items())

    def earlier_id(self, path: str) -> str | None:
        old_path = self._reverse_moves.new_name(path)
        return super().earlier_id(old_path)
