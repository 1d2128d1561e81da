"""An open plan and its findings, with positions as the editor counts them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec, TextDocument

from plan_gates.api import Edit, Finding
from plan_gates.core.source import Source
from plan_gates.core.text import printable

NAME = "plan-gates"


class Mark(NamedTuple):
    finding: Finding
    diagnostic: types.Diagnostic


class Page:
    """One version of a document. Lines come from Source, since pygls also ends a line at a form feed."""

    def __init__(self, document: TextDocument, name: str, codec: PositionCodec) -> None:
        text = document.source
        self.uri = document.uri
        self.version = document.version
        self.source = Source(name, text.removeprefix("\ufeff"), text.startswith("\ufeff"))
        self.marks: list[Mark] = []
        self._codec = codec

    def for_file(self, uri: str, source: Source) -> "Page":
        """Return a page for another file, whose positions are counted in the same way."""
        return Page(TextDocument(uri, source.to_bytes().decode()), source.name, self._codec)

    def mark(self, finding: Finding, blocks: bool) -> None:
        length = len(self.source.text)
        start = min(self.source.line_span(finding.line)[0] + finding.column - 1, length)
        doubt = types.DiagnosticSeverity.Information if finding.severity == "review" else None
        diagnostic = types.Diagnostic(
            range=self._range(start, min(start + finding.width, length)),
            message="\n".join(map(printable, [finding.message, *(finding.fix or "").splitlines()])),
            severity=types.DiagnosticSeverity.Error if blocks else doubt or types.DiagnosticSeverity.Warning,
            code=finding.kind,
            source=NAME,
        )
        self.marks.append(Mark(finding, diagnostic))

    def marks_on_lines(self, span: types.Range) -> Iterator[Mark]:
        """Whole lines, so that the cursor need not stand on the very word."""
        ranges = ((mark, mark.diagnostic.range) for mark in self.marks)
        return (mark for mark, own in ranges if own.start.line <= span.end.line and span.start.line <= own.end.line)

    def marks_at(self, position: types.Position) -> list[Mark]:
        return [mark for mark in self.marks if mark.diagnostic.range.start <= position < mark.diagnostic.range.end]

    def text_edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        line_end = "\r\n" if "\r\n" in self.source.saved_text else "\n"
        return [
            types.TextEdit(self._range(edit.start, edit.end), edit.text.replace("\n", line_end))
            for edit in sorted(set(edits))
        ]

    def _range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(end))

    def _position(self, offset: int) -> types.Position:
        line, column = self.source.position(offset)
        mark = "\ufeff" if line == 1 and self.source.has_bom else ""
        before = mark + self.source.text[offset - column + 1 : offset]
        return types.Position(line - 1, len(before) if before.isascii() else self._codec.client_num_units(before))


def not_checked(why: str) -> types.Diagnostic:
    first_line = types.Range(types.Position(0, 0), types.Position(1, 0))
    return types.Diagnostic(first_line, printable(f"Not checked: {why}"), types.DiagnosticSeverity.Error, source=NAME)
