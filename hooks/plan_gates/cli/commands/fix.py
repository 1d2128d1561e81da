"""The command `plan-gates fix` takes the user through the findings in a terminal."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from plan_gates import api
from plan_gates.cli.boundary import BLOCKED, INTERRUPTED, PASSED, processes, wants_colour
from plan_gates.cli.flags import CHECKOUT_FLAG
from plan_gates.cli.progress import progress_line
from plan_gates.core.errors import UsageError
from plan_gates.core.invocation import command, shell_line
from plan_gates.core.locations import is_outside
from plan_gates.core.text import counted
from plan_gates.engine.changed_plans import changed_plans, staged_in_part
from plan_gates.engine.registry import FILE_GATES, GATES, MOVES
from plan_gates.engine.settings import open_workspace
from plan_gates.fix.screen import BOLD, Screen
from plan_gates.fix.walk import Quit, Walk
from plan_gates.fix.worklist import Worklist
from plan_gates.repo.workspace import Workspace
from plan_gates.report.notes import skip_notes

_LISTED_FINDINGS = 10


def run(argv: list[str]) -> int:
    flags = _parser().parse_intermixed_args(argv)
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise UsageError(
            f"`fix` needs a terminal to ask on. Without one, `{command('check', '--fix')}` makes the safe fixes."
        )
    screen = Screen(wants_colour())
    work = _worklist(flags, screen)
    try:
        is_interrupted = _walk(work, screen)
        work.finish()
        _say_what_is_left(work, screen)
    finally:
        _say_what_to_stage(work, screen)
    if is_interrupted:
        return INTERRUPTED
    return BLOCKED if any(map(work.blocks, work.findings)) else PASSED


def _walk(work: Worklist, screen: Screen) -> bool:
    """Go through the findings until none is left or the user stops. Return whether the user pressed Ctrl-C."""
    try:
        Walk(work, screen).run()
    except Quit:
        pass
    except (EOFError, KeyboardInterrupt) as stop:
        screen.say()
        if work.changed:  # the check after the last change may not have ended
            work.check_again(work.changed)
        return isinstance(stop, KeyboardInterrupt)
    return False


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="plan-gates fix",
        description="Go through the findings in a terminal, and choose how to mend each.",
        epilog="Exit status: 0 if nothing blocks any more, 1 if something does, 2 for bad usage, 130 after Ctrl-C.",
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="files or folders (default: the plans you changed)")
    for flag in ("--strict", "--include-finished"):
        parser.add_argument(flag, action="store_true", help="as the hook is given it")
    parser.add_argument("--config", metavar="FILE", help="as the hook is given it")
    parser.add_argument("--checkout", **CHECKOUT_FLAG)
    return parser


def _worklist(flags: Namespace, screen: Screen) -> Worklist:
    """Return the findings to go through: those of the named files, or else those of the plans that the user changed.

    If the changed plans have none, the user is offered the findings of all the other plans.
    """
    workspace = open_workspace(".", flags.files, config=flags.config)
    gates = GATES if workspace.is_git else FILE_GATES
    check = partial(
        _check,
        gates=[gate.name for gate in gates],
        config=flags.config,
        strict=flags.strict,
        include_finished=flags.include_finished,
    )
    checkouts = flags.checkout or ()
    if flags.files or not workspace.is_git:
        screen.say("Checking the plans…")
        return Worklist(check, flags.files or None, checkouts)

    screen.say("Checking the plans that you changed…")
    names = [workspace.shown(name) for name in _plans_touched(workspace, flags.config)]
    changed = Worklist(check, names, checkouts)
    if changed.findings:
        wider = command("fix", ".")
        screen.say(f"These findings are in the plans that your changes touch. `{wider}` takes every plan.")
        return changed

    screen.say("Your changes bring no findings. Checking the other plans…")
    everything = Worklist(check, None, checkouts)
    if everything.findings and not _wants_to_see(everything.findings, screen):
        return changed  # which has no findings, so the walk ends at once
    return everything


def _plans_touched(workspace: Workspace, config: str | None) -> list[str]:
    """Return the staged plans, those that need a file which the commit removes, and then the edited and new ones."""
    moves = api.check(workspace.folder, gates=[MOVES.name], config=config)
    broken = [each.file for each in moves.run.findings if each.severity.reaches(moves.fail_on)]
    changed = changed_plans(workspace, FILE_GATES)
    return list(dict.fromkeys([*changed.in_git, *broken, *changed.on_disk]))


def _wants_to_see(findings: list[api.Finding], screen: Screen) -> bool:
    files = counted(len({finding.file for finding in findings}), "file")
    question = f"Go through {counted(len(findings), 'finding')} in {files} that you have not changed? [y/N]"
    with suppress(EOFError):
        return screen.ask(question).lower() in ("y", "yes")
    return False


def _check(names: Sequence[str] | None, **options: Any) -> api.Report:
    with progress_line() as progress:
        return api.check(".", names, progress=progress, processes=processes(), **options)


def _say_what_is_left(work: Worklist, screen: Screen) -> None:
    findings, run = work.findings, work.first.run
    blocking = list(filter(work.blocks, findings))
    screen.say()
    if findings:
        warnings = counted(len(findings) - len(blocking), "warning")
        screen.say(f"Left: {counted(len(blocking), 'blocking finding')}, {warnings}.", BOLD)
    elif run.checked:
        screen.say(f"No findings are left in the {counted(len(run.checked), 'file')} checked.", BOLD)
    for each in blocking[:_LISTED_FINDINGS]:
        screen.say(f"  {work.workspace.shown(each.file)}:{each.line}: {each.kind} {each.token}")
    if len(blocking) > _LISTED_FINDINGS:
        screen.say(f"  and {len(blocking) - _LISTED_FINDINGS} more")
    if run.found_no_files:
        screen.say("No plans were found. Name a file, or list its folder under `plans.include`.")
    if not run.checked:
        for note in skip_notes(run, verbose=False):
            screen.say(note)


def _say_what_to_stage(work: Worklist, screen: Screen) -> None:
    workspace, changed = work.workspace, work.changed
    for name in changed:
        screen.say(f"Changed {workspace.shown(name)}.")
    if not changed:
        screen.say("Nothing was changed.")
    # A plan is checked as the disk has it, and committed as the index has it.
    unstaged = dict.fromkeys([*changed, *staged_in_part(workspace)])
    names = [workspace.shown(name) for name in unstaged if not is_outside(name)]
    if workspace.is_git and names:
        dashes = ["--"] if any(name.startswith("-") for name in names) else []
        screen.say(f"Stage before you commit: {shell_line(['git', 'add', *dashes, *names])}", BOLD)
