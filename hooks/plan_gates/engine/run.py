"""Runs the gates' jobs, and gathers what they find."""

from collections.abc import Mapping, Sequence

from plan_gates.core.findings import Finding
from plan_gates.core.source import Source
from plan_gates.engine.filtering import Filter
from plan_gates.engine.jobs import Progress, jobs_of, outcomes_of
from plan_gates.engine.registry import CLAIMS, PATHS, Gate
from plan_gates.engine.rules import unreadable_finding
from plan_gates.gates.contract import Context, Outcome

_PLANS_FOR_A_PROCESS = 20  # fewer are checked before another process is of use


class Run:
    """The result of running gates once."""

    def __init__(self, context: Context, files: Mapping[Gate, Sequence[str]], use_baseline: bool) -> None:
        self.request = context, files, use_baseline  # to run it again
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
        file, problems = outcome.file, list(outcome.problems)
        for error in outcome.unreadable:
            if error.file not in self._unreadable and error.file not in self.workspace.config.excluded_files:
                self._unreadable.add(error.file)
                self.findings.append(unreadable_finding(error))
        if outcome.skipped:
            self.skip(file, outcome.skipped)
            if outcome.is_a_gap:
                self.gaps.add(outcome.skipped)
        elif file not in self.checked and all(error.file != file for error in outcome.unreadable):
            self.checked.add(file)
            problems += self.filter.faulty_comments(file)
        kept = self.filter.apply(problems)
        remaining = [finding for finding, _ in kept]
        self.findings += remaining
        self.sources |= {finding.file: source for finding, source in kept}
        if outcome.summary and (remaining or self.options.verbose):
            self.summaries.setdefault(file, []).extend(outcome.summary(remaining))


def run_gates(
    context: Context,
    files: Mapping[Gate, Sequence[str]],
    use_baseline: bool = True,
    progress: Progress | None = None,
    processes: int = 1,
) -> Run:
    run, workspace = Run(context, files, use_baseline), context.workspace
    excluded = {name for names in files.values() for name in names if name in workspace.config.excluded_files}
    for name in sorted(excluded):
        run.skip(name, "listed under `plans.exclude`")
    included = {gate: [name for name in names if name not in excluded] for gate, names in files.items()}
    jobs = jobs_of(context, included)
    run.found_no_files = bool(files) and not jobs and not any(files.values())
    ready: dict[int, list[Outcome]] = {}
    processes = _processes_worth_starting(included, processes)
    if processes > 1:
        from plan_gates.engine.workers import spread

        ready, progress = spread(context, included, jobs, processes, progress), None
    for number, job in enumerate(jobs):
        for outcome in ready.pop(number) if number in ready else outcomes_of(job):
            run.add(outcome)
        workspace.forget_old_files()
        if progress:
            progress(number + 1, len(jobs))
    run.findings.sort()
    return run


def _processes_worth_starting(files: Mapping[Gate, Sequence[str]], most: int) -> int:
    plans = max(len(files.get(gate, ())) for gate in (PATHS, CLAIMS))
    return min(most, plans // _PLANS_FOR_A_PROCESS)
