"""The report as GitHub Actions workflow commands."""

from plan_gates.core.findings import Finding, Severity
from plan_gates.core.text import printable
from plan_gates.engine.run import Run


def render(run: Run, fail_on: Severity) -> str:
    return "".join(_command(finding, fail_on) for finding in run.findings)


def _command(finding: Finding, fail_on: Severity) -> str:
    level = (
        "error" if finding.severity.reaches(fail_on) else "notice" if finding.severity is Severity.REVIEW else "warning"
    )
    properties = f"file={_property(finding.file)},line={finding.line},col={finding.column},title={finding.kind}"
    text = f"{finding.message}\n{finding.fix}" if finding.fix else finding.message
    return f"::{level} {properties}::{_data(text)}\n"


def _data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
