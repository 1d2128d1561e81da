"""The report for people."""

from collections.abc import Iterator
from itertools import groupby

from plan_gates.core.findings import Finding, Severity
from plan_gates.core.text import printable
from plan_gates.engine.run import Run

_BOLD, _DIM, _RED, _YELLOW = "1", "2", "1;31", "1;33"


def render(run: Run, fail_on: Severity, colour: bool) -> str:
    def paint(style: str, text: str) -> str:
        return f"\x1b[{style}m{printable(text)}\x1b[0m" if colour else printable(text)

    def lines_of(finding: Finding, file: str) -> Iterator[str]:
        place = paint(_BOLD, f"{file}:{finding.line}:{finding.column}:")
        kind = paint(_RED if finding.severity >= fail_on else _YELLOW, finding.kind)
        yield f"{place} {kind} {printable(finding.message)} {paint(_DIM, f'[{finding.severity.label}]')}"
        if finding.fix:
            yield from (f"    {printable(line)}".rstrip() for line in finding.fix.split("\n"))

    by_file = {file: list(findings) for file, findings in groupby(run.findings, lambda finding: finding.file)}
    parts = []
    for name in sorted(by_file.keys() | run.summaries.keys()):
        file = run.workspace.shown(name)
        lines = [line for finding in by_file.get(name, ()) for line in lines_of(finding, file)] or [paint(_BOLD, file)]
        lines += map(printable, run.summaries.get(name, ()))
        parts.append("".join(f"{line}\n" for line in lines))
    return "\n".join(parts)
