"""The command `plan-gates close` marks the plans that are over as finished, and can move them to the archive.

It takes four steps. It finds the candidates, and the user or the flags choose among them. It rehearses the changes
in memory, and holds back any plan whose change would do harm. Only then does it write, or print a patch.
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from plan_gates import api
from plan_gates.cli import close_summary as summary
from plan_gates.cli.boundary import BLOCKED, PASSED, emit_lines, emit_patch, processes, say
from plan_gates.cli.close_walk import CloseWalk, PlanToClose
from plan_gates.cli.progress import progress_line
from plan_gates.core.errors import UsageError
from plan_gates.core.interrupts import ctrl_c_held_back
from plan_gates.core.locations import is_markdown
from plan_gates.core.source import Source
from plan_gates.engine.fixing import Revision, diff_lines
from plan_gates.engine.settings import open_workspace
from plan_gates.project.project import Project
from plan_gates.repo.workspace import Workspace
from plan_gates.status.advice import tools_own_step
from plan_gates.status.close.archives import Archives
from plan_gates.status.close.candidates import ClosingCandidate, candidates_among
from plan_gates.status.close.closing import Closing, closing_in_place
from plan_gates.status.close.drafting import ClosingDraft
from plan_gates.status.close.moves import moved_files
from plan_gates.status.close.references import Reference, broken_references
from plan_gates.status.close.rehearsal import Reasons, rehearse
from plan_gates.status.close.writing import carry_out


def run(argv: list[str]) -> int:
    flags = _parser().parse_intermixed_args(argv)
    if flags.dropped and not flags.plans:
        raise UsageError("--dropped needs the names of the plans to drop.")
    has_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if _asks(flags) and not has_terminal:
        raise UsageError("`close` needs a terminal to ask on. Without one, add --diff to look, or --yes to close.")
    with closing(open_workspace(flags.root, flags.plans, config=flags.config)) as workspace:
        return _Command(workspace, flags).run()


def _asks(flags: Namespace) -> bool:
    return not (flags.yes or flags.diff)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="plan-gates close",
        description="Go through the plans that are built or stale, and set the status of those that you choose.",
        epilog="Exit status: 0; 1 if some plan could not be closed or moved; 2 after an error, with nothing changed.",
        allow_abbrev=False,
    )
    parser.add_argument("plans", nargs="*", metavar="PLAN", help="plans to close in any state, or folders to look in")
    parser.add_argument(
        "--yes", "-y", action="store_true", help="ask nothing: close the named plans, or those that are surely built"
    )
    parser.add_argument("--archive", action="store_true", help="move them to the archive too, and keep their links")
    parser.add_argument("--dropped", action="store_true", help="close the named plans as abandoned, and not as done")
    parser.add_argument("--diff", action="store_true", help="print what --yes would change, and write nothing")
    parser.add_argument("--root", metavar="DIR", default=".", help="work in this folder; PLAN is then relative to it")
    parser.add_argument("--config", metavar="FILE", help="read the settings from this file (default: .plan-gates.yaml)")
    return parser


class _Command:
    def __init__(self, workspace: Workspace, flags: Namespace) -> None:
        self._workspace = workspace
        self._project = Project(workspace)
        self._archives = Archives(self._project)
        self._flags = flags
        self._held_back: Reasons = {}  # why each of these plans cannot be closed or moved

    def run(self) -> int:
        workspace = self._workspace
        candidates = list(filter(self._is_ours_to_close, self._candidates()))
        choices = self._choose_among(candidates)
        prepared = []
        for choice in choices:
            if ready := self._prepare(choice):  # Any other plan is noted in `_held_back`.
                prepared.append(ready)
        with progress_line() as progress:
            closings, draft, harmful = rehearse(self._project, prepared, progress, processes())
        self._held_back |= harmful
        self._stop_if_a_named_plan_is_held_back(candidates)
        references = broken_references(workspace, draft)
        if self._flags.diff:
            self._print_patch(draft)
            self._tell_what_is_left(closings, references)
        else:
            with ctrl_c_held_back():  # so that no plan is left half moved, and the user is told all that was written
                unstaged = carry_out(workspace, draft)
                self._tell(*summary.changes(workspace, candidates, closings, draft))
                self._tell(summary.next_step(workspace, closings, unstaged))
                self._tell_what_is_left(closings, references)
        return BLOCKED if self._held_back else PASSED

    def _tell(self, *lines: str) -> None:
        """Print the lines. With --diff they go to stderr, so that stdout holds the patch alone."""
        emit_lines(filter(None, lines), sys.stderr if self._flags.diff else sys.stdout)

    def _tell_what_is_left(self, closings: list[Closing], references: list[Reference]) -> None:
        self._tell(*summary.may_break(self._workspace, references))
        for line in summary.held_back(self._workspace, self._held_back, closings):
            say(line)

    def _candidates(self) -> list[ClosingCandidate]:
        flags = self._flags
        with progress_line() as progress:
            report = api.status(
                flags.root,
                flags.plans or None,
                config=flags.config,
                include_finished=bool(flags.plans),
                processes=processes(),
                progress=progress,
            )
        self._tell(*report["notes"])
        named = set(map(self._workspace.name_of, flags.plans))
        return candidates_among(self._project, report["plans"], named, drops_named=flags.dropped)

    def _is_ours_to_close(self, candidate: ClosingCandidate) -> bool:
        """Whether there is anything for this command to do; if not, say why. Raises UsageError for a bad file."""
        row = candidate.row
        if row["unreadable"]:
            raise UsageError(f"nothing was closed, because of {row['file']}: {row['reasons'][0]}. {row['next_step']}")
        if not is_markdown(candidate.name):
            raise UsageError(f"nothing was closed, because of {row['file']}: it is not Markdown.")
        if row["state"] == "finished" and not self._flags.archive:
            self._tell(f"{row['file']} is already finished: {row['reasons'][0]}.")
            return False
        if step := tools_own_step(self._project.plan(candidate.name)):
            self._tell(f"{row['file']} is for its own tool to close: {step}.")
            return False
        return True

    def _choose_among(self, candidates: list[ClosingCandidate]) -> list[PlanToClose]:
        if not _asks(self._flags):
            return self._take_the_sure_ones(candidates)
        walk = CloseWalk(self._project, self._archives, archives_all=self._flags.archive)
        try:
            return list(walk.choices(candidates))
        except EOFError:
            return []

    def _take_the_sure_ones(self, candidates: list[ClosingCandidate]) -> list[PlanToClose]:
        """Choose the named plans and those that are surely built, and count the others."""
        choices, others = [], []
        for candidate in candidates:
            if candidate.is_named or candidate.is_surely_built:
                choices.append(PlanToClose(candidate, archives=self._flags.archive))
            else:
                others.append(candidate)
        self._tell(summary.passed_over(others))
        return choices

    def _prepare(self, choice: PlanToClose) -> Closing | None:
        """Return as much of the choice as can be done, and note what cannot. None means that nothing is to do."""
        candidate = choice.candidate
        prepared = None  # If only the move fails, the plan is still closed in place.
        try:
            prepared = closing_in_place(self._project, candidate.names, candidate.word)
            if choice.archives:
                prepared = prepared.with_moves(self._archives.moves_for(candidate.names))
        except UsageError as error:
            self._held_back[candidate.name] = str(error)
        return prepared if prepared and prepared.changes_anything else None

    def _stop_if_a_named_plan_is_held_back(self, candidates: list[ClosingCandidate]) -> None:
        """Raise UsageError if a named plan is held back, unless we ask. A script wants all its plans or none."""
        if _asks(self._flags):
            return
        for candidate in candidates:
            if candidate.is_named and candidate.name in self._held_back:
                shown, reason = self._workspace.shown(candidate.name), self._held_back[candidate.name]
                raise UsageError(f"nothing was closed, because of {shown}: {reason}")

    def _print_patch(self, draft: ClosingDraft) -> None:
        only_moved = (name for name in moved_files(self._workspace, draft.moves) if name not in draft.revisions)
        # To `diff_lines`, two empty texts under different names are a bare rename.
        renames = [Revision(Source(name, ""), Source(draft.moves.new_name(name), "")) for name in only_moved]
        for revision in [*draft.revisions.values(), *renames]:
            emit_patch(diff_lines(revision))
        if not draft.revisions and not renames:
            self._tell("Nothing would be closed.")
