"""Keeps the findings of the open documents up to date.

A full check reads the repository afresh. A quick check reuses what the last one saw of it, and only takes the new
text. Each edit gets a quick check at once, and a full one when typing pauses.
"""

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

# These three are in seconds.
AT_ONCE = 0.002  # just long enough for edits that have queued up to be read, and checked as one
AFTER_A_PAUSE = 0.3
_BETWEEN_LOOKS = 1.0  # at the disk, for changes that the editor does not report
State = dict[str, tuple[int, int]]  # each file's time of change and size


class Surroundings:
    """Watches the files that bear on a plan: git's index, the plan's folder, and the root, where the settings are."""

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


class _LastReport:
    """Holds a report for quick checks to reuse. It holds only one, since a report has the list of every file."""

    def __init__(self) -> None:
        self._uri: str | None = None
        self._report: Report | None = None

    def keep(self, uri: str, report: Report) -> None:
        self._uri, self._report = uri, report

    def of(self, uri: str) -> Report | None:
        return self._report if uri == self._uri else None

    def drop(self, uri: str) -> None:
        if uri == self._uri:
            self._report = None

    def take(self, uri: str) -> Report | None:
        """Return the document's report and drop it, so that it is not used again if the next check fails."""
        report = self.of(uri)
        self.drop(uri)
        return report


class Checker:
    """Schedules and runs the checks of the open documents, and publishes their diagnostics."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        # These four are keyed by a document's URI, and last until the document is closed.
        self._surroundings: dict[str, Surroundings] = {}
        self._pages: dict[str, Page] = {}  # a plan's text and findings at its last check, for hovers
        self._menders: dict[str, Mender] = {}  # the ways to mend those findings, for code actions
        self._published: set[str] = set()  # the documents for which the editor has our diagnostics

        self._timers: dict[str, asyncio.TimerHandle] = {}  # the scheduled check of each document that has one
        self._last_report = _LastReport()

    def check_later(self, uri: str, delay: float, *, quickly: bool = False) -> None:
        self._cancel(uri)
        self._timers[uri] = asyncio.get_running_loop().call_later(delay, self._check, uri, quickly)

    def check_all_later(self) -> None:
        """Schedule a full check of each open document, since a changed sibling or setting may concern any plan."""
        now = asyncio.get_running_loop().time()
        for document in self._documents():
            timer = self._timers.get(document.uri)
            is_about_to_be_checked = timer is not None and timer.when() <= now + AT_ONCE
            if not is_about_to_be_checked:  # A new timer would replace that one, and so delay an edit's check.
                self.check_later(document.uri, AFTER_A_PAUSE)

    def watch(self) -> None:
        """Check each document whose surroundings have changed on the disk, and keep doing so at intervals."""
        asyncio.get_running_loop().call_later(_BETWEEN_LOOKS, self.watch)
        for uri, surroundings in self._surroundings.items():
            if surroundings.have_changed() and uri not in self._timers:
                self._check(uri)

    def page(self, uri: str) -> Page | None:
        """Return the page for the text as it is now, or None if the document is no plan.

        If the check of the latest edit is still waiting, it is run now.
        """
        is_check_waiting = uri in self._timers
        if is_check_waiting and not self._has_current_page(uri):
            self._check(uri, quickly=True)
        return self._pages.get(uri)

    def _has_current_page(self, uri: str) -> bool:
        page = self._pages.get(uri)
        return page is not None and page.version == self._server.workspace.get_text_document(uri).version

    def mender(self, page: Page) -> Mender:
        return self._menders[page.uri]

    def forget(self, uri: str) -> None:
        self._cancel(uri)
        self._menders.pop(uri, None)
        self._pages.pop(uri, None)
        self._surroundings.pop(uri, None)
        self._last_report.drop(uri)
        self._withdraw(uri)

    def stop(self) -> None:
        """Cancel all checks, since a server that has been shut down must send nothing more."""
        self._surroundings.clear()
        for uri in list(self._timers):
            self._cancel(uri)

    def _cancel(self, uri: str) -> None:
        if timer := self._timers.pop(uri, None):
            timer.cancel()

    def _documents(self) -> list[TextDocument]:
        return list(self._server.workspace.text_documents.values())

    def _folders(self) -> list[str]:
        """Return the folders that the editor has open, or else the working folder."""
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()]
        uris.append(workspace.root_uri or "")
        paths = [path for path in map(_path_of, uris) if path]
        return paths or [os.getcwd()]

    def _check(self, uri: str, quickly: bool = False) -> None:
        """Check the document now. The check is quick only if that is asked for, and there is a report to reuse."""
        self._cancel(uri)
        self._pages.pop(uri, None)  # The page is out of date. A check that succeeds stores a new one.
        reusable = self._last_report.take(uri) if quickly else None
        if reusable:
            self.check_later(uri, AFTER_A_PAUSE)  # A full check must follow the quick one.
        self._check_and_publish(uri, reusable)

    def _check_and_publish(self, uri: str, reusable: Report | None) -> None:
        """Send the editor the document's diagnostics: from a quick check if given a report, or else from a full one."""
        document, path = self._server.workspace.get_text_document(uri), _path_of(uri)
        if path is None:
            return
        try:
            diagnostics = self._diagnostics_if_a_plan(document, path, reusable)
        except Exception as error:
            diagnostics = [not_checked(why_unchecked(error))]
        if diagnostics is None:
            self._withdraw(uri)
            return
        self._published.add(uri)
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, diagnostics, document.version)
        )
        # The command line puts off automatic garbage collection for speed. Each check leaves behind a list of every
        # file, which only a collection frees, so a server that runs for long must ask for one.
        gc.collect()

    def _diagnostics_if_a_plan(
        self, document: TextDocument, path: str, reusable: Report | None
    ) -> list[types.Diagnostic] | None:
        """Check the document, and return its diagnostics. Return None if it is no plan."""
        draft = draft_at(path, self._folders())
        if document.uri not in self._surroundings:  # Any file is watched, since settings may yet make it a plan.
            self._surroundings[document.uri] = Surroundings(draft)
        if reusable:
            return self._diagnostics(document, draft, recheck(reusable, draft.name, document.source))
        if may_be_plan(path, self._folders()) and draft.is_plan():
            return self._diagnostics(document, draft, self._full_check(draft))
        return None

    def _diagnostics(self, document: TextDocument, draft: Draft, report: Report) -> list[types.Diagnostic]:
        """Return the report's diagnostics for the document, and keep what hovers and code actions will need."""
        self._last_report.keep(document.uri, report)
        page = Page(document, draft.name, self._server.workspace.position_codec)
        blocking = set(report.blocking)
        gaps = []
        for finding in report.findings:
            if finding.file == draft.name:
                page.mark(finding, finding in blocking)
            elif finding.kind == UNREADABLE.kind:
                gaps.append(not_checked(f"what depends on {finding.file}. {finding.message} {finding.fix}"))
        self._pages[document.uri] = page
        self._menders[document.uri] = Mender(report, page.source, partial(self._findings_with, document.uri, draft))
        return [*gaps, *(mark.diagnostic for mark in page.marks)]

    def _full_check(self, draft: Draft) -> Report:
        """Check the draft, with the editor's text of each open document in place of its file."""
        unsaved = {}
        for document in self._documents():
            if path := _path_of(document.uri):
                unsaved[path] = document.source
        return draft.check(unsaved)

    def _findings_with(self, uri: str, draft: Draft, text: str) -> list[Finding]:
        """Return what would be found if the document had this text."""
        report = self._last_report.of(uri) or self._full_check(draft)
        self._last_report.keep(uri, report)
        return recheck(report, draft.name, text).run.findings

    def _withdraw(self, uri: str) -> None:
        if uri in self._published:
            self._published.remove(uri)
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


def _path_of(uri: str) -> str | None:
    """Return the URI's path, or None for what is no file, such as an old version in a diff."""
    path = to_fs_path(uri)
    return native(path) if path else None
