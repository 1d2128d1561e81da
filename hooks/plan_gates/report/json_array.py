"""The report for programs: one flat array."""

import json

from plan_gates.api import Report

FIELDS = ("file", "line", "column", "kind", "token", "severity", "message", "fix")


def render(report: Report) -> str:
    return json.dumps([{field: getattr(each, field) for field in FIELDS} for each in report.findings], indent=2) + "\n"
