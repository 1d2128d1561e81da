"""The report as a TOON table."""

from plan_gates.api import Report
from plan_gates.core.text import printable
from plan_gates.report.json_array import FIELDS

_LEAK_FIELDS = ("file", "line", "kind", "token")


def render(report: Report, as_leaks: bool) -> str:
    """The leak gate keeps the table of the scanner that it replaces."""
    title, fields = ("leaks", _LEAK_FIELDS) if as_leaks else ("findings", FIELDS)
    if not report.findings:  # the library would write `[]`, with no header
        return f"{title}[0]{{{','.join(fields)}}}:\n"
    import toon_format

    table = toon_format.encode(
        {title: [{field: _encodable(getattr(each, field)) for field in fields} for each in report.findings]}
    )
    return "".join(f"{printable(line)}\n" for line in table.split("\n"))


def _encodable(value: str | int | None) -> str | int | None:
    """TOON is UTF-8, so it cannot hold the odd bytes of a file's name."""
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
