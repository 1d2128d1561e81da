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
    def __init__(self, work: Worklist, screen: Screen) -> None:
        self._work = work
        self._screen = screen

    def run(self) -> None:
        """Raises Quit, EOFError or KeyboardInterrupt if the user stops early."""
        self._ask_about_checkouts()
        self._offer_safe_fixes()
        was_blocking = False
        while waiting := self._work.waiting:
            if self._work.refresh(waiting[0].file):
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
        options = [Option("Make them all"), Option("Decide one by one", "s"), _QUIT]
        picked = self._screen.choose(options)
        if options[picked] is _QUIT:
            raise Quit
        if picked == 0:
            for change in changes:
                self._write(change)
            self._work.check_again([change.before.name for change in changes])

    def _offer_choices(self, waiting: list[Finding]) -> None:
        work, finding = self._work, waiting[0]
        source = work.sources.get(finding.file)  # an unreadable file has none
        choices = (
            Mender(work.report, source, partial(work.findings_with, finding.file)).choices(finding) if source else []
        )
        # Where nothing corrects the plan, editing it comes before silencing the finding.
        corrections = [each for each in choices if each.remedy in (Remedy.SAFE_FIX, Remedy.CORRECTION)]
        in_this_file = [each for each in waiting if each.file == finding.file]
        menu: list[Choice | Option] = [*choices, _EDIT] if corrections else [_EDIT, *choices]
        menu += [_SKIP, _SKIP_FILE, _QUIT] if 1 < len(in_this_file) < len(waiting) else [_SKIP, _QUIT]
        place = f"({len(waiting)} to go) {work.workspace.shown(finding.file)}:{finding.line}:{finding.column}:"
        self._screen.show(place, finding, source, work.blocks(finding))
        picked = menu[self._screen.choose([each if isinstance(each, Option) else _with_preview(each) for each in menu])]
        if isinstance(picked, Choice):
            self._take(picked, finding)
        elif picked is _EDIT:
            self._edit(finding)
        elif picked is _QUIT:
            raise Quit
        else:
            for each in in_this_file if picked is _SKIP_FILE else [finding]:
                work.skip(each)

    def _take(self, choice: Choice, finding: Finding) -> None:
        work = self._work
        if not (edits := self._with_the_users_reason(choice)):
            return
        change = Revision(choice.source, choice.source.edited(edits))
        if len(lines := new_lines(*change)) > _PREVIEWED_LINES:
            self._screen.say()
            if self._screen.choose([Option(f"Write these {len(lines)} lines", preview=lines), Option("Go back", "b")]):
                return
        before = self._alike(finding)
        if is_written := self._write(change):
            self._screen.say(f"Wrote {work.workspace.shown(change.before.name)}.", GREEN)
        work.check_again({each.file for each in before} if choice.remedy is Remedy.SETTING else [finding.file])
        if is_written and (settled := len(before) - len(self._alike(finding))) > 1:
            self._screen.say(f"That settled {settled} findings.")

    def _alike(self, finding: Finding) -> list[Finding]:
        return [each for each in self._work.findings if fault_of(each.kind) == fault_of(finding.kind)]

    def _with_the_users_reason(self, choice: Choice) -> tuple[Edit, ...]:
        """Return no edits if the user gives no reason."""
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
        try:
            self._work.write(*change)
        except UsageError as error:
            self._screen.say(str(error).removesuffix(" Run the command again."), RED)
            return False
        return True

    def _show_change(self, change: Revision) -> None:
        _, _, _, *lines = diff_lines(change)  # the first three name the file
        for line in lines:
            if line.startswith(("-", "+")):
                self._screen.say(f"  {line[0]} {line[1:].rstrip()}", GREEN if line[0] == "+" else "")


def _with_preview(choice: Choice) -> Option:
    lines = new_lines(choice.source, choice.source.edited(choice.edits))
    if len(lines) > _PREVIEWED_LINES:
        lines[_PREVIEWED_LINES - 1 :] = [f"and {len(lines) - _PREVIEWED_LINES + 1} more lines, which are shown first"]
    return Option(choice.title, preview=lines)


def new_lines(before: Source, after: Source) -> list[str]:
    """Return each line that a change writes or deletes, with its number, as a preview shows it."""
    return [
        f"{line.number} is deleted: {line.text}" if line.is_deleted else f"{line.number} | {line.text}"
        for line in changed_lines(Revision(before, after))
    ]
