"""Offers the choices for a finding as an editor's code actions."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from lsprotocol import types

from plan_gates.fix.choices import Choice, Mender, Remedy
from plan_gates.lsp.page import Page

# Editors ask whenever the selection changes, and each choice costs a parse or a check.
_MAX_FINDINGS = 20

_Abilities = types.WorkspaceEditClientCapabilities


def actions_for(page: Page, mender: Mender, span: types.Range, abilities: _Abilities) -> Iterator[types.CodeAction]:
    offered = set()
    for mark in islice(page.marks_on_lines(span), _MAX_FINDINGS):
        for choice in mender.choices(mark.finding):
            if choice.remedy is Remedy.SETTING:
                edit = _settings_edit(page, mender.settings_path, choice, abilities)
            else:
                edit = _workspace_edit(page, choice, abilities)
            if edit and (choice.title, choice.edits) not in offered:
                offered.add((choice.title, choice.edits))
                yield types.CodeAction(
                    title=choice.title,
                    kind=types.CodeActionKind.QuickFix,
                    diagnostics=[mark.diagnostic],
                    is_preferred=choice.remedy is Remedy.SAFE_FIX,
                    edit=edit,
                )


def _workspace_edit(page: Page, choice: Choice, abilities: _Abilities) -> types.WorkspaceEdit:
    """With a version, the editor refuses the edit if the text has changed since."""
    edits = page.text_edits(choice.edits)
    if not abilities.document_changes:
        return types.WorkspaceEdit(changes={page.uri: edits})
    document = types.OptionalVersionedTextDocumentIdentifier(page.uri, page.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])


def _settings_edit(plan: Page, path: str, choice: Choice, abilities: _Abilities) -> types.WorkspaceEdit | None:
    """None if there is no such file yet, and the editor cannot make one."""
    page = plan.for_file(Path(path).as_uri(), choice.source)
    if os.path.exists(path):
        return _workspace_edit(page, choice, abilities)
    if types.ResourceOperationKind.Create not in (abilities.resource_operations or ()):
        return None
    document = types.OptionalVersionedTextDocumentIdentifier(page.uri)
    writing = types.TextDocumentEdit(document, page.text_edits(choice.edits))
    return types.WorkspaceEdit(document_changes=[types.CreateFile(page.uri), writing])
