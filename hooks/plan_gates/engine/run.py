"""Runs the gates' jobs, and gathers what they find."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from plan_gates.core.findings import Finding
from plan_gates.core.source import Source
from plan_gates.engine.filtering import Filter
from plan_gates.engine.jobs import work_of_gates
from plan_gates.engine.registry import CLAIMS, PATHS, Gate
from plan_gates.engine.rules import unreadable_finding
from plan_gates.engine.schedule import results_of
from plan_gates.engine.work import Progress
from plan_gates.gates.contract import Context, Outcome


class RunRequest(NamedTuple):
    """What a run was asked to do, which is enough to run it again."""

    context: Context
    files: Mapping[Gate, Sequence[str]]
    use_baseline: bool


class Run:
    """The result of running gates once."""

    def __init__(self, context: Context, files: Mapping[Gate, Sequence[str]], use_baseline: bool) -> None:
        self.request = RunRequest(context, files, use_baseline)
        self.workspace = context.workspace
        self.options = context.options
        self.filter = Filter(self.workspace, use_baseline)
        self.findings: list[Finding] = []  # sorted by file and position
        self.in_pushed_commits: list[Finding] = []  # those of `findings` that only a rewritten history can mend
        self.summaries: dict[str, list[str]] = {}
        self.checked: set[str] = set()
        self.skipped: dict[str, list[str]] = {}  # files, by the reason
        self.gaps: set[str] = set()  # those reasons that tell of something that could not be judged
        self.sources: dict[str, Source] = {}  # the very texts that the findings and their edits are for
        self.found_no_files = False
        self._unreadable: set[str] = set()

    def skip(self, file: str, reason: str) -> None:
        self.skipped.setdefault(reason, []).append(file)

    def add(self, outcome: Outcome) -> None:
        """Take in what one gate made of one file."""
        self._report_unreadable(outcome)
        problems = list(outcome.problems)
        if outcome.skipped:
            self.skip(outcome.file, outcome.skipped)
            if outcome.is_a_gap:
                self.gaps.add(outcome.skipped)
        elif self._is_first_reading(outcome):  # Several gates read a file, but its comments are checked once.
            self.checked.add(outcome.file)
            problems += self.filter.faulty_comments(outcome.file)
        remaining = []
        for finding, source in self.filter.apply(problems):
            remaining.append(finding)
            self.sources[finding.file] = source
        self.findings += remaining
        if outcome.summary and (remaining or self.options.verbose):
            self.summaries.setdefault(outcome.file, []).extend(outcome.summary(remaining))

    def _report_unreadable(self, outcome: Outcome) -> None:
        """Add a finding for each file that the gate could not read, unless another gate has reported the file."""
        for error in outcome.unreadable:
            if error.file not in self._unreadable and error.file not in self.workspace.config.excluded_files:
                self._unreadable.add(error.file)
                self.findings.append(unreadable_finding(error))

    def _is_first_reading(self, outcome: Outcome) -> bool:
        """Whether this gate could read its file, and is the first to have done so."""
        if outcome.file in self.checked:
            return False
        return all(error.file != outcome.file for error in outcome.unreadable)


def run_gates(
    context: Context,
    files: Mapping[Gate, Sequence[str]],
    use_baseline: bool = True,
    progress: Progress | None = None,
    processes: int = 1,
) -> Run:
    """Run each gate on its files, in at most that many processes."""
    run = Run(context, files, use_baseline)
    included = _without_excluded(run, files)
    work = work_of_gates(context, included)
    run.found_no_files = _found_no_files(files, has_jobs=bool(work.pieces))
    plan_count = max(len(included.get(gate, ())) for gate in (PATHS, CLAIMS))
    for outcomes in results_of(work, plan_count, processes, progress):
        for outcome in outcomes:
            run.add(outcome)
    run.findings.sort()
    return run


def _without_excluded(run: Run, files: Mapping[Gate, Sequence[str]]) -> dict[Gate, list[str]]:
    """Return each gate's files without those that the settings exclude, and note those in the run as skipped."""
    excluded: set[str] = set()
    for names in files.values():
        excluded.update(name for name in names if name in run.workspace.config.excluded_files)
    for name in sorted(excluded):
        run.skip(name, "listed under `plans.exclude`")
    return {gate: [name for name in names if name not in excluded] for gate, names in files.items()}


def _found_no_files(files: Mapping[Gate, Sequence[str]], has_jobs: bool) -> bool:
    """Whether gates looked for files, and none of them found any."""
    if not files:  # No gate had a reason to look.
        return False
    if has_jobs:  # A gate may find work beyond the files that it is given.
        return False
    return not any(files.values())
