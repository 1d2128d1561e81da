"""plan-gates baseline"""

from argparse import ArgumentParser
from collections import Counter

from plan_gates.cli.boundary import BLOCKED, PASSED, emit, say
from plan_gates.core.atomic import current_bytes
from plan_gates.core.errors import UsageError
from plan_gates.core.findings import UNREADABLE
from plan_gates.core.text import counted
from plan_gates.engine.baseline import baseline_of, parse_baseline, render_baseline
from plan_gates.engine.registry import FILE_GATES
from plan_gates.engine.run import BASELINE_FILE, run_gates
from plan_gates.engine.selection import select_files
from plan_gates.engine.settings import open_workspace
from plan_gates.gates.contract import Options


def run(argv: list[str]) -> int:
    parser = ArgumentParser(
        prog="plan-gates baseline",
        description=f"Write today's findings to {BASELINE_FILE}; every gate then passes them.",
    )
    parser.add_argument(
        "--prune", action="store_true", help="only drop the entries that are mended; accept nothing new"
    )
    for flag in ("--strict", "--include-finished"):
        parser.add_argument(flag, action="store_true", help="as the hook is given it")
    flags = parser.parse_args(argv)
    workspace = open_workspace()
    was = current_bytes(workspace.path(BASELINE_FILE))
    options = Options(strict=flags.strict, include_finished=flags.include_finished)
    result = run_gates(workspace, select_files(workspace, FILE_GATES, ()), options, use_baseline=False)
    baseline = baseline_of(result.findings)
    unread = {finding.file: finding for finding in result.findings if finding.kind == UNREADABLE.kind}
    news = f"{counted(baseline.total(), 'finding')} accepted. Commit it."
    if flags.prune:
        if not workspace.exists(BASELINE_FILE):
            raise UsageError(f"there is no {BASELINE_FILE} to prune. `plan-gates baseline` writes one.")
        old = parse_baseline(workspace.read(BASELINE_FILE))
        # A file that could not be read, or that a sparse checkout leaves out, may still have its faults.
        unseen = {file for file, _, _ in old if file in unread or workspace.is_off_disk(file)}
        baseline = (old & baseline) | Counter({key: count for key, count in old.items() if key[0] in unseen})
        news = f"{old.total() - baseline.total()} dropped, {baseline.total()} kept."
    workspace.write(BASELINE_FILE, render_baseline(baseline), was=was)
    emit(f"Wrote {workspace.shown(BASELINE_FILE)}: {news}\n")
    for file, finding in unread.items():
        say(f"{workspace.shown(file)} still blocks. {finding.message} {finding.fix}")
    return BLOCKED if unread else PASSED
