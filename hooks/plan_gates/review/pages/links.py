"""Chooses the file that a link leads to, so that it is dead neither here nor in a clone."""

import posixpath
from contextlib import suppress
from urllib.parse import unquote

from plan_gates.core.errors import UsageError
from plan_gates.repo.workspace import Workspace
from plan_gates.review.folder import ReviewRun
from plan_gates.review.pages.templates import link
from plan_gates.review.subject import Subject


def can_link(workspace: Workspace, page: str, target: str) -> bool:
    """Return False if git would carry the page into a clone and leave the target behind."""
    return _is_ignored(workspace, page) or not _is_ignored(workspace, target)


def summary_to_open(workspace: Workspace, page: str, run: ReviewRun) -> str:
    """Return the name of the run's summary page if `page` can link to it, or else of its Markdown."""
    summary = f"{run.pages}/summary.html"
    if workspace.exists(summary) and can_link(workspace, page, summary):
        return summary
    return f"{run.folder}/summary.md"


def plan_link(workspace: Workspace, subject: Subject, page: str, url: str) -> str | None:
    """Return a relative link of the plan as seen from the page, or None unless it leads to a repository file."""
    path, mark, fragment = url.partition("#")
    path = unquote(path.partition("?")[0])
    if subject.path is None or not path or not path.isprintable():
        return None
    name = posixpath.normpath(posixpath.join(posixpath.dirname(subject.path), path)).lstrip("/")
    leaves_repository = name.split("/")[0] == ".." or "\\" in name  # A browser reads `\` as `/`.
    if leaves_repository or not workspace.exists(name) or workspace.links_out(name):
        return None
    return f"{link(page, name)}{mark}{fragment}"


def _is_ignored(workspace: Workspace, name: str) -> bool:
    with suppress(UsageError):  # a repository that git cannot read
        return workspace.repository is not None and workspace.repository.git.is_ignored(name)
    return False
