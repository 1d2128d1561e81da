"""What every gate's script does: select files, run, fix, report."""

import sys
from collections.abc import Callable, Sequence

from plan_gates.cli.boundary import BLOCKED, PASSED, emit, emit_patch, guarded, say, wants_colour
from plan_gates.cli.flags import Flags, parse_flags
from plan_gates.core.errors import ChangedMeanwhile
from plan_gates.core.findings import SEVERITIES, UNREADABLE, Severity
from plan_gates.engine.registry import SAFETY, Gate
from plan_gates.engine.run import Run, run_gates
from plan_gates.engine.selection import select_files
from plan_gates.engine.settings import open_workspace
from plan_gates.report.notes import closing_count, skip_notes


def gate_main(gate: Gate, about: str, own_flags: Sequence[str], argv: Sequence[str] | None) -> int:
    return guarded(gate.name, lambda words: check([gate], parse_flags(gate.name, about, own_flags, words)), argv)


def check(gates: Sequence[Gate], flags: Flags) -> int:
    workspace = open_workspace(flags.root, flags.files)
    files = select_files(workspace, gates, flags.files)
    fail_on = SEVERITIES[flags.fail_on]

    def run_once() -> Run:
        return run_gates(workspace, files, flags.options(), use_baseline=not flags.no_baseline)

    run, changed = run_once(), False
    if flags.fix or flags.diff:
        run, changed = _fix(run, run_once, flags)
    emit(_report(run, flags.format or "text", fail_on, as_leaks=list(gates) == [SAFETY]))
    for note in skip_notes(run, flags.options().verbose):
        say(note)
    if not any(files.values()):
        say("Nothing was checked: no plans were found. Name a file, or list its folder under `plans.include`.")
    elif len(gates) > 1 or flags.options().verbose:
        say(closing_count(run, fail_on))
    blocking = [finding for finding in run.blocking(fail_on) if not flags.audit or finding.kind == UNREADABLE.kind]
    return BLOCKED if changed or blocking else PASSED


def _fix(run: Run, run_again: Callable[[], Run], flags: Flags) -> tuple[Run, bool]:
    """The run to report, which describes the files as they are left, and whether there was anything to change."""
    from plan_gates.engine.fixing import at_its_target, diff_lines, draft_fixes

    workspace = run.workspace
    draft = draft_fixes(run, run_again)
    for name in draft.refused:
        say(f"Not fixed: {workspace.shown(name)} is a link that leaves the repository.")
    for change in draft.changes:
        if flags.diff:
            emit_patch(
                diff_lines(at_its_target(workspace, change)),
                sys.stdout if flags.format in (None, "text") else sys.stderr,
            )
        else:
            try:
                workspace.write(change.after.name, change.after.to_bytes(), was=change.before.to_bytes())
            except ChangedMeanwhile as error:
                say(f"Not fixed: {error}")
            else:
                say(f"Fixed {workspace.shown(change.after.name)}")
    return run if flags.diff else draft.remaining, bool(draft.changes)


def _report(run: Run, output_format: str, fail_on: Severity, as_leaks: bool) -> str:
    match output_format:
        case "json":
            from plan_gates.report import json_array

            return json_array.render(run)
        case "toon":
            from plan_gates.report import toon

            return toon.render(run, as_leaks)
        case "sarif":
            from plan_gates.report import sarif

            return sarif.render(run, fail_on)
        case "github":
            from plan_gates.report import github

            return github.render(run, fail_on)
        case _:
            from plan_gates.report import text

            return text.render(run, fail_on, wants_colour())
