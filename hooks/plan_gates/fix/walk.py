"""Shows each finding with its choices, and carries out the one that the user picks."""

from functools import partial

from plan_gates.api import Edit, Finding
from plan_gates.core.errors import UsageError
from plan_gates.core.findings import fault_of
from plan_gates.core.source import Source
from plan_gates.engine.fixing import Revision, changed_lines, diff_lines
from plan_gates.fix.choices import Choice, Mender, Remedy
from plan_gates.fix.launching import open_in_editor
from plan_gates.fix.screen import BOLD, GREEN, RED, Option, Screen
from plan_gates.fix.vouching import folders_to_ask_about
from plan_gates.fix.worklist import Worklist

_EDIT, _SKIP, _QUIT = Option("Open your editor there", "e"), Option("Skip", "s"), Option("Quit", "q")
_SKIP_FILE = Option("Skip the rest of this file", "f")
_PREVIEWED_LINES = 4  # a longer change is shown in full once it is picked, and then has to be confirmed


class Quit(Exception):
    """The user wants to stop."""


class Walk:
    """One session of `plan-gates fix`."""

    def __init__(self, work: Worklist, screen: Screen) -> None:
        self._work = work
        self._screen = screen

    def run(self) -> None:
        """Take the user through the findings. Raises Quit, EOFError or KeyboardInterrupt if the user stops early."""
        self._ask_about_checkouts()
        self._offer_safe_fixes()
        was_blocking = False
        while waiting := self._work.waiting:
            was_stale = self._work.refresh(waiting[0].file)
            if was_stale:  # The waiting findings may have changed.
                continue
            if was_blocking and not any(map(self._work.blocks, self._work.findings)):
                self._screen.say()
                self._screen.say("Nothing blocks now. The rest are warnings, so you may quit here.", GREEN)
            was_blocking = self._work.blocks(waiting[0])
            self._offer_choices(waiting)

    def _ask_about_checkouts(self) -> None:
        confirmed = []
        for folder in folders_to_ask_about(self._work):
            self._screen.say()
            self._screen.say(f"A plan names {folder}, which git does not list as a checkout on this machine.")
            if self._screen.ask("Is that this repository, as the plan's author has it? [y/N]").lower() in ("y", "yes"):
                confirmed.append(folder)
        if confirmed:
            self._work.vouch_for(confirmed)

    def _offer_safe_fixes(self) -> None:
        changes = self._work.safe_fixes().changes
        if not changes:
            return
        self._screen.say()
        self._screen.say("These changes have one right answer:", BOLD)
        for change in changes:
            self._screen.say(self._work.workspace.shown(change.before.name), BOLD)
            self._show_change(change)
        make_all = Option("Make them all")
        picked = self._pick([make_all, Option("Decide one by one", "s"), _QUIT])
        if picked is _QUIT:
            raise Quit
        if picked is make_all:
            for change in changes:
                self._write(change)
            self._work.check_again([change.before.name for change in changes])

    def _offer_choices(self, waiting: list[Finding]) -> None:
        """Show the first of the waiting findings, and do what the user picks."""
        work, finding = self._work, waiting[0]
        source = work.sources.get(finding.file)  # an unreadable file has none
        choices = []
        if source:
            mender = Mender(work.report, source, partial(work.findings_with, finding.file))
            choices = mender.choices(finding)
        in_this_file = [each for each in waiting if each.file == finding.file]
        menu = _menu(choices, can_skip_file=1 < len(in_this_file) < len(waiting))
        place = f"({len(waiting)} to go) {work.workspace.shown(finding.file)}:{finding.line}:{finding.column}:"
        self._screen.show(place, finding, source, work.blocks(finding))
        options = [_as_option(each) for each in menu]
        picked = menu[self._screen.choose(options)]
        if isinstance(picked, Choice):
            self._take(picked, finding)
        elif picked is _EDIT:
            self._edit(finding)
        elif picked is _QUIT:
            raise Quit
        elif picked is _SKIP_FILE:
            for each in in_this_file:
                work.skip(each)
        else:
            work.skip(finding)

    def _pick(self, options: list[Option]) -> Option:
        return options[self._screen.choose(options)]

    def _take(self, choice: Choice, finding: Finding) -> None:
        """Write the choice's change, unless the user goes back, and check what it may have settled."""
        edits = self._with_the_users_reason(choice)
        if not edits:
            return
        change = Revision(choice.source, choice.source.edited(edits))
        if not self._is_confirmed(change):
            return
        before = self._of_the_same_kind(finding)
        is_written = self._write(change)
        if is_written:
            self._screen.say(f"Wrote {self._work.workspace.shown(change.before.name)}.", GREEN)
        if choice.remedy is Remedy.SETTING:
            self._work.check_again({each.file for each in before})
        else:
            self._work.check_again([finding.file])
        if is_written:
            settled = len(before) - len(self._of_the_same_kind(finding))
            if settled > 1:
                self._screen.say(f"That settled {settled} findings.")

    def _is_confirmed(self, change: Revision) -> bool:
        """Whether the user wants the change. Only one that was too long for the menu's preview is asked about."""
        lines = new_lines(change.before, change.after)
        if len(lines) <= _PREVIEWED_LINES:
            return True
        self._screen.say()
        write = Option(f"Write these {len(lines)} lines", preview=lines)
        return self._pick([write, Option("Go back", "b")]) is write

    def _of_the_same_kind(self, finding: Finding) -> list[Finding]:
        return [each for each in self._work.findings if fault_of(each.kind) == fault_of(finding.kind)]

    def _with_the_users_reason(self, choice: Choice) -> tuple[Edit, ...]:
        """Return the choice's edits, after asking for a reason if they need one. Return none if the user gives none."""
        if choice.with_reason is None:
            return choice.edits
        while reason := self._screen.ask(f"{choice.question} (Enter goes back)"):
            if reason.isprintable() and (edit := choice.with_reason(reason)):
                return (edit,)
            self._screen.say("That would not work there. Give a few plain words, with no markup and no paths.")
        return ()

    def _edit(self, finding: Finding) -> None:
        try:
            self._work.watch(finding.file)
            self._work.has_opened_an_editor = True
            path = self._work.workspace.path(finding.file)
            open_in_editor(path, finding.line, if_it_fails="the plan may be as it was")
        except (UsageError, OSError) as error:
            self._screen.say(str(error), RED)
        self._work.check_again([finding.file])

    def _write(self, change: Revision) -> bool:
        """Write the change, or tell the user why that failed. Return whether it was written."""
        try:
            self._work.write(*change)
        except UsageError as error:
            self._screen.say(str(error).removesuffix(" Run the command again."), RED)
            return False
        return True

    def _show_change(self, change: Revision) -> None:
        _, _, _, *lines = diff_lines(change)  # the first three name the file
        for line in lines:
            if line.startswith("-"):
                self._screen.say(f"  - {line[1:].rstrip()}")
            elif line.startswith("+"):
                self._screen.say(f"  + {line[1:].rstrip()}", GREEN)


def _menu(choices: list[Choice], can_skip_file: bool) -> list[Choice | Option]:
    """Return a finding's menu. Where no choice corrects the plan, editing it comes before silencing the finding."""
    menu: list[Choice | Option]
    if any(each.remedy in (Remedy.SAFE_FIX, Remedy.CORRECTION) for each in choices):
        menu = [*choices, _EDIT, _SKIP]
    else:
        menu = [_EDIT, *choices, _SKIP]
    if can_skip_file:
        menu.append(_SKIP_FILE)
    return [*menu, _QUIT]


def _as_option(entry: Choice | Option) -> Option:
    """Return an entry of the menu as the screen shows it. A choice gets a preview of the lines that it writes."""
    if isinstance(entry, Option):
        return entry
    lines = new_lines(entry.source, entry.source.edited(entry.edits))
    if len(lines) > _PREVIEWED_LINES:
        shown = lines[: _PREVIEWED_LINES - 1]
        lines = [*shown, f"and {len(lines) - len(shown)} more lines, which are shown first"]
    return Option(entry.title, preview=lines)


def new_lines(before: Source, after: Source) -> list[str]:
    """Return each line that a change writes or deletes, with its number, as a preview shows it."""
    return [
        f"{line.number} is deleted: {line.text}" if line.is_deleted else f"{line.number} | {line.text}"
        for line in changed_lines(Revision(before, after))
    ]
