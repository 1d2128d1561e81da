"""Runs the gates' jobs, and gathers what they find."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import UNREADABLE, Finding, Severity, unreadable_finding
from plan_gates.core.source import Source
from plan_gates.engine.filtering import Filter
from plan_gates.engine.registry import MOVES, Gate
from plan_gates.gates.contract import Context, Job, Outcome

Progress = Callable[[int, int], None]  # jobs done, and jobs in all


class Run:
    """The result of running gates once."""

    def __init__(self, context: Context, files: Mapping[Gate, Sequence[str]], use_baseline: bool) -> None:
        self.request = context, files, use_baseline  # to run it again
        self.workspace = context.workspace
        self.options = context.options
        self.filter = Filter(self.workspace, use_baseline)
        self.findings: list[Finding] = []  # sorted by file and position
        self.summaries: dict[str, list[str]] = {}
        self.checked: set[str] = set()
        self.skipped: dict[str, list[str]] = {}  # files, by the reason
        self.fixable: dict[str, Source] = {}  # the very text that the findings' edits are for
        self.found_no_files = False

    def blocking(self, fail_on: Severity = Severity.MEDIUM) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity >= fail_on]

    def skip(self, file: str, reason: str) -> None:
        self.skipped.setdefault(reason, []).append(file)

    def add(self, gate: Gate, outcome: Outcome) -> None:
        file = outcome.file
        remaining = self.filter.apply(gate, outcome.findings)
        self.findings += remaining
        self.fixable |= {each.file: self.workspace.read(each.file) for each in remaining if each.edits}
        if outcome.skipped:
            self.skip(file, outcome.skipped)
        elif file not in self.checked and not any(_is_unreadable(each, file) for each in outcome.findings):
            self.checked.add(file)
            self.findings += self.filter.apply(gate, self.filter.faulty_comments(file))
        if outcome.summary and (remaining or self.options.verbose):
            self.summaries.setdefault(file, []).extend(outcome.summary(remaining))


def run_gates(
    context: Context, files: Mapping[Gate, Sequence[str]], use_baseline: bool = True, progress: Progress | None = None
) -> Run:
    run, workspace = Run(context, files, use_baseline), context.workspace
    excluded = {name for names in files.values() for name in names if name in workspace.config.excluded_files}
    for name in sorted(excluded):
        run.skip(name, "listed under `plans.exclude`")
    jobs: list[tuple[Gate, Job]] = []
    for gate, names in files.items():
        names = [name for name in names if name not in excluded]
        if names or gate is MOVES:  # which finds the features that link to a removed design by itself
            jobs += ((gate, job) for job in gate.jobs(context, names))
    run.found_no_files = bool(files) and not jobs and not any(files.values())
    for done, (gate, job) in enumerate(sorted(jobs, key=lambda each: each[1].subject), 1):
        for outcome in _outcomes(job):
            run.add(gate, outcome)
        workspace.forget_old_files()
        if progress:
            progress(done, len(jobs))
    run.findings.sort()
    return run


def _outcomes(job: Job) -> Iterator[Outcome]:
    try:
        yield from job.run()
    except Unreadable as error:
        yield Outcome(error.file, [unreadable_finding(error)])


def _is_unreadable(finding: Finding, file: str) -> bool:
    return finding.kind == UNREADABLE.kind and finding.file == file
