"""Shows why each plan looks over, and asks what to do with it."""

from collections.abc import Callable, Iterator, Sequence

from plan_gates.cli.boundary import emit, wants_colour
from plan_gates.core.errors import UsageError
from plan_gates.fix.screen import BOLD, RED, Option, Screen
from plan_gates.fix.walk import new_lines
from plan_gates.repo.workspace import Workspace
from plan_gates.report import status_words as words
from plan_gates.report.status_text import StatusText
from plan_gates.status.close.drafting import Closing
from plan_gates.status.fields import PlanStatus, StatusReport

Prepare = Callable[[PlanStatus, bool], Closing | None]  # whether to archive; None if there is nothing to do

_SKIP, _IN_FULL = Option("Skip", "s"), Option("View its tasks and files", "v")
_QUIT = Option("Quit, and close those chosen so far", "q")
_LISTED = 8


class CloseWalk:
    def __init__(self, workspace: Workspace, prepare: Prepare, archives: bool) -> None:
        self._workspace = workspace
        self._prepare = prepare
        self._archives = archives
        self._screen = Screen(wants_colour())

    def choices(self, plans: Sequence[PlanStatus]) -> Iterator[tuple[PlanStatus, bool]]:
        """Yield each plan to close, and whether to archive it. Raises EOFError if the input ends."""
        waiting = list(plans)
        while waiting:
            plan = waiting[0]
            self._show(plan, len(waiting))
            ways = dict(self._ways_to_close(plan))
            built = [each for each in waiting if each["state"] == "built"]
            verb = "Close and archive" if self._archives else "Close"
            every = Option(f"{verb} all {len(built)} that are built", "b")
            menu = [*ways, _SKIP, *[every] * (len(built) > 1), _IN_FULL, _QUIT]
            while (picked := menu[self._screen.choose(menu)]) is _IN_FULL:
                report = StatusReport(plans=[plan], finished_left_out=0, notes=[])
                emit(StatusText(wants_colour(), None, whole_lists=True).render(report, in_full=True))
            if picked is _QUIT:
                return
            if picked is every:
                yield from ((each, self._archives) for each in built)
                waiting = [each for each in waiting if each["state"] != "built"]
                continue
            if picked is not _SKIP:
                yield plan, ways[picked]
            del waiting[0]

    def _show(self, plan: PlanStatus, left: int) -> None:
        say = self._screen.say
        say()
        say(f"({left} to go) {plan['file']}: {words.state_name(plan)}", BOLD)
        say(words.about(plan))
        telling = [each for each in plan["files"] if each["evidence"] is not None or each["outcome"] == "gone"]
        # What speaks against its state comes first, so that no cut hides it.
        telling.sort(key=lambda each: (plan["state"] == "stale" and each["outcome"] != "gone", bool(each["evidence"])))
        for role, outcome, path in map(words.file_cells, telling[:_LISTED]):
            say(f"  {role:<7} {outcome:<9} {path}")
        if len(telling) > _LISTED:
            say(f"  and {len(telling) - _LISTED} more")
        say()

    def _ways_to_close(self, plan: PlanStatus) -> Iterator[tuple[Option, bool]]:
        workspace = self._workspace
        for archives in (False, True):
            try:
                closing = self._prepare(plan, archives)
            except UsageError as error:
                self._screen.say(f"It cannot be {'archived' if archives else 'closed'}: {error}", RED)
                return
            if closing and not archives:
                lines = (
                    line for name, after in closing.closed.items() for line in new_lines(workspace.read(name), after)
                )
                yield Option(f"Close it as {closing.word}", "c", tuple(lines)), False
            elif closing and closing.moves:
                places = tuple(f"to {workspace.shown(new)}" for new in closing.moves.values())
                yield Option("Close it and archive it" if closing.closed else "Archive it", "a", places), True
