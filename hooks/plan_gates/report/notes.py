"""What a run says about itself, beside its findings."""

from collections import Counter
from collections.abc import Sequence

from plan_gates.api import Report
from plan_gates.core.errors import UsageError
from plan_gates.core.text import counted
from plan_gates.engine.run import Run

_NAMED_FILES = 3
_LONG_REPORT = 10


def skip_notes(run: Run, verbose: bool) -> list[str]:
    """A line for each reason. A file that some other gate checked is not called skipped."""
    notes = []
    for reason, names in run.skipped.items():
        for verb, is_checked in (("Skipped", False), ("Checked only part of", True)):
            files = [run.workspace.shown(name) for name in dict.fromkeys(names) if (name in run.checked) == is_checked]
            named = files if verbose else files[:_NAMED_FILES]
            rest = f" and {len(files) - len(named)} more" if len(files) > len(named) else ""
            notes += [f"{verb} {', '.join(named)}{rest}: {reason}"] if files else []
    return notes


def closing_count(report: Report) -> str:
    run = report.run
    skipped = {name for names in run.skipped.values() for name in names} - run.checked
    blocking = len(report.blocking)
    return (
        f"{counted(len(run.checked), 'file')} checked, {len(skipped)} skipped; "
        f"{counted(blocking, 'blocking finding')}, {counted(len(run.findings) - blocking, 'warning')}, "
        f"{run.filter.silenced} silenced, {run.filter.baselined} in the baseline."
    )


def overview(report: Report, can_fix: bool) -> list[str]:
    """Return the lines that close a long report: how many there are of each kind, and the quickest way on."""
    if len(report.findings) <= _LONG_REPORT:
        return []
    counts = Counter((each.kind, each.severity.reaches(report.fail_on)) for each in report.findings)
    by_weight = sorted(counts.items(), key=lambda each: (not each[0][1], -each[1]))
    lines = [f"{count:>6}  {kind}{'' if blocks else ' (does not block)'}" for (kind, blocks), count in by_weight]
    if can_fix and (fixable := sum(bool(each.edits) for each in report.findings)):
        lines.append(f"Run it again with --fix to correct {fixable} of them; --diff shows how.")
    if _are_in_old_plans(report.run):
        lines.append("These are in old plans. `plan-gates baseline` accepts them, so that only new ones are reported.")
    return lines


def next_step(arguments: Sequence[str]) -> str:
    """Return the line that ends a refusal."""
    import shlex

    return f"To mend the findings one by one, run `{shlex.join(['plan-gates', 'fix', *arguments])}` in a terminal."


def _are_in_old_plans(run: Run) -> bool:
    """A baseline accepts every finding, so it is no advice for a plan that is being written."""
    try:
        return bool(run.sources) and all(map(run.workspace.is_as_committed, run.sources.values()))
    except UsageError:  # leaks are reported even where git is of no use
        return False
