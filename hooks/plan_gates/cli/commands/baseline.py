"""plan-gates baseline"""

from argparse import ArgumentParser
from collections import Counter
from contextlib import suppress
from itertools import filterfalse

from plan_gates import api
from plan_gates.cli.boundary import BLOCKED, PASSED, emit, processes, say
from plan_gates.cli.progress import progress_line
from plan_gates.core.atomic import current_bytes
from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.findings import Finding, Severity
from plan_gates.core.invocation import command
from plan_gates.core.source import decode_source
from plan_gates.core.text import counted
from plan_gates.engine.baseline import Accepted, Baseline, entries_of, parse_baseline, render_baseline
from plan_gates.engine.moved_plans import sketch_of
from plan_gates.engine.registry import SAFETY
from plan_gates.engine.rules import UNREADABLE
from plan_gates.repo.workspace import Workspace
from plan_gates.report.notes import ignored_baseline


def run(argv: list[str]) -> int:
    parser = ArgumentParser(
        prog="plan-gates baseline",
        description=f"Write today's findings to {BASELINE_FILE}; every gate then passes them.",
    )
    parser.add_argument("--prune", action="store_true", help="only drop the entries that are fixed; accept nothing new")
    for flag in ("--strict", "--include-finished"):
        parser.add_argument(flag, action="store_true", help="as the hook is given it")
    parser.add_argument("--config", metavar="FILE", help="as the hook is given it")
    flags = parser.parse_args(argv)
    workspace = Workspace()
    was = current_bytes(workspace.path(BASELINE_FILE))
    old = _old_baseline(was, flags.prune)
    options = {"config": flags.config, "strict": flags.strict, "include_finished": flags.include_finished}
    with progress_line() as progress:
        checked = api.check(".", baseline=False, progress=progress, processes=processes(), **options).run
    findings = checked.findings
    if workspace.repository and workspace.repository.index.is_sparse:
        in_the_index = api.check(".", ["."], staged=True, baseline=False, **options).run.findings
        findings += (each for each in in_the_index if workspace.is_off_disk(each.file) and each.kind != UNREADABLE.kind)
    unread = {finding.file: finding for finding in findings if finding.kind == UNREADABLE.kind}
    if flags.prune:
        findings = list(filter(Accepted(workspace, old).take, findings))
    fresh_leaks = [] if flags.prune else _uncommitted_leaks(workspace, findings, flags.config)
    # A file that could not be read, or that a partial clone lacks, may still have its faults.
    unseen = {file for file in old.files if file in unread or workspace.is_unfetched(file)}
    entries = entries_of(findings) - entries_of(fresh_leaks)
    entries |= Counter({key: count for key, count in old.entries.items() if key[0] in unseen})
    sketches = {**old.sketches, **{name: sketch_of(source.text) for name, source in checked.sources.items()}}
    if flags.prune:
        news = f"{old.entries.total() - entries.total()} dropped, {entries.total()} kept."
    else:
        news = f"{counted(entries.total(), 'finding')} accepted. Commit it."
    workspace.write(BASELINE_FILE, render_baseline(Baseline(entries, sketches)), was=was)
    emit(f"Wrote {workspace.shown(BASELINE_FILE)}: {news}\n")
    for file, finding in unread.items():
        say(f"{workspace.shown(file)} still blocks. {finding.message} {finding.fix}")
    for file, count in Counter(leak.file for leak in fresh_leaks).items():
        say(
            f"{workspace.shown(file)} still blocks: it has {counted(count, 'leak')} that no commit holds yet. "
            f"`{command('check')}` tells how to mend that."
        )
    if is_ignored := workspace.is_ignored(BASELINE_FILE):
        say(ignored_baseline(workspace))
    return BLOCKED if unread or fresh_leaks or is_ignored else PASSED


def _uncommitted_leaks(workspace: Workspace, findings: list[Finding], config: str | None) -> list[Finding]:
    """The blocking leaks that HEAD lacks. To accept one would be to publish it."""
    kinds = {rule.kind for rule in SAFETY.rules()}
    leaks = [each for each in findings if each.kind in kinds and each.severity.reaches(Severity.MEDIUM)]
    if not leaks or workspace.repository is None:
        return []
    if not workspace.repository.git.has_commit():
        return leaks
    published = api.check(
        ".", gates=[SAFETY.name], to_ref="HEAD", pushed=True, config=config, baseline=False
    ).run.findings
    return list(filterfalse(Accepted(workspace, Baseline(entries_of(published))).take, leaks))


def _old_baseline(content: bytes | None, is_needed: bool) -> Baseline:
    if is_needed:
        if content is None:
            raise UsageError(f"there is no {BASELINE_FILE} to prune. `{command('baseline')}` writes one.")
        return parse_baseline(decode_source(content, BASELINE_FILE))
    with suppress(UsageError, Unreadable):  # writing it again is the cure for a damaged one
        return parse_baseline(decode_source(content or b"", BASELINE_FILE))
    return Baseline(Counter())
