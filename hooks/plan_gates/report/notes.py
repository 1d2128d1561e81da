"""What a run says about itself, beside its findings."""

from collections import Counter
from collections.abc import Sequence

from plan_gates.api import Report
from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.errors import UsageError
from plan_gates.core.invocation import command, shell_line
from plan_gates.core.locations import is_outside
from plan_gates.core.text import counted
from plan_gates.engine.run import Run
from plan_gates.repo.workspace import Workspace

_NAMED_FILES = 3  # A note names this many files, and counts the rest.
_LONG_REPORT = 10  # A report with more findings than this ends in a summary.
_MOST_FILES_IN_A_COMMAND = 10
AFTER_A_LEAKING_PUSH = (
    "A fix in a new commit is not enough, since the push would still publish the old one. "
    "If the remote has these commits already, run `git fetch --all --prune` and push again; "
    "if no remote fetches from the URL that you push to, add one first."
)


def skip_notes(run: Run, verbose: bool) -> list[str]:
    """Return a line for each reason why files were skipped.

    A file that some other gate checked is not called skipped. It is named only in a verbose run, or if a part of it
    could not be judged.
    """
    notes = []
    for reason, names in run.skipped.items():
        unchecked = [name for name in names if name not in run.checked]
        partly_checked = [name for name in names if name in run.checked]
        if unchecked:
            notes.append(f"Skipped {_listed(run.workspace, unchecked, verbose)}: {reason}")
        if partly_checked and reason in run.gaps:
            notes.append(f"In {_listed(run.workspace, partly_checked, verbose)}, {reason}.")
        elif partly_checked and verbose:
            notes.append(f"Checked only part of {_listed(run.workspace, partly_checked, verbose)}: {reason}")
    if run.filter.baseline_is_ignored:
        notes.append(ignored_baseline(run.workspace))
    return notes


def _listed(workspace: Workspace, names: Sequence[str], in_full: bool) -> str:
    files = [workspace.shown(name) for name in dict.fromkeys(names)]
    if in_full or len(files) <= _NAMED_FILES:
        return ", ".join(files)
    return f"{', '.join(files[:_NAMED_FILES])} and {len(files) - _NAMED_FILES} more"


def ignored_baseline(workspace: Workspace) -> str:
    return (
        f"git ignores {BASELINE_FILE}, so no clone has it, and it accepts nothing here either. "
        f"Run `{_git_add([workspace.shown(BASELINE_FILE)], '--force')}`."
    )


def what_to_stage(workspace: Workspace, fixed: Sequence[str]) -> list[str]:
    """Return the line that tells the user to stage the fixed files, if git can hold any of them."""
    names = [workspace.shown(name) for name in fixed if workspace.is_git and not is_outside(name)]
    if not names:
        return []
    return [f"Look the changes over, stage them with `{_git_add(names)}`, and then commit."]


def _git_add(names: Sequence[str], *flags: str) -> str:
    return shell_line(["git", "add", *flags, *as_arguments(names)])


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
    """Return the lines that close a report: how many findings there are of each kind, and the quickest way on.

    A short report needs none of them, unless it is a hook's and `--fix` would help.
    """
    is_long = len(report.findings) > _LONG_REPORT
    fixable = []
    if can_fix:
        fixable = [each.file for each in report.findings if each.edits]
    lines = []
    if is_long:
        lines += _counts_by_kind(report)
    if fixable and is_a_hook:
        lines.append(_fix_after_a_hook(fixable, options))
    elif fixable and is_long:
        lines.append(f"Run it again with --fix to correct {len(fixable)} of them; --diff shows how.")
    if is_long and _are_in_old_plans(report.run):
        accept = command("baseline", *options)
        lines.append(f"These are in old plans. `{accept}` accepts them, so that only new ones are reported.")
    return lines


def _counts_by_kind(report: Report) -> list[str]:
    """Return a line for each kind of finding: first those that block, and the commonest first."""
    blocking = Counter(each.kind for each in report.blocking)
    others = Counter(each.kind for each in report.findings) - blocking
    lines = [f"{count:>6}  {kind}" for kind, count in blocking.most_common()]
    return lines + [f"{count:>6}  {kind} (does not block)" for kind, count in others.most_common()]


def _fix_after_a_hook(fixable: Sequence[str], options: Sequence[str]) -> str:
    """Return advice with a whole `--fix` command, since a hook's user typed no command that could be run again.

    `fixable` has the file of each finding that can be fixed. The command names those files: `--staged` would miss them
    after `git commit -a`, which leaves nothing staged.
    """
    files = as_arguments(sorted(set(fixable)))
    if len(files) > _MOST_FILES_IN_A_COMMAND:
        files = []
    fix = command("check", "--fix", *options, *files)
    return f"To correct {counted(len(fixable), 'finding')}, run `{fix}`, and stage what it changes."


def next_step(arguments: Sequence[str]) -> str:
    """Return the line that ends a refusal."""
    return f"To mend the findings one by one, run `{command('fix', *arguments)}` in a terminal."


def _are_in_old_plans(run: Run) -> bool:
    """Whether every finding is in a committed, unchanged plan. Only then is a baseline good advice."""
    if run.in_pushed_commits or not run.sources:
        return False
    try:
        return all(map(run.workspace.is_as_committed, run.sources.values()))
    except UsageError:  # leaks are reported even where git is of no use
        return False
