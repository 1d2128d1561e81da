"""What a run says about itself, beside its findings."""

from collections import Counter
from collections.abc import Sequence

from plan_gates.api import Report
from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.errors import UsageError
from plan_gates.core.invocation import command
from plan_gates.core.locations import is_outside
from plan_gates.core.text import counted
from plan_gates.engine.run import Run
from plan_gates.repo.workspace import Workspace

_NAMED_FILES = 3
_LONG_REPORT = 10
AFTER_A_LEAKING_PUSH = (
    "A fix in a new commit is not enough, since the push would still publish the old one. "
    "If the remote has these commits already, run `git fetch --all --prune` and push again; "
    "if no remote fetches from the URL that you push to, add one first."
)


def skip_notes(run: Run, verbose: bool) -> list[str]:
    """A line for each reason. A file that some other gate checked is not called skipped."""
    notes = []
    for reason, names in run.skipped.items():
        for verb, is_checked in (("Skipped", False), ("Checked only part of", True)):
            files = [run.workspace.shown(name) for name in dict.fromkeys(names) if (name in run.checked) == is_checked]
            named = files if verbose else files[:_NAMED_FILES]
            rest = f" and {len(files) - len(named)} more" if len(files) > len(named) else ""
            notes += [f"{verb} {', '.join(named)}{rest}: {reason}"] if files else []
    return [*notes, ignored_baseline(run.workspace)] if run.filter.baseline_is_ignored else notes


def ignored_baseline(workspace: Workspace) -> str:
    return (
        f"git ignores {BASELINE_FILE}, so no clone has it, and it accepts nothing here either. "
        f"Run `{_git_add([workspace.shown(BASELINE_FILE)], '--force')}`."
    )


def what_to_stage(workspace: Workspace, fixed: Sequence[str]) -> list[str]:
    names = [workspace.shown(name) for name in fixed if workspace.is_git and not is_outside(name)]
    return [f"Look the changes over, stage them with `{_git_add(names)}`, and then commit."] if names else []


def _git_add(names: Sequence[str], *flags: str) -> str:
    import shlex

    return shlex.join(["git", "add", *flags, *as_arguments(names)])


def as_arguments(names: Sequence[str]) -> list[str]:
    """Return the file names so that none reads as a flag."""
    return [f"./{name}" if name.startswith("-") else name for name in names]


def closing_count(report: Report) -> str:
    run = report.run
    skipped = {name for names in run.skipped.values() for name in names} - run.checked
    blocking = len(report.blocking)
    return (
        f"{counted(len(run.checked), 'file')} checked, {len(skipped)} skipped; "
        f"{counted(blocking, 'blocking finding')}, {counted(len(run.findings) - blocking, 'warning')}, "
        f"{run.filter.silenced} silenced, {run.filter.baselined} in the baseline."
    )


def overview(report: Report, can_fix: bool, is_a_hook: bool, options: Sequence[str]) -> list[str]:
    """Return the lines that close a long report: how many there are of each kind, and the quickest way on."""
    if len(report.findings) <= _LONG_REPORT:
        return []
    counts = Counter((each.kind, each.severity.reaches(report.fail_on)) for each in report.findings)
    by_weight = sorted(counts.items(), key=lambda each: (not each[0][1], -each[1]))
    lines = [f"{count:>6}  {kind}{'' if blocks else ' (does not block)'}" for (kind, blocks), count in by_weight]
    if can_fix and (fixable := [each.file for each in report.findings if each.edits]):
        files = as_arguments(sorted(set(fixable)))
        what = "it again with --fix"
        if is_a_hook:  # Nobody typed a command that could be run again.
            what = f"`{command('check', '--fix', *options, *(files if len(files) <= _LONG_REPORT else ()))}`"
        lines.append(f"Run {what} to correct {len(fixable)} of them; --diff shows how.")
    if _are_in_old_plans(report.run):
        accept = command("baseline", *options)
        lines.append(f"These are in old plans. `{accept}` accepts them, so that only new ones are reported.")
    return lines


def next_step(arguments: Sequence[str]) -> str:
    """Return the line that ends a refusal."""
    return f"To mend the findings one by one, run `{command('fix', *arguments)}` in a terminal."


def _are_in_old_plans(run: Run) -> bool:
    """A baseline accepts every finding, so it is no advice for a plan that is being written."""
    try:
        sources = [] if run.in_pushed_commits else run.sources.values()
        return bool(sources) and all(map(run.workspace.is_as_committed, sources))
    except UsageError:  # leaks are reported even where git is of no use
        return False
