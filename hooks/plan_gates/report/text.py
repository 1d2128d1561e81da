"""The report for people."""

import re
from collections.abc import Iterator
from itertools import groupby

from plan_gates.core.findings import Finding, Severity
from plan_gates.core.text import printable
from plan_gates.engine.run import Run

_BOLD, _DIM, _RED, _YELLOW = "1", "2", "1;31", "1;33"


def render(run: Run, fail_on: Severity, colour: bool, with_summaries: bool) -> str:
    said: set[tuple[str, str]] = set()
    summaries = run.summaries if with_summaries else {}

    def paint(style: str, text: str) -> str:
        return f"\x1b[{style}m{printable(text)}\x1b[0m" if colour else printable(text)

    def lines_of(finding: Finding, file: str) -> Iterator[str]:
        place = paint(_BOLD, f"{file}:{finding.line}:{finding.column}:")
        kind = paint(_RED if finding.severity.reaches(fail_on) else _YELLOW, finding.kind)
        yield f"{place} {kind} {printable(finding.message)} {paint(_DIM, f'[{finding.severity}]')}"
        if fix := _not_yet_said(finding, said):
            yield from (f"    {printable(line)}".rstrip() for line in fix.split("\n"))

    by_file = {file: list(findings) for file, findings in groupby(run.findings, lambda finding: finding.file)}
    parts = []
    for name in sorted(by_file.keys() | summaries.keys()):
        file = run.workspace.shown(name)
        lines = [line for finding in by_file.get(name, ()) for line in lines_of(finding, file)] or [paint(_BOLD, file)]
        lines += map(printable, summaries.get(name, ()))
        parts.append("".join(f"{line}\n" for line in lines))
    return "\n".join(parts)


def _not_yet_said(finding: Finding, said: set[tuple[str, str]]) -> str:
    """The next step, less the sentences that an earlier finding gave. A correction is given once for each token."""
    fix = finding.fix or ""
    sentences = [fix] if "\n" in fix else re.split(r"(?<=[.?]) (?=[A-Z])", fix)
    has_correction = bool(finding.edits or finding.suggestion)  # which its first sentence gives
    keys = [(finding.token if has_correction and not number else "", each) for number, each in enumerate(sentences)]
    fresh = [sentence for key, sentence in zip(keys, sentences, strict=True) if key not in said]
    said.update(keys)
    return " ".join(fresh)
