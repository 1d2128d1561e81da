"""The messages that the language server answers."""

import gc
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from plan_gates import __version__
from plan_gates.engine.registry import all_rules
from plan_gates.lsp.actions import actions_for
from plan_gates.lsp.checking import AT_ONCE, Checker
from plan_gates.lsp.page import NAME
from plan_gates.report.explanation import explanation

_FileNews = types.DidSaveTextDocumentParams | types.DidChangeWatchedFilesParams | types.DidChangeWorkspaceFoldersParams


def serve() -> None:
    # Whole texts, since pygls misplaces a partial change below a form feed or a Unicode line separator.
    server = LanguageServer(NAME, __version__, types.TextDocumentSyncKind.Full)
    checker = Checker(server)
    _follow_changes(server, checker)
    _answer_requests(server, checker)
    gc.freeze()  # so that collecting after each check passes over the libraries
    server.start_io()


def _follow_changes(server: LanguageServer, checker: Checker) -> None:
    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        checker.watch()
        if _client_has(server, "workspace.did_change_watched_files.dynamic_registration"):
            watcher = types.FileSystemWatcher("**/*", types.WatchKind.Create | types.WatchKind.Delete)
            options = types.DidChangeWatchedFilesRegistrationOptions([watcher])
            registration = types.Registration(NAME, types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([registration]))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def edited(params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        checker.check_all_later()
        # This comes second, to replace the slower check that the line above has scheduled for this document.
        checker.check_later(params.text_document.uri, AT_ONCE, quickly=True)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        checker.forget(params.text_document.uri)
        checker.check_all_later()

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def files_changed(params: _FileNews) -> None:
        checker.check_all_later()

    @server.feature(types.SHUTDOWN)
    def shutdown(params: None) -> None:
        checker.stop()


def _answer_requests(server: LanguageServer, checker: Checker) -> None:
    rules = all_rules()  # which loads every gate, before the first edit waits for it

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        page, wanted = checker.page(params.text_document.uri), params.context.only
        if page is None or (wanted and types.CodeActionKind.QuickFix not in wanted):
            return []
        abilities = _client_has(server, "workspace.workspace_edit") or types.WorkspaceEditClientCapabilities()
        return list(actions_for(page, checker.mender(page), params.range, abilities))

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        page = checker.page(params.text_document.uri)
        if page is None:
            return None
        marks = page.marks_at(params.position)
        if not marks:
            return None
        # Only the rules' own words, since an editor renders this as Markdown.
        kinds = dict.fromkeys(mark.finding.kind for mark in marks)
        text = "\n".join(explanation(rules[kind]) for kind in kinds)
        formats = _client_has(server, "text_document.hover.content_format") or ()
        markup = types.MarkupKind.PlainText
        if types.MarkupKind.Markdown in formats:
            markup = types.MarkupKind.Markdown
        return types.Hover(types.MarkupContent(markup, text), marks[0].diagnostic.range)


def _client_has(server: LanguageServer, capability: str) -> Any:
    """Return the client's capability of that dotted name, or None if the client leaves out any level of it."""
    value: Any = server.client_capabilities
    for step in capability.split("."):
        value = getattr(value, step, None)
    return value
