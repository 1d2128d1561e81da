"""Shows why each plan looks over, and asks what to do with it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plan_gates.cli.boundary import emit, wants_colour
from plan_gates.core.errors import UsageError
from plan_gates.fix.screen import BOLD, RED, Option, Screen
from plan_gates.fix.walk import new_lines
from plan_gates.project.project import Project
from plan_gates.report import status_words as words
from plan_gates.report.status_text import StatusText
from plan_gates.status.close.archives import Archives
from plan_gates.status.close.candidates import NEUTRAL, ClosingCandidate
from plan_gates.status.close.closing import Closing, closing_in_place
from plan_gates.status.fields import FileStatus, PlanStatus, StatusReport

_CLOSE, _ARCHIVE, _CLOSE_ALL = "c", "a", "b"  # the letters of the options whose titles vary
_SKIP = Option("Skip", "s")
_VIEW = Option("View its tasks and files", "v")
_QUIT = Option("Quit, and close those chosen so far", "q")
_MOST_LISTED_FILES = 8


class PlanToClose(NamedTuple):
    """A plan that the user, or `--yes`, has chosen to close."""

    candidate: ClosingCandidate
    archives: bool  # whether the plan is also moved to the archive


class CloseWalk:
    def __init__(self, project: Project, archives: Archives, *, archives_all: bool) -> None:
        """With `archives_all`, the option that closes all the surely built plans archives them too."""
        self._project = project
        self._archives = archives
        self._archives_all = archives_all
        self._screen = Screen(wants_colour())

    def choices(self, candidates: Sequence[ClosingCandidate]) -> Iterator[PlanToClose]:
        """Ask about each plan, and yield those that the user chooses. Raises EOFError if the input ends."""
        waiting = list(candidates)
        while waiting:
            self._show(waiting[0], len(waiting))
            surely_built = [each for each in waiting if each.is_surely_built]
            picked = self._ask(waiting[0], len(surely_built))
            if picked is _QUIT:
                return
            if picked.letter == _CLOSE_ALL:
                yield from (PlanToClose(each, archives=self._archives_all) for each in surely_built)
                waiting = [each for each in waiting if not each.is_surely_built]
                continue
            candidate = waiting.pop(0)
            if picked is not _SKIP:
                yield PlanToClose(candidate, archives=picked.letter == _ARCHIVE)

    def _show(self, candidate: ClosingCandidate, left: int) -> None:
        say, row = self._screen.say, candidate.row
        say()
        say(f"({left} to go) {row['file']}: {words.state_name(row)}", BOLD)
        say(words.about(row))
        if candidate.doubt:
            say(f"It may not be fully built: {candidate.doubt}.", RED)
        files = _telling_files(row)
        for role, outcome, path in map(words.file_cells, files[:_MOST_LISTED_FILES]):
            say(f"  {role:<7} {outcome:<9} {path}")
        if len(files) > _MOST_LISTED_FILES:
            say(f"  and {len(files) - _MOST_LISTED_FILES} more")
        say()

    def _ask(self, candidate: ClosingCandidate, surely_built: int) -> Option:
        """Offer the menu until the user picks something other than a view of the plan."""
        menu = [*self._ways_to_close(candidate), _SKIP]
        if surely_built > 1:
            verb = "Close and archive" if self._archives_all else "Close"
            menu.append(Option(f"{verb} all {surely_built} that are surely built", _CLOSE_ALL))
        menu += [_VIEW, _QUIT]
        while (picked := menu[self._screen.choose(menu)]) is _VIEW:
            report = StatusReport(plans=[candidate.row], finished_left_out=0, notes=[])
            emit(StatusText(wants_colour(), None, whole_lists=True).render(report, in_full=True))
        return picked

    def _ways_to_close(self, candidate: ClosingCandidate) -> Iterator[Option]:
        """Yield the options to close the plan and to archive it, or say why one of them is not on offer."""
        try:
            closing = closing_in_place(self._project, candidate.names, candidate.word)
        except UsageError as error:
            self._screen.say(f"It cannot be closed: {error}", RED)
            return
        if closing.closed:
            label = "Close it" if closing.word == NEUTRAL else f"Close it as {closing.word}"
            yield Option(label, _CLOSE, self._changed_lines(closing))
        try:
            moves = self._archives.moves_for(candidate.names)
        except UsageError as error:
            self._screen.say(f"It cannot be archived: {error}", RED)
            return
        if moves:
            places = tuple(f"to {self._project.workspace.shown(new)}" for new in moves.values())
            yield Option("Close it and archive it" if closing.closed else "Archive it", _ARCHIVE, places)

    def _changed_lines(self, closing: Closing) -> tuple[str, ...]:
        read = self._project.workspace.read
        return tuple(line for name, after in closing.closed.items() for line in new_lines(read(name), after))


def _telling_files(row: PlanStatus) -> list[FileStatus]:
    """Return the files that bear on the plan's state. A long list is cut, so the gone and the undone come first."""
    gone, undone, done = [], [], []
    for file in row["files"]:
        if file["outcome"] == "gone":
            gone.append(file)
        elif file["evidence"] is False:  # None would mean that the file tells nothing either way.
            undone.append(file)
        elif file["evidence"] is True:
            done.append(file)
    if row["state"] == "stale":  # The gone files are what makes it stale.
        return [*gone, *undone, *done]
    return [*undone, *gone, *done]
