"""What every gate's script does: check, fix, report."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from plan_gates import api
from plan_gates.cli.boundary import BLOCKED, PASSED, emit, emit_patch, guarded, processes, say, wants_colour
from plan_gates.cli.flags import Flags, parse_flags
from plan_gates.cli.progress import progress_line
from plan_gates.cli.revisions import published_commits, revisions_of
from plan_gates.core.errors import ChangedMeanwhile
from plan_gates.engine.registry import SAFETY, Gate
from plan_gates.engine.rules import UNREADABLE
from plan_gates.engine.run import Run
from plan_gates.repo.workspace import Workspace
from plan_gates.report import text
from plan_gates.report.notes import (
    AFTER_A_LEAKING_PUSH,
    as_arguments,
    closing_count,
    next_step,
    overview,
    skip_notes,
    what_to_stage,
)

if TYPE_CHECKING:
    from plan_gates.engine.fixing import Revision

_MAX_REPEATED_NAMES = 3  # With more files than this, the advice to run `plan-gates fix` names none.


class _AfterFixing(NamedTuple):
    report: api.Report  # on the files as they are left
    files_with_fixes: list[str]  # those that `--fix` wrote, or that `--diff` has a patch for


def gate_main(gate: Gate, about: str, own_flags: Sequence[str], argv: Sequence[str] | None) -> int:
    return guarded(gate.name, lambda words: check([gate], parse_flags(gate.name, about, own_flags, words)), argv)


def check(gates: Sequence[Gate], flags: Flags, texts: Mapping[str, bytes] | None = None) -> int:
    """Run the gates, fix what the flags ask for, print the report, and return the exit status.

    `texts` holds a plan that was read from stdin.
    """
    report = _check(gates, flags, texts or {})
    report, files_with_fixes = _fix_if_asked(report, gates, flags)
    emit(rendered(report, flags.format, gates, flags.verbose))
    _say_what_was_checked(report, gates, flags)
    blocking = report.blocking
    if flags.audit:  # An audit lists the findings, and fails only for a file that it could not read.
        blocking = [finding for finding in blocking if finding.kind == UNREADABLE.kind]
    if _prints_text(flags):
        _say_how_to_go_on(report, blocking, flags, is_from_stdin=bool(texts))
    if _is_a_hook(flags) and not flags.diff:
        for line in what_to_stage(report.run.workspace, files_with_fixes):
            say(line)
    return BLOCKED if files_with_fixes or blocking else PASSED


def _say_what_was_checked(report: api.Report, gates: Sequence[Gate], flags: Flags) -> None:
    for note in skip_notes(report.run, flags.verbose):
        say(note)
    if report.run.found_no_files and not report.run.checked:
        if not _is_a_hook(flags):  # most commits change no plan
            say("Nothing was checked: no plans were found. Name a file, or list its folder under `plans.include`.")
    elif len(gates) > 1 or flags.verbose:
        say(closing_count(report))


def _say_how_to_go_on(report: api.Report, blocking: list[api.Finding], flags: Flags, is_from_stdin: bool) -> None:
    for line in overview(report, _would_fix_help(report, flags), _is_a_hook(flags), _shared_flags(flags)):
        say(line)
    if flags.fix and _judges_commits(flags) and blocking:
        say("--fix changed nothing, since commits were judged and not your files.")
    in_history = [each for each in report.run.in_pushed_commits if each.severity.reaches(report.fail_on)]
    if in_history:
        say(AFTER_A_LEAKING_PUSH)
    # `plan-gates fix` edits files, so it can mend neither a past commit nor a plan from stdin.
    blocking_in_files = len(blocking) - len(in_history)
    if blocking_in_files > 0 and not is_from_stdin:
        checkout_flags = [f"--checkout={folder}" for folder in flags.checkout or ()]
        say(next_step([*_shared_flags(flags), *checkout_flags, *_files_for_fix(flags)]))


def _would_fix_help(report: api.Report, flags: Flags) -> bool:
    """Whether `--fix` was not given, and would be allowed to write."""
    if not report.findings or flags.fix:
        return False
    return not _judges_commits(flags) and not _is_merging(report.run)


def _prints_text(flags: Flags) -> bool:
    return flags.format in (None, "text")


def _judges_commits(flags: Flags) -> bool:
    """Whether a range or a push is being judged. The files on the disk are then not the ones that were read."""
    revisions = revisions_of(flags)
    return bool(revisions.from_ref or revisions.remote)


def _is_a_hook(flags: Flags) -> bool:
    return bool(flags.from_runner or flags.staged or flags.pre_push or os.environ.get("PRE_COMMIT"))


def _is_merging(run: Run) -> bool:
    """Whether a merge is under way. It brings in other people's plans, and a changed file would stop it."""
    repository = run.workspace.repository
    return bool(repository and repository.merge_heads)


def _shared_flags(flags: Flags) -> list[str]:
    """Return the flags that another command needs to see the same findings."""
    words = []
    if flags.strict:
        words.append("--strict")
    if flags.include_finished:
        words.append("--include-finished")
    if flags.config:
        words += ["--config", _from_working_folder(flags, flags.config)]
    return words


def _from_working_folder(flags: Flags, name: str) -> str:
    """Return a name that counts from `--root` as one that counts from the working folder."""
    return name if flags.root == "." else os.path.join(flags.root, name)


def _files_for_fix(flags: Flags) -> list[str]:
    """Return the files to name in the advice to run `plan-gates fix`. That command finds a hook's files itself."""
    if _is_a_hook(flags) or len(flags.files) > _MAX_REPEATED_NAMES:
        return []
    names = flags.files
    if not names and flags.root != ".":
        names = ["."]
    return as_arguments([_from_working_folder(flags, name) for name in names])


def _check(gates: Sequence[Gate], flags: Flags, texts: Mapping[str, bytes]) -> api.Report:
    revisions = revisions_of(flags)
    with progress_line() as progress:
        return api.check(
            flags.root,
            flags.files or None,
            texts=texts,
            config=flags.config,
            progress=progress,
            processes=processes(),
            gates=[gate.name for gate in gates],
            from_ref=revisions.from_ref,
            to_ref=revisions.to_ref,
            pushed=revisions.reads_git,  # The API says `pushed` for any reading of plans from git.
            remote=revisions.remote,
            published=published_commits(flags, revisions),
            staged=flags.staged,
            from_runner=flags.from_runner,
            baseline=not flags.no_baseline,
            fail_on=flags.fail_on,
            strict=flags.strict,
            include_finished=flags.include_finished,
            strict_design_refs=flags.strict_design_refs,
            sidecar=flags.sidecar,
            prd=flags.prd,
            checkouts=flags.checkout or (),
            verbose=flags.verbose,
        )


def _fix_if_asked(report: api.Report, gates: Sequence[Gate], flags: Flags) -> _AfterFixing:
    """Carry out `--fix` or `--diff`, if one was given and is allowed."""
    untouched = _AfterFixing(report, files_with_fixes=[])
    is_asked = flags.diff or flags.fix
    if not is_asked or not any(finding.edits for finding in report.run.findings):
        return untouched
    if flags.diff:  # This writes nothing, and so is always allowed.
        return _fix(report, gates, flags)
    if _judges_commits(flags):
        return untouched
    if _is_merging(report.run):
        say("--fix changed nothing, since a merge is under way.")
        return untouched
    return _fix(report, gates, flags)


def _fix(report: api.Report, gates: Sequence[Gate], flags: Flags) -> _AfterFixing:
    """Write the fixes or, for `--diff`, print them as a patch."""
    from plan_gates.engine.fixing import at_its_target, diff_lines, draft_fixes

    workspace = report.run.workspace

    def run_again(texts: dict[str, bytes]) -> Run:
        # A check takes names as the user would type them, and `shown` gives those.
        unsaved = {workspace.shown(name): content for name, content in (workspace.texts | texts).items()}
        return _check(gates, flags, unsaved).run

    fixes = draft_fixes(report.run, run_again)
    for name in fixes.refused:
        say(f"Not fixed: {workspace.shown(name)} is a link that leaves the repository.")
    if flags.diff:
        stream = sys.stdout if _prints_text(flags) else sys.stderr
        for change in fixes.changes:
            emit_patch(diff_lines(at_its_target(workspace, change)), stream)
        return _AfterFixing(report, [change.after.name for change in fixes.changes])
    written = {}
    for change in fixes.changes:
        if _write(workspace, change, flags):
            written[change.after.name] = change.after.to_bytes()
    remaining = fixes.remaining
    if len(written) < len(fixes.changes):  # The findings of a file that was not written are still there.
        remaining = run_again(written)
    return _AfterFixing(api.Report(remaining, report.fail_on), list(written))


def _write(workspace: Workspace, change: "Revision", flags: Flags) -> bool:
    """Write one file's fixes and list them, or say why not. Return whether the file was written."""
    from plan_gates.engine.fixing import changed_lines

    shown = workspace.shown(change.after.name)
    try:
        workspace.write(change.after.name, change.after.to_bytes(), was=change.before.to_bytes())
    except ChangedMeanwhile as error:
        if flags.staged:
            say(f"Not fixed: {shown} has changes that are not staged.")
        else:
            say(f"Not fixed: {error}")
        return False
    for line in changed_lines(change):
        deleted = "deleted: " if line.is_deleted else ""
        say(f"Fixed {shown}:{line.number}: {deleted}{line.text.strip()}")
    return True


def rendered(report: api.Report, form: str | None, gates: Sequence[Gate] = (), verbose: bool = False) -> str:
    """Return the report's findings in the format that `--format` names."""
    if form in (None, "text"):
        return text.render(report.run, report.fail_on, wants_colour(), with_summaries=len(gates) == 1 or verbose)
    from plan_gates.report import github, json_array, sarif, toon

    if form == "toon":
        return toon.render(report, as_leaks=list(gates) == [SAFETY])
    if form == "json":
        return json_array.render(report)
    render = sarif.render if form == "sarif" else github.render
    return render(report.run, report.fail_on)
