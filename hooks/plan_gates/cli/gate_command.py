"""What every gate's script does: check, fix, report."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from plan_gates import api
from plan_gates.cli.boundary import BLOCKED, PASSED, emit, emit_patch, guarded, processes, say, wants_colour
from plan_gates.cli.flags import Flags, parse_flags
from plan_gates.cli.progress import progress_line
from plan_gates.core.errors import ChangedMeanwhile, UsageError
from plan_gates.engine.registry import SAFETY, Gate
from plan_gates.engine.rules import UNREADABLE
from plan_gates.engine.run import Run
from plan_gates.repo.workspace import View, Workspace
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


def gate_main(gate: Gate, about: str, own_flags: Sequence[str], argv: Sequence[str] | None) -> int:
    return guarded(gate.name, lambda words: check([gate], parse_flags(gate.name, about, own_flags, words)), argv)


def check(gates: Sequence[Gate], flags: Flags, texts: Mapping[str, bytes] | None = None) -> int:
    """Run the gates, fix what the flags ask for, print the report, and return the exit status.

    `texts` holds a plan that was read from stdin.
    """
    report = _check(gates, flags, texts or {})
    report, changed = _fix_if_asked(report, gates, flags)
    emit(rendered(report, flags.format, gates, flags.verbose))
    _say_what_was_checked(report, gates, flags)
    blocking = report.blocking
    if flags.audit:
        blocking = [finding for finding in blocking if finding.kind == UNREADABLE.kind]
    if _prints_text(flags):
        _say_how_to_go_on(report, blocking, flags, is_from_stdin=bool(texts))
    if _is_a_hook(flags) and not flags.diff:
        for line in what_to_stage(report.run.workspace, changed):
            say(line)
    return BLOCKED if changed or blocking else PASSED


def _say_what_was_checked(report: api.Report, gates: Sequence[Gate], flags: Flags) -> None:
    for note in skip_notes(report.run, flags.verbose):
        say(note)
    if report.run.found_no_files and not report.run.checked:
        if not _is_a_hook(flags):  # most commits change no plan
            say("Nothing was checked: no plans were found. Name a file, or list its folder under `plans.include`.")
    elif len(gates) > 1 or flags.verbose:
        say(closing_count(report))


def _say_how_to_go_on(report: api.Report, blocking: list[api.Finding], flags: Flags, is_from_stdin: bool) -> None:
    for line in overview(report, _would_fix_help(report, flags), _is_a_hook(flags), _options(flags)):
        say(line)
    if flags.fix and _judges_commits(flags) and blocking:
        say("--fix changed nothing, since commits were judged and not your files.")
    in_history = [each for each in report.run.in_pushed_commits if each.severity.reaches(report.fail_on)]
    if in_history:
        say(AFTER_A_LEAKING_PUSH)
    # `plan-gates fix` edits files, so it can mend neither a past commit nor a plan from stdin.
    blocking_in_files = len(blocking) - len(in_history)
    if blocking_in_files > 0 and not is_from_stdin:
        vouched_for = [f"--checkout={folder}" for folder in flags.checkout or ()]
        say(next_step([*_options(flags), *vouched_for, *_files_for_fix(flags)]))


def _would_fix_help(report: api.Report, flags: Flags) -> bool:
    """Whether `--fix` was not given, and would be allowed to write."""
    if not report.findings or flags.fix:
        return False
    return not _judges_commits(flags) and not _is_merging(report.run)


def _prints_text(flags: Flags) -> bool:
    return flags.format in (None, "text")


def _judges_commits(flags: Flags) -> bool:
    """Whether a range or a push is being judged. The files on the disk are then not the ones that were read."""
    return bool(_view(flags).from_ref or _remote(flags))


def _is_a_hook(flags: Flags) -> bool:
    return bool(flags.from_runner or flags.staged or flags.pre_push or os.environ.get("PRE_COMMIT"))


def _is_merging(run: Run) -> bool:
    """Whether a merge is under way. It brings in other people's plans, and a changed file would stop it."""
    repository = run.workspace.repository
    return bool(repository and repository.merge_heads)


def _options(flags: Flags) -> list[str]:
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
    view = _view(flags)
    with progress_line() as progress:
        return api.check(
            flags.root,
            flags.files or None,
            texts=texts,
            config=flags.config,
            progress=progress,
            processes=processes(),
            gates=[gate.name for gate in gates],
            from_ref=view.from_ref,
            to_ref=view.to_ref,
            pushed=view.reads_git,  # This is the API's name for reading the plans from git, in a push or not.
            remote=_remote(flags),
            published=_published(flags, view),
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


def _remote(flags: Flags) -> str | None:
    """Return the remote, if a push is being judged."""
    if flags.pre_push:
        return flags.pre_push
    if flags.from_ref or flags.staged:  # The flags outrank what a hook runner says.
        return None
    return os.environ.get("PRE_COMMIT_REMOTE_NAME") or None


def _published(flags: Flags, view: View) -> Sequence[str] | None:
    """Return the commits that the remote has, if a push is being judged."""
    remote = _remote(flags)
    if remote is None or flags.pre_push:
        return flags.published
    from plan_gates.cli.pre_push import published_under_a_runner

    return published_under_a_runner(flags.root, remote, view.from_ref)


def _view(flags: Flags) -> View:
    """Return the commits that the flags name, or else those that a hook runner is judging."""
    if flags.to_ref and not (flags.from_ref or flags.pre_push):
        raise UsageError("--to-ref needs --from-ref.")
    if flags.staged and flags.from_ref:
        raise UsageError("give either --staged, or --from-ref.")
    if flags.from_ref or flags.staged or flags.pre_push:
        return View(from_ref=flags.from_ref, to_ref=flags.to_ref, reads_git=True)
    return _view_of_the_runner()


def _view_of_the_runner() -> View:
    """Return the commits that pre-commit or prek names in the environment. Without any, the index is judged."""
    from_ref = os.environ.get("PRE_COMMIT_FROM_REF") or None
    to_ref = os.environ.get("PRE_COMMIT_TO_REF") or None
    if os.environ.get("PRE_COMMIT_REMOTE_NAME"):
        # The first push of a history has no refs to compare, only the branch.
        to_ref = to_ref or os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
        return View(from_ref=from_ref, to_ref=to_ref, reads_git=True)
    if from_ref:
        return View(from_ref=from_ref, to_ref=to_ref, reads_git=True)
    return View()


def _fix_if_asked(report: api.Report, gates: Sequence[Gate], flags: Flags) -> tuple[api.Report, list[str]]:
    """Carry out `--fix` or `--diff` where that is allowed. The result is that of `_fix`."""
    if not (flags.diff or flags.fix) or not any(finding.edits for finding in report.run.findings):
        return report, []
    if flags.diff:  # This writes nothing, and so is always allowed.
        return _fix(report, gates, flags)
    if _judges_commits(flags):
        return report, []
    if _is_merging(report.run):
        say("--fix changed nothing, since a merge is under way.")
        return report, []
    return _fix(report, gates, flags)


def _fix(report: api.Report, gates: Sequence[Gate], flags: Flags) -> tuple[api.Report, list[str]]:
    """Make or show the fixes. Return a report on the files as they are left, and the names of those that change."""
    from plan_gates.engine.fixing import at_its_target, diff_lines, draft_fixes

    workspace = report.run.workspace

    def run_again(texts: dict[str, bytes]) -> Run:
        unsaved = {workspace.shown(name): content for name, content in (workspace.texts | texts).items()}
        return _check(gates, flags, unsaved).run

    fixes = draft_fixes(report.run, run_again)
    for name in fixes.refused:
        say(f"Not fixed: {workspace.shown(name)} is a link that leaves the repository.")
    if flags.diff:
        stream = sys.stdout if _prints_text(flags) else sys.stderr
        for change in fixes.changes:
            emit_patch(diff_lines(at_its_target(workspace, change)), stream)
        return report, [change.after.name for change in fixes.changes]
    written = {}
    for change in fixes.changes:
        if _write(workspace, change, flags):
            written[change.after.name] = change.after.to_bytes()
    remaining = fixes.remaining
    if len(written) < len(fixes.changes):  # The findings of a file that was not written are still there.
        remaining = run_again(written)
    return api.Report(remaining, report.fail_on), list(written)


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
