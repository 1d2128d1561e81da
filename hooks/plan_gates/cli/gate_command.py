"""What every gate's script does: check, fix, report."""

import os
import sys
from collections.abc import Mapping, Sequence

from plan_gates import api
from plan_gates.cli.boundary import BLOCKED, PASSED, emit, emit_patch, guarded, processes, say, wants_colour
from plan_gates.cli.flags import Flags, parse_flags
from plan_gates.cli.progress import progress_line
from plan_gates.core.errors import ChangedMeanwhile, UsageError
from plan_gates.engine.registry import SAFETY, Gate
from plan_gates.engine.rules import UNREADABLE
from plan_gates.engine.run import Run
from plan_gates.repo.workspace import View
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

_MAX_REPEATED_NAMES = 3


def gate_main(gate: Gate, about: str, own_flags: Sequence[str], argv: Sequence[str] | None) -> int:
    return guarded(gate.name, lambda words: check([gate], parse_flags(gate.name, about, own_flags, words)), argv)


def check(gates: Sequence[Gate], flags: Flags, texts: Mapping[str, bytes] | None = None) -> int:
    report = _check(gates, flags, texts or {})
    judges_commits = bool(_view(flags).from_ref or _remote(flags))
    changed: list[str] = []
    if (flags.diff or flags.fix) and any(each.edits for each in report.run.findings):
        # Between two commits, the files on the disk are not the ones that were judged.
        if flags.diff or not (judges_commits or _is_merging(report.run)):
            report, changed = _fix(report, gates, flags)
        elif not judges_commits:
            say("--fix changed nothing, since a merge is under way.")
    emit(rendered(report, flags.format, gates, flags.verbose))
    for note in skip_notes(report.run, flags.verbose):
        say(note)
    if report.run.found_no_files and not report.run.checked:
        if not _is_a_hook(flags):  # most commits change no plan
            say("Nothing was checked: no plans were found. Name a file, or list its folder under `plans.include`.")
    elif len(gates) > 1 or flags.verbose:
        say(closing_count(report))
    blocking = [finding for finding in report.blocking if not flags.audit or finding.kind == UNREADABLE.kind]
    if flags.format in (None, "text"):
        can_fix = bool(report.findings) and not (flags.fix or judges_commits or _is_merging(report.run))
        for line in overview(report, can_fix, _is_a_hook(flags), _options(flags)):
            say(line)
        if flags.fix and judges_commits and blocking:
            say("--fix changed nothing, since commits were judged and not your files.")
        in_history = [each for each in report.run.in_pushed_commits if each.severity.reaches(report.fail_on)]
        if in_history:
            say(AFTER_A_LEAKING_PUSH)
        if len(blocking) > len(in_history) and not texts:  # a plan from stdin has no file to mend
            vouched_for = [f"--checkout={folder}" for folder in flags.checkout or ()]
            say(next_step([*_options(flags), *vouched_for, *_files_for_fix(flags)]))
    if _is_a_hook(flags) and not flags.diff:
        for line in what_to_stage(report.run.workspace, changed):
            say(line)
    return BLOCKED if changed or blocking else PASSED


def _is_a_hook(flags: Flags) -> bool:
    return bool(flags.from_runner or flags.staged or flags.pre_push or os.environ.get("PRE_COMMIT"))


def _is_merging(run: Run) -> bool:
    """A merge brings in other people's plans, and a changed file would stop it."""
    repository = run.workspace.repository
    return bool(repository and repository.merge_heads)


def _options(flags: Flags) -> list[str]:
    """Return the flags that another command needs to see the same findings."""
    words = ["--strict"] * flags.strict + ["--include-finished"] * flags.include_finished
    if flags.config:
        words += ["--config", flags.config if flags.root == "." else os.path.join(flags.root, flags.config)]
    return words


def _files_for_fix(flags: Flags) -> list[str]:
    """`plan-gates fix` finds a hook's files itself."""
    if _is_a_hook(flags) or len(flags.files) > _MAX_REPEATED_NAMES:
        return []
    return as_arguments(
        flags.files if flags.root == "." else [os.path.join(flags.root, name) for name in flags.files or ["."]]
    )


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
            pushed=view.reads_git,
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
    named_by_runner = None if flags.from_ref or flags.staged else os.environ.get("PRE_COMMIT_REMOTE_NAME")
    return flags.pre_push or named_by_runner or None


def _published(flags: Flags, view: View) -> Sequence[str] | None:
    """Return the commits that the remote has, if a push is being judged."""
    remote = _remote(flags)
    if remote is None or flags.pre_push:
        return flags.published
    from plan_gates.cli.pre_push import published_under_a_runner

    return published_under_a_runner(flags.root, remote, view.from_ref)


def _view(flags: Flags) -> View:
    """The commits that the flags name, or else those that pre-commit is judging."""
    if flags.to_ref and not (flags.from_ref or flags.pre_push):
        raise UsageError("--to-ref needs --from-ref.")
    if flags.staged and flags.from_ref:
        raise UsageError("give either --staged, or --from-ref.")
    if flags.from_ref or flags.staged or flags.pre_push:
        return View(from_ref=flags.from_ref, to_ref=flags.to_ref, reads_git=True)
    from_ref, to_ref = (os.environ.get(f"PRE_COMMIT_{end}_REF") or None for end in ("FROM", "TO"))
    if not os.environ.get("PRE_COMMIT_REMOTE_NAME"):
        return View(from_ref=from_ref, to_ref=from_ref and to_ref, reads_git=bool(from_ref))
    # The first push of a history has no refs to compare, only the branch.
    return View(from_ref=from_ref, to_ref=to_ref or os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD", reads_git=True)


def _fix(report: api.Report, gates: Sequence[Gate], flags: Flags) -> tuple[api.Report, list[str]]:
    """The report that describes the files as they are left, and the files that were changed, or would be."""
    from plan_gates.engine.fixing import Revision, at_its_target, changed_lines, diff_lines, draft_fixes

    workspace = report.run.workspace

    def run_again(texts: dict[str, bytes]) -> Run:
        unsaved = {workspace.shown(name): content for name, content in (workspace.texts | texts).items()}
        return _check(gates, flags, unsaved).run

    fixes = draft_fixes(report.run, run_again)
    for name in fixes.refused:
        say(f"Not fixed: {workspace.shown(name)} is a link that leaves the repository.")
    if flags.diff:
        stream = sys.stdout if flags.format in (None, "text") else sys.stderr
        for change in fixes.changes:
            emit_patch(diff_lines(at_its_target(workspace, change)), stream)
        return report, [change.after.name for change in fixes.changes]
    written: dict[str, bytes] = {}
    for before, after in fixes.changes:
        try:
            workspace.write(after.name, after.to_bytes(), was=before.to_bytes())
        except ChangedMeanwhile as error:
            unstaged = f"{workspace.shown(after.name)} has changes that are not staged."
            say(f"Not fixed: {unstaged if flags.staged else error}")
        else:
            written[after.name] = after.to_bytes()
            for line in changed_lines(Revision(before, after)):
                deleted = "deleted: " if line.is_deleted else ""
                say(f"Fixed {workspace.shown(after.name)}:{line.number}: {deleted}{line.text.strip()}")
    remaining = fixes.remaining if len(written) == len(fixes.changes) else run_again(written)
    return api.Report(remaining, report.fail_on), list(written)


def rendered(report: api.Report, form: str | None, gates: Sequence[Gate] = (), verbose: bool = False) -> str:
    if form in (None, "text"):
        return text.render(report.run, report.fail_on, wants_colour(), with_summaries=len(gates) == 1 or verbose)
    from plan_gates.report import github, json_array, sarif, toon

    if form == "toon":
        return toon.render(report, as_leaks=list(gates) == [SAFETY])
    if form == "json":
        return json_array.render(report)
    render = sarif.render if form == "sarif" else github.render
    return render(report.run, report.fail_on)
