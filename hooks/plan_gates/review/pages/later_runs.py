"""Tells the pages of earlier runs that a later one exists. They hold no script, so they cannot find that out."""

import re
from contextlib import suppress
from pathlib import Path

from markupsafe import Markup

from plan_gates.core.errors import UsageError
from plan_gates.repo.workspace import Workspace
from plan_gates.review.folder import ReviewRun
from plan_gates.review.history import past_runs
from plan_gates.review.ownership import GENERATOR_MARK
from plan_gates.review.pages.links import summary_to_open
from plan_gates.review.pages.templates import link

_NOTICE = Markup('<p class="caveat later">This plan was reviewed again. The latest run is <a href="%s">%s</a>.</p>\n')
# Matches the start of a page's content, with the notice that it may have already.
_PLACE = rb'<main>\n(<p class="caveat later">.*\n)?'


def point_to_latest(workspace: Workspace, output_dir: str, run: ReviewRun) -> None:
    """Put a link to the latest run on the pages of every other run of the same plan."""
    runs = past_runs(workspace, output_dir)
    history_ids = [past.history_id for past in runs if past.run == run]
    history = [past.run for past in runs if past.history_id in history_ids]
    for earlier in history[:-1]:
        folder = Path(workspace.path(earlier.pages))
        for path in folder.rglob("*.html"):
            # The new run is saved by now, so a page that is locked or is being rewritten must not fail it.
            with suppress(OSError, UsageError):
                _add_notice(workspace, f"{earlier.pages}/{path.relative_to(folder).as_posix()}", history[-1])


def _add_notice(workspace: Workspace, page: str, latest: ReviewRun) -> None:
    """Write the notice at the top of the page, unless plan-gates did not write that page."""
    path = Path(workspace.path(page))
    before = path.read_bytes() if path.is_file() and not workspace.links_out(page) else b""
    if GENERATOR_MARK in before:
        notice = _NOTICE % (link(page, summary_to_open(workspace, page, latest)), latest.name)
        after = re.sub(_PLACE, lambda _: b"<main>\n" + notice.encode(errors="replace"), before, count=1)
        workspace.write(page, after, was=before)
