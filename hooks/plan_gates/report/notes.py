"""What a run says about itself, beside its findings."""

from plan_gates.api import Report
from plan_gates.core.text import counted
from plan_gates.engine.run import Run

_NAMED_FILES = 3


def skip_notes(run: Run, verbose: bool) -> list[str]:
    notes = []
    for reason, names in run.skipped.items():
        files = [run.workspace.shown(name) for name in dict.fromkeys(names)]
        named = files if verbose else files[:_NAMED_FILES]
        rest = f" and {len(files) - len(named)} more" if len(files) > len(named) else ""
        notes.append(f"Skipped {', '.join(named)}{rest}: {reason}")
    return notes


def closing_count(report: Report) -> str:
    run = report.run
    skipped = {name for names in run.skipped.values() for name in names}
    blocking = len(report.blocking)
    return (
        f"{counted(len(run.checked), 'file')} checked, {len(skipped)} skipped; "
        f"{counted(blocking, 'blocking finding')}, {counted(len(run.findings) - blocking, 'warning')}, "
        f"{run.filter.silenced} silenced, {run.filter.baselined} in the baseline."
    )
