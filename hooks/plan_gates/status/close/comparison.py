"""Compares the findings before and after a draft, and carries the baseline over."""

import posixpath
from collections import defaultdict
from typing import NamedTuple

from plan_gates.core.config import BASELINE_FILE
from plan_gates.core.findings import Finding, fault_of
from plan_gates.engine.baseline import Accepted, Baseline, entries_of, parse_baseline, render_baseline
from plan_gates.engine.fixing import Revision
from plan_gates.engine.moved_plans import sketch_of
from plan_gates.engine.run import Run
from plan_gates.status.close.moves import ArchiveMoves


class Comparison(NamedTuple):
    new_findings: list[Finding]
    baseline: Revision | None  # accepts the old findings under their new names and wordings; None if it need not change


def compare(before: Run, after: Run, moves: ArchiveMoves) -> Comparison:
    workspace = before.workspace
    source = workspace.read(BASELINE_FILE) if workspace.exists(BASELINE_FILE) else None
    baseline = source.parsed(parse_baseline) if source else Baseline(entries_of([]))
    accepted = Accepted(workspace, baseline)
    new, still_accepted = [], []
    for earlier, finding in _paired(before, after, moves):
        if earlier and accepted.take(earlier):
            still_accepted.append(finding)
        elif earlier is None or not earlier.severity.reaches(finding.severity):
            new.append(finding)
    entries = accepted.left + entries_of(still_accepted)
    if source is None or entries == baseline.entries:
        return Comparison(new, None)
    files = {finding.file for finding in still_accepted}
    sketches = {file: sketch_of(after.sources[file].text) for file in files}
    text = render_baseline(Baseline(entries, {**baseline.sketches, **sketches})).decode()
    return Comparison(new, Revision(source, source.rewritten(text)))


def _paired(before: Run, after: Run, moves: ArchiveMoves) -> list[tuple[Finding | None, Finding]]:
    """Return each later finding, after the earlier one that it continues, or after None."""
    unpaired: defaultdict[tuple[str, str, str], list[Finding]] = defaultdict(list)
    for finding in before.findings:
        unpaired[_likeness(moves.new_name(finding.file), finding)].append(finding)
    pairs = []
    for finding in after.findings:
        alike = unpaired[_likeness(finding.file, finding)]
        pairs.append((alike.pop(0) if alike else None, finding))
    return pairs


def _likeness(file: str, finding: Finding) -> tuple[str, str, str]:
    """Return what stays of a finding when its line is reworded, or its link is redirected."""
    return file, fault_of(finding.kind), posixpath.basename(finding.token)
