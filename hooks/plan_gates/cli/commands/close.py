"""plan-gates close"""

import posixpath
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing

from plan_gates import api
from plan_gates.cli.boundary import BLOCKED, PASSED, emit_lines, emit_patch, say
from plan_gates.cli.close_walk import CloseWalk
from plan_gates.cli.progress import progress_line
from plan_gates.core.errors import UsageError
from plan_gates.core.invocation import command
from plan_gates.core.locations import is_markdown
from plan_gates.core.source import Source
from plan_gates.core.text import counted
from plan_gates.engine.fixing import Revision, diff_lines
from plan_gates.engine.settings import open_workspace
from plan_gates.plan.conventions.names import is_template
from plan_gates.project.project import Project
from plan_gates.repo.workspace import Workspace
from plan_gates.status.advice import tools_own_step
from plan_gates.status.close.archives import is_own_folder
from plan_gates.status.close.drafting import DONE, DROPPED, Closing, Draft, closing_of, moved_files, still_citing
from plan_gates.status.close.rehearsal import rehearse
from plan_gates.status.close.writing import carry_out
from plan_gates.status.fields import PlanStatus

_LISTED_NAMES = 10


def run(argv: list[str]) -> int:
    flags = _parser().parse_intermixed_args(argv)
    asks = not (flags.yes or flags.diff)
    if asks and not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise UsageError("`close` needs a terminal to ask on. Without one, add --diff to look, or --yes to close.")
    with closing(open_workspace(flags.root, flags.plans, config=flags.config)) as workspace:
        return _Command(workspace, flags).run(asks)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="plan-gates close",
        description="Go through the plans that are built or stale, and set the status of those that you choose.",
        epilog="Exit status: 0; 1 if some plan could not be closed or moved; 2 after an error, with nothing changed.",
        allow_abbrev=False,
    )
    parser.add_argument("plans", nargs="*", metavar="PLAN", help="plans to close in any state, or folders to look in")
    parser.add_argument(
        "--yes", "-y", action="store_true", help="ask nothing: close the named plans, or the built ones"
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
        self._flags = flags
        self._named = set(map(workspace.name_of, flags.plans))

    def run(self, asks: bool) -> int:
        flags, workspace = self._flags, self._workspace
        if flags.dropped and not flags.plans:
            raise UsageError("--dropped needs the names of the plans to drop.")
        plans = list(self._candidates(("built", "stale") if asks else ("built",)))
        walk = CloseWalk(workspace, self._prepare, flags.archive)
        try:
            chosen = list(walk.choices(plans)) if asks else [(plan, flags.archive) for plan in plans]
        except EOFError:
            chosen = []
        closings, refused = self._closings(chosen)
        with progress_line() as progress:
            closings, draft, harmful = rehearse(self._project, closings, progress)
        for name, reason in (refused := refused | harmful).items():
            if not asks and any(self._is_named(plan) and self._documents(plan)[0] == name for plan in plans):
                raise UsageError(f"nothing was closed, because of {workspace.shown(name)}: {reason}")
        citing = still_citing(workspace, draft)
        if flags.diff:
            self._print_patch(draft)
        else:
            self._tell(*self._summary(closings, draft, carry_out(workspace, draft)))
        if citing:
            self._tell("These files still name an old path:", *(f"  {workspace.shown(name)}" for name in citing))
        closed = {each.names[0] for each in closings}
        for name, reason in refused.items():
            say(f"{workspace.shown(name)} {'is not archived' if name in closed else 'is left as it is'}: {reason}")
        return BLOCKED if refused else PASSED

    def _tell(self, *lines: str) -> None:
        """With --diff, stdout holds the patch alone."""
        emit_lines(lines, sys.stderr if self._flags.diff else sys.stdout)

    def _candidates(self, states: tuple[str, ...]) -> Iterator[PlanStatus]:
        flags = self._flags
        with progress_line() as progress:
            report = api.status(
                flags.root,
                flags.plans or None,
                config=flags.config,
                include_finished=bool(flags.plans),
                progress=progress,
            )
        self._tell(*report["notes"])
        stale = 0
        for plan in report["plans"]:
            name, is_named = self._workspace.name_of(plan["file"]), self._is_named(plan)
            if is_named and (plan["unreadable"] or not is_markdown(name)):
                cause = f"{plan['reasons'][0]}. {plan['next_step']}" if plan["unreadable"] else "it is not Markdown."
                raise UsageError(f"nothing was closed, because of {plan['file']}: {cause}")
            if not is_named and (plan["state"] not in states or is_template(name)):
                stale += plan["state"] == "stale"
            elif plan["state"] == "finished" and not flags.archive:
                self._tell(f"{plan['file']} is already finished: {plan['reasons'][0]}.")
            elif step := tools_own_step(self._project.plan(name)):
                self._tell(f"{plan['file']} is for its own tool to close: {step}.")
            else:
                yield plan
        if stale:
            self._tell(f"Passed over {counted(stale, 'stale plan')}; `{command('close')}` asks about each.")

    def _documents(self, plan: PlanStatus) -> list[str]:
        """A `design.md` beside `docs/plan.md` is no plan, and is left alone."""
        names = list(map(self._workspace.name_of, plan["documents"]))
        return [name for name in names if name in self._named or self._project.is_plan(name)] or names[:1]

    def _is_named(self, plan: PlanStatus) -> bool:
        names = self._documents(plan)
        by_its_folder = posixpath.dirname(names[0]) in self._named and is_own_folder(self._project, names)
        return by_its_folder or not self._named.isdisjoint(names)

    def _prepare(self, plan: PlanStatus, archives: bool) -> Closing | None:
        is_dropped = plan["state"] == "stale" or (self._flags.dropped and self._is_named(plan))
        prepared = closing_of(self._project, self._documents(plan), DROPPED if is_dropped else DONE, archives)
        return prepared if prepared.closed or prepared.moves else None

    def _closings(self, chosen: Iterable[tuple[PlanStatus, bool]]) -> tuple[list[Closing], dict[str, str]]:
        closings, refused = [], {}
        for plan, archives in chosen:
            try:
                closings.append(self._prepare(plan, archives))
            except UsageError as error:
                refused[self._documents(plan)[0]] = str(error)
        return list(filter(None, closings)), refused

    def _print_patch(self, draft: Draft) -> None:
        only_moved = (name for name in moved_files(self._workspace, draft.moves) if name not in draft.revisions)
        renames = [Revision(Source(name, ""), Source(draft.moves.new_name(name), "")) for name in only_moved]
        for revision in [*draft.revisions.values(), *renames]:
            emit_patch(diff_lines(revision))
        if not draft.revisions and not renames:
            self._tell("Nothing would be closed.")

    def _summary(self, closings: list[Closing], draft: Draft, unstaged: list[str]) -> Iterator[str]:
        shown = self._workspace.shown
        for each in closings:
            news = [f"closed as {each.word}"] * bool(each.closed)
            news += [f"moved to {shown(posixpath.dirname(new))}/" for new in list(each.moves.values())[:1]]
            yield f"{', '.join(map(shown, each.moves or each.closed))}: {', and '.join(news)}."
        own = {name for each in closings for name in each.names}
        yield from (
            f"{shown(after.name)}: updated to follow."
            for name, (_, after) in draft.revisions.items()
            if name not in own
        )
        if not closings:
            yield f"Nothing was closed. `{command('status')}` shows each plan's state."
        elif len(unstaged) > _LISTED_NAMES:
            yield f"Stage the {len(unstaged)} changed files before you commit; `git diff` shows them."
        elif unstaged:
            yield f"Stage before you commit: {shlex.join(['git', 'add', '--', *map(shown, unstaged)])}"
        elif self._workspace.is_git:
            yield "Nothing is committed yet; `git status` shows the change."
