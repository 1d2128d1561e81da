"""What an editor can offer for a finding."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from lsprotocol import types

from plan_gates.api import Edit
from plan_gates.core.errors import Unreadable
from plan_gates.core.locations import is_markdown
from plan_gates.core.text import printable
from plan_gates.editor.lsp.ignoring import ignore_everywhere, ignore_here
from plan_gates.editor.lsp.page import Mark, Page
from plan_gates.engine.rules import ENGINE_RULES

# Editors ask whenever the selection changes, and each ignore comment costs a parse.
_MAX_FINDINGS = 20
_LONGEST_TITLE = 80


def actions_for(page: Page, span: types.Range, takes_versions: bool) -> Iterator[types.CodeAction]:
    titles = set()
    for mark in islice(page.marks_on_lines(span), _MAX_FINDINGS):
        for title, edits in _offers(page, mark):
            if (title, *edits) not in titles:
                titles.add((title, *edits))
                yield types.CodeAction(
                    title=title,
                    kind=types.CodeActionKind.QuickFix,
                    diagnostics=[mark.diagnostic],
                    is_preferred=edits is mark.finding.edits,
                    edit=_workspace_edit(page, edits, takes_versions),
                )


def _offers(page: Page, mark: Mark) -> Iterator[tuple[str, Sequence[Edit]]]:
    finding = mark.finding
    if finding.edits:
        yield f"Fix {finding.kind}{_new_text(finding.edits)}", finding.edits
    if finding.suggestion:
        yield f"Take the suggestion{_new_text(finding.suggestion)}", finding.suggestion
    if is_markdown(page.source.name) and all(finding.kind != rule.kind for rule in ENGINE_RULES):
        with suppress(Unreadable):  # too deep to parse, which is a finding of its own
            if edit := ignore_here(page.source, finding):
                yield f"Ignore {finding.kind} here", [edit]
            if edit := ignore_everywhere(page.source, finding):
                yield f"Ignore {finding.kind} in this file", [edit]


def _new_text(edits: Sequence[Edit]) -> str:
    text = edits[0].text
    return f": write {printable(text)}" if 0 < len(text) <= _LONGEST_TITLE and "\n" not in text else ""


def _workspace_edit(page: Page, edits: Sequence[Edit], takes_versions: bool) -> types.WorkspaceEdit:
    """With a version, the editor refuses the edit if the text has changed since."""
    if not takes_versions:
        return types.WorkspaceEdit(changes={page.uri: page.text_edits(edits)})
    document = types.OptionalVersionedTextDocumentIdentifier(page.uri, page.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, page.text_edits(edits))])
