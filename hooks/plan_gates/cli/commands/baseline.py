"""The command `plan-gates baseline` accepts today's findings, or drops the entries of those that are fixed."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from plan_gates import api
from plan_gates.cli.boundary import BLOCKED, PASSED, emit, processes, say
from plan_gates.cli.progress import progress_line
from plan_gates.core.atomic import current_bytes
from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.findings import Finding, Severity
from plan_gates.core.invocation import command
from plan_gates.core.source import Source, decode_source
from plan_gates.core.text import counted
from plan_gates.engine.baseline import Accepted, Baseline, Entries, entries_of, parse_baseline, render_baseline
from plan_gates.engine.moved_plans import sketch_of
from plan_gates.engine.registry import SAFETY
from plan_gates.engine.rules import UNREADABLE
from plan_gates.repo.workspace import Workspace
from plan_gates.report.notes import ignored_baseline


def run(argv: list[str]) -> int:
    flags = _parser().parse_args(argv)
    workspace = Workspace()
    old_content = current_bytes(workspace.path(BASELINE_FILE))
    old = _old_baseline(old_content, is_needed=flags.prune)
    findings, sources = _check_everything(workspace, flags)
    unreadable = {finding.file: finding for finding in findings if finding.kind == UNREADABLE.kind}

    if flags.prune:
        fresh_leaks = []
        entries = entries_of(_split(workspace, findings, old).accepted)
    else:
        fresh_leaks = _uncommitted_leaks(workspace, findings, flags.config)
        entries = entries_of(findings) - entries_of(fresh_leaks)
    entries |= _entries_of_unchecked_files(workspace, old, unreadable)
    new_sketches = {name: sketch_of(source.text) for name, source in sources.items()}
    new = Baseline(entries, {**old.sketches, **new_sketches})
    workspace.write(BASELINE_FILE, render_baseline(new), was=old_content)

    if flags.prune:
        news = f"{old.entries.total() - entries.total()} dropped, {entries.total()} kept."
    else:
        news = f"{counted(entries.total(), 'finding')} accepted. Commit it."
    emit(f"Wrote {workspace.shown(BASELINE_FILE)}: {news}\n")
    obstacles = _obstacles(workspace, unreadable, fresh_leaks)
    for obstacle in obstacles:
        say(obstacle)
    return BLOCKED if obstacles else PASSED


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="plan-gates baseline",
        description=f"Write today's findings to {BASELINE_FILE}; every gate then passes them.",
    )
    parser.add_argument("--prune", action="store_true", help="only drop the entries that are fixed; accept nothing new")
    for flag in ("--strict", "--include-finished"):
        parser.add_argument(flag, action="store_true", help="as the hook is given it")
    parser.add_argument("--config", metavar="FILE", help="as the hook is given it")
    return parser


def _check_everything(workspace: Workspace, flags: Namespace) -> tuple[list[Finding], dict[str, Source]]:
    """Return the findings of every plan, with no baseline applied, and the texts of the plans on the disk."""
    options = {"config": flags.config, "strict": flags.strict, "include_finished": flags.include_finished}
    with progress_line() as progress:
        on_disk = api.check(".", baseline=False, progress=progress, processes=processes(), **options).run
    findings = list(on_disk.findings)
    # A sparse checkout leaves some plans off the disk, so those are read from the index.
    if workspace.repository and workspace.repository.index.is_sparse:
        in_index = api.check(".", ["."], staged=True, baseline=False, **options).run
        for finding in in_index.findings:
            if workspace.is_off_disk(finding.file) and finding.kind != UNREADABLE.kind:
                findings.append(finding)
    return findings, on_disk.sources


class _Split(NamedTuple):
    accepted: list[Finding]
    new: list[Finding]


def _split(workspace: Workspace, findings: list[Finding], baseline: Baseline) -> _Split:
    """Sort the findings into those that the baseline accepts and the others. Each entry accepts one finding."""
    unused_entries = Accepted(workspace, baseline)
    split = _Split(accepted=[], new=[])
    for finding in findings:
        if unused_entries.take(finding):
            split.accepted.append(finding)
        else:
            split.new.append(finding)
    return split


def _entries_of_unchecked_files(workspace: Workspace, old: Baseline, unreadable: Collection[str]) -> Entries:
    """Return the old entries of files that could not be read, or that a partial clone lacks. They may still apply."""
    unchecked = {file for file in old.files if file in unreadable or workspace.is_unfetched(file)}
    return Counter({key: count for key, count in old.entries.items() if key.file in unchecked})


def _obstacles(workspace: Workspace, unreadable: dict[str, Finding], fresh_leaks: list[Finding]) -> list[str]:
    """Return a line for each thing that still blocks, in spite of the new baseline."""
    lines = []
    for file, finding in unreadable.items():
        lines.append(f"{workspace.shown(file)} still blocks. {finding.message} {finding.fix}")
    for file, count in Counter(leak.file for leak in fresh_leaks).items():
        lines.append(
            f"{workspace.shown(file)} still blocks: it has {counted(count, 'leak')} that no commit holds yet. "
            f"`{command('check')}` tells how to mend that."
        )
    if workspace.is_ignored(BASELINE_FILE):
        lines.append(ignored_baseline(workspace))
    return lines


def _uncommitted_leaks(workspace: Workspace, findings: list[Finding], config: str | None) -> list[Finding]:
    """Return the blocking leaks that HEAD lacks. They are not accepted, since the next commit would publish them."""
    kinds = {rule.kind for rule in SAFETY.rules()}
    leaks = [each for each in findings if each.kind in kinds and each.severity.reaches(Severity.MEDIUM)]
    if not leaks or workspace.repository is None:
        return []
    if not workspace.repository.git.has_commit():
        return leaks
    at_head = api.check(".", gates=[SAFETY.name], to_ref="HEAD", pushed=True, config=config, baseline=False)
    return _split(workspace, leaks, Baseline(entries_of(at_head.run.findings))).new


def _old_baseline(content: bytes | None, is_needed: bool) -> Baseline:
    """Parse the stored baseline. Unless it is needed, one that is absent or damaged counts as empty."""
    if is_needed:
        if content is None:
            raise UsageError(f"there is no {BASELINE_FILE} to prune. `{command('baseline')}` writes one.")
        return parse_baseline(decode_source(content, BASELINE_FILE))
    with suppress(UsageError, Unreadable):  # writing it again is the cure for a damaged one
        return parse_baseline(decode_source(content or b"", BASELINE_FILE))
    return Baseline(Counter())
