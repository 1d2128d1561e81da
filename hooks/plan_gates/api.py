"""The one entry to the gates: for the commands, the review, editors and other programs. See docs/api.md."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.findings import SEVERITIES, Edit, Finding, Severity
from plan_gates.engine.registry import FILE_GATES, GATES, SAFETY, Gate
from plan_gates.engine.run import Run, run_gates
from plan_gates.engine.selection import Scope, select_files
from plan_gates.engine.settings import open_workspace
from plan_gates.engine.work import Progress
from plan_gates.gates.contract import Context, Options
from plan_gates.repo.workspace import View, Workspace

if TYPE_CHECKING:
    from plan_gates.status.fields import StatusReport

__all__ = ["Edit", "Finding", "Report", "UsageError", "check", "status"]

StrPath = str | os.PathLike[str]


class Report:
    """The result of `check`. File names are as the user gave them; only in `run` do they count from the root."""

    def __init__(self, run: Run, fail_on: Severity) -> None:
        # These two are for this package's own commands and formats, and may change.
        self.run = run
        self.fail_on = fail_on

    @cached_property
    def findings(self) -> list[Finding]:
        """Return every finding, sorted by file and position."""
        files = {finding.file for finding in self.run.findings}
        shown = {name: self.run.workspace.shown(name) for name in files}
        renamed = [finding._replace(file=shown[finding.file]) for finding in self.run.findings]
        return sorted(renamed, key=lambda finding: finding.file)

    @property
    def blocking(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity.reaches(self.fail_on)]

    @property
    def checked(self) -> list[str]:
        return sorted(map(self.run.workspace.shown, self.run.checked))

    @property
    def skipped(self) -> dict[str, str]:
        """Each file that some gate left alone, and why."""
        return {self.run.workspace.shown(name): why for why, names in self.run.skipped.items() for name in names}


def check(
    root: StrPath,
    names: Iterable[StrPath] | None = None,
    *,
    texts: Mapping[str, str | bytes] | None = None,
    gates: Iterable[str] | None = None,
    config: StrPath | None = None,
    working_tree: bool = False,
    from_ref: str | None = None,
    to_ref: str | None = None,
    pushed: bool = False,
    remote: str | None = None,
    published: Iterable[str] | None = None,
    staged: bool = False,
    from_runner: bool = False,
    baseline: bool = True,
    fail_on: str = "medium",
    strict: bool = False,
    include_finished: bool = False,
    strict_design_refs: bool = False,
    sidecar: str | None = None,
    prd: str | None = None,
    checkouts: Iterable[StrPath] = (),
    verbose: bool = False,
    processes: int = 1,
    progress: Progress | None = None,
) -> Report:
    """Check the named files and folders or, with no names, every plan of the project. Raises UsageError.

    It prints nothing, writes nothing, and keeps nothing from one call to the next.

    What is checked:
        root: any folder of the project. Other names are absolute, or relative to it.
        names: files and folders. None asks for every plan, and an empty list for none.
        texts: unsaved texts by name, which stand in for those files.
        gates: hook ids, such as "check-plan-paths". None asks for those of `plan-gates check`.
        from_runner: a hook runner gave the names, so the changed files that it cannot pass are added.

    Which state of the project is judged (by default, the plans on the disk against git's index):
        working_tree: judge against the disk, so that a file which is not staged counts.
        staged: read the plans from the index. With no names, check only the staged ones.
        from_ref, to_ref: judge against the commit `to_ref` (by default, HEAD), and the changes since `from_ref`.
        pushed: read the plans from git too, and not from the disk.
        remote: judge a push of `to_ref` to this remote, with the leaks in every commit that it lacks.
        published: the commits that `remote` has, if the caller knows them.

    How it runs:
        baseline: if False, also report the findings that the baseline accepts.
        checkouts: folders that hold this repository on other machines, so that leaked paths in them can be fixed.
        processes: the most processes that a large run may use.
        progress: a function that is given the number of jobs done, and of all jobs.

    The other options are the command-line flags of the same names.
    """
    if fail_on not in SEVERITIES:
        raise UsageError(f"`fail_on` must be one of {', '.join(SEVERITIES)}.")
    chosen = FILE_GATES if gates is None else [_gate_named(name) for name in gates]
    arguments = _as_arguments(names)
    unsaved = {name: _as_bytes(text) for name, text in (texts or {}).items()}
    if not to_ref and (from_ref or remote):
        to_ref = "HEAD"
    view = View(
        working_tree=working_tree,
        from_ref=from_ref,
        to_ref=to_ref or None,
        reads_git=pushed or staged or bool(remote),  # The plans then come from git, and not from the disk.
        remote=remote,
    )
    if published is not None:
        view = view._replace(published=tuple(published))
    options = Options(verbose, strict, include_finished, strict_design_refs, sidecar, prd, _as_checkouts(checkouts))
    if _asks_for_no_plan(names, arguments):
        chosen = []  # No gate runs, but faulty settings are still reported.
    try:
        workspace = open_workspace(os.fspath(root), arguments, view, unsaved, _as_text(config))
        if staged and not workspace.is_git:
            raise UsageError("this is not a git repository, so nothing is staged.")
        with closing(workspace):
            files = _files_by_gate(workspace, chosen, arguments, _scope(view, staged, from_runner))
            run = run_gates(Context(workspace, options), files, baseline, progress, processes)
            if (remote or from_ref) and SAFETY in files:
                from plan_gates.engine.pushed_leaks import judge_earlier_commits

                judge_earlier_commits(run)
            return Report(run, Severity(fail_on))
    except Unreadable as error:  # Only the settings get here. An unreadable plan is a finding.
        raise UsageError(error.in_full) from error


def _scope(view: View, staged: bool, from_runner: bool) -> Scope:
    if from_runner:
        return Scope.FROM_RUNNER
    is_push_onto_known_commit = view.remote and view.from_ref
    if staged or is_push_onto_known_commit:
        return Scope.NAMED_OR_CHANGED
    return Scope.NAMED_OR_ALL


def _files_by_gate(
    workspace: Workspace, gates: Sequence[Gate], arguments: list[str], scope: Scope
) -> dict[Gate, list[str]]:
    gates_with_work = [gate for gate in gates if gate.has_work(workspace)]
    if not gates_with_work:
        return {}
    return select_files(workspace, gates_with_work, arguments, scope)


def status(
    root: StrPath,
    names: Iterable[StrPath] | None = None,
    *,
    config: StrPath | None = None,
    from_ref: str | None = None,
    to_ref: str | None = None,
    include_finished: bool = True,
    processes: int = 1,
    progress: Progress | None = None,
) -> "StatusReport":
    """Tell what became of the named plans or, with no names, of every plan. Raises UsageError.

    The result is what `plan-gates status --format json` prints. With `from_ref`, it has the plans of that branch.
    """
    from plan_gates.status.reporting import status_report

    if to_ref and not from_ref:
        raise UsageError("--to-ref needs --from-ref.")
    arguments = _as_arguments(names)
    view = View()
    if from_ref:
        view = View(from_ref=from_ref, to_ref=to_ref or "HEAD", reads_git=True)
    try:
        workspace = open_workspace(os.fspath(root), arguments, view, config=_as_text(config))
    except Unreadable as error:
        raise UsageError(error.in_full) from error
    with closing(workspace):
        if _asks_for_no_plan(names, arguments):
            # `status_report` has the opposite convention to ours: None is no plan, and an empty list is every plan.
            return status_report(workspace, None, include_finished, progress, processes)
        return status_report(workspace, arguments, include_finished, progress, processes)


def recheck(report: Report, name: str, text: str) -> Report:
    """Repeat a check, with another text for one of its `texts`. This is for this package's editor support.

    The new check is quick because it keeps what the first learnt of the repository. So it misses later changes there.
    """
    context, files, baseline = report.run.request
    context.workspace.retype(context.workspace.name_of(name), _as_bytes(text))
    context.project.forget_plans()
    try:
        return Report(run_gates(context, files, baseline), report.fail_on)
    finally:
        context.workspace.close()


def _as_arguments(names: Iterable[StrPath] | None) -> list[str]:
    if isinstance(names, str | os.PathLike):  # one name, given without a list
        return [os.fspath(names)]
    return [os.fspath(name) for name in names or ()]


def _asks_for_no_plan(names: Iterable[StrPath] | None, arguments: list[str]) -> bool:
    """Whether the caller gave an empty list of names, and not None. `arguments` is empty in both cases."""
    return names is not None and not arguments


def _as_bytes(text: str | bytes) -> bytes:
    if isinstance(text, str):
        return text.encode(errors="surrogatepass")
    return text


def _as_text(path: StrPath | None) -> str | None:
    return None if path is None else os.fspath(path)


def _as_checkouts(folders: Iterable[StrPath]) -> list[str]:
    """Return the folders as text. Raises UsageError for one that is not inside a home folder.

    A checkout, such as `/Users/sam/shop`, is used only to fix leaked home paths. It is tested here, so that a wrong one
    is refused in every run, and not just in one that finds a leak.
    """
    arguments = _as_arguments(folders)
    if arguments:
        from plan_gates.gates.leaks.machine import read_checkout

        for argument in arguments:
            read_checkout(argument)
    return arguments


def _gate_named(name: str) -> Gate:
    for gate in GATES:
        if gate.name == name:
            return gate
    raise UsageError(f"there is no gate `{name}`. Use {', '.join(gate.name for gate in GATES)}.")
