"""Keeps the findings of the open documents up to date."""

import asyncio
import gc
import os
from contextlib import suppress
from functools import partial

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument

from plan_gates.api import Finding, Report, recheck
from plan_gates.core.errors import UsageError
from plan_gates.drafts.draft import Draft, draft_at, why_unchecked
from plan_gates.drafts.screening import may_be_plan, native
from plan_gates.engine.rules import UNREADABLE
from plan_gates.fix.choices import Mender
from plan_gates.lsp.page import Page, not_checked

# In seconds. The first is just long enough for edits that have queued up to be read, and checked as one.
AT_ONCE, AFTER_A_PAUSE, _BETWEEN_LOOKS = 0.002, 0.3, 1.0
State = dict[str, tuple[int, int]]


class Surroundings:
    """The index, what lies beside the plan, and what lies at the root, where the settings are."""

    def __init__(self, draft: Draft) -> None:
        self._folders = {draft.root, os.path.dirname(draft.path)}
        self._files = []
        if repository := draft.workspace.repository:
            with suppress(UsageError):  # the check itself says what is wrong with git
                index = os.fsdecode(repository.git.run("rev-parse", "--git-path", "index")).removesuffix("\n")
                self._files.append(os.path.join(draft.root, index))
        self._seen = self._state()

    def have_changed(self) -> bool:
        """Whether anything that is watched has changed since this was last asked."""
        before, self._seen = self._seen, self._state()
        return before != self._seen

    def _state(self) -> State:
        paths, state = list(self._files), {}
        for folder in self._folders:
            with suppress(OSError):
                paths += (os.path.join(folder, name) for name in os.listdir(folder) if name != ".git")
        for path in paths:
            with suppress(OSError):
                status = os.stat(path)
                state[path] = status.st_mtime_ns, status.st_size
        return state


class Checker:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._pages: dict[str, Page] = {}  # all of these go by URI
        self._menders: dict[str, Mender] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._surroundings: dict[str, Surroundings] = {}
        self._published: set[str] = set()
        self._latest: dict[str, Report] = {}  # of one document at most, since a report holds the list of every file

    def check_later(self, uri: str, delay: float, *, quickly: bool = False) -> None:
        self._cancel(uri)
        self._timers[uri] = asyncio.get_running_loop().call_later(delay, self._check, uri, quickly)

    def check_all_later(self) -> None:
        """A plan is judged with its siblings and settings, so any change may concern any plan."""
        now = asyncio.get_running_loop().time()
        for document in self._documents():
            timer = self._timers.get(document.uri)
            if timer is None or timer.when() > now + AT_ONCE:
                self.check_later(document.uri, AFTER_A_PAUSE)

    def watch(self) -> None:
        asyncio.get_running_loop().call_later(_BETWEEN_LOOKS, self.watch)
        for uri, surroundings in self._surroundings.items():
            if surroundings.have_changed() and uri not in self._timers:
                self._check(uri)

    def page(self, uri: str) -> Page | None:
        """Return the page for the text as it is now, or None if the document is no plan."""
        page = self._pages.get(uri)
        if uri in self._timers and (not page or page.version != self._server.workspace.get_text_document(uri).version):
            self._check(uri, quickly=True)
        return self._pages.get(uri)

    def mender(self, page: Page) -> Mender:
        return self._menders[page.uri]

    def forget(self, uri: str) -> None:
        self._cancel(uri)
        self._menders.pop(uri, None)
        self._pages.pop(uri, None)
        self._surroundings.pop(uri, None)
        self._latest.pop(uri, None)
        self._withdraw(uri)

    def stop(self) -> None:
        """A server that has been shut down sends nothing more."""
        self._surroundings.clear()
        for uri in list(self._timers):
            self._cancel(uri)

    def _cancel(self, uri: str) -> None:
        if timer := self._timers.pop(uri, None):
            timer.cancel()

    def _documents(self) -> list[TextDocument]:
        return list(self._server.workspace.text_documents.values())

    def _folders(self) -> list[str]:
        workspace = self._server.workspace
        uris = [*(folder.uri for folder in workspace.folders.values()), workspace.root_uri or ""]
        return list(filter(None, map(_path_of, uris))) or [os.getcwd()]

    def _check(self, uri: str, quickly: bool = False) -> None:
        """A quick check trusts what the last one saw of the repository, so a full one follows when typing pauses."""
        self._cancel(uri)
        earlier = self._latest.pop(uri, None) if quickly else None
        if earlier:
            self.check_later(uri, AFTER_A_PAUSE)
        self._pages.pop(uri, None)
        document, path = self._server.workspace.get_text_document(uri), _path_of(uri)
        if path is None:
            return
        try:
            draft = draft_at(path, self._folders())
            if uri not in self._surroundings:  # of any file, since settings may yet make it a plan
                self._surroundings[uri] = Surroundings(draft)
            is_plan = earlier or (may_be_plan(path, self._folders()) and draft.is_plan())
            diagnostics = self._diagnostics(document, draft, earlier) if is_plan else None
        except Exception as error:
            diagnostics = [not_checked(why_unchecked(error))]
        if diagnostics is None:
            self._withdraw(uri)
            return
        self._published.add(uri)
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, diagnostics, document.version)
        )
        gc.collect()  # a check leaves the list of every file in a cycle, and the commands put off collecting

    def _diagnostics(self, document: TextDocument, draft: Draft, earlier: Report | None) -> list[types.Diagnostic]:
        report = recheck(earlier, draft.name, document.source) if earlier else self._full_check(draft)
        self._latest = {document.uri: report}
        page = Page(document, draft.name, self._server.workspace.position_codec)
        blocking, gaps = set(report.blocking), []
        for finding in report.findings:
            if finding.file == draft.name:
                page.mark(finding, finding in blocking)
            elif finding.kind == UNREADABLE.kind:
                gaps.append(not_checked(f"what depends on {finding.file}. {finding.message} {finding.fix}"))
        self._pages[document.uri] = page
        self._menders[document.uri] = Mender(report, page.source, partial(self._findings_with, document.uri, draft))
        return [*gaps, *(mark.diagnostic for mark in page.marks)]

    def _full_check(self, draft: Draft) -> Report:
        return draft.check({path: each.source for each in self._documents() if (path := _path_of(each.uri))})

    def _findings_with(self, uri: str, draft: Draft, text: str) -> list[Finding]:
        """Return what would be found if the document had this text."""
        self._latest = {uri: self._latest.get(uri) or self._full_check(draft)}
        return recheck(self._latest[uri], draft.name, text).run.findings

    def _withdraw(self, uri: str) -> None:
        if uri in self._published:
            self._published.remove(uri)
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


def _path_of(uri: str) -> str | None:
    """None for what is no file, such as an old version in a diff."""
    path = to_fs_path(uri)
    return native(path) if path else None
