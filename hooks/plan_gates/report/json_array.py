"""The report for programs: one flat array."""

import json

from plan_gates.engine.run import Run

FIELDS = ("file", "line", "column", "kind", "token", "severity", "message", "fix")
Record = dict[str, str | int | None]


def records(run: Run) -> list[Record]:
    shown = {name: run.workspace.shown(name) for name in {finding.file for finding in run.findings}}
    return [
        {field: getattr(finding, field) for field in FIELDS}
        | {"file": shown[finding.file], "severity": finding.severity.label}
        for finding in sorted(run.findings, key=lambda finding: shown[finding.file])
    ]


def render(run: Run) -> str:
    return json.dumps(records(run), indent=2) + "\n"
