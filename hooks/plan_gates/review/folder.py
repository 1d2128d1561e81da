"""Finds the dated folders that hold reviews, and writes a new one."""

import os
import posixpath
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.repo.workspace import Workspace

KINDS = ("prd", "plan", "code")  # Shield reviews all three
OUTPUTS = "outputs"
ENHANCED = "enhanced-plan.md"
# Matches a run's name: `2025-03-01` for a day's first run, and `2025-03-01_2` for its second.
_RUN_NAME = re.compile(r"(?P<date>\d{4}-\d\d-\d\d)(?:_(?P<number>\d{1,9}))?")


class ReviewRun(NamedTuple):
    """One run of a review, which has a folder for its files and another for its pages."""

    feature: str  # the folder, from the root
    name: str
    kind: str = "plan"

    @property
    def folder(self) -> str:
        return f"{self.feature}/reviews/{self.kind}/{self.name}"

    @property
    def pages(self) -> str:
        return f"{self.feature}/{OUTPUTS}/reviews/{self.kind}/{self.name}"

    @property
    def date(self) -> str:
        date, _ = self.order
        return date

    @property
    def order(self) -> tuple[str, int]:
        """Return the run's date and number as a sort key, so that _2 comes before _10."""
        parts = _RUN_NAME.fullmatch(self.name)
        if parts is None:
            return self.name, 0
        return parts["date"], int(parts["number"] or 1)


def _subfolders(workspace: Workspace, folder: str) -> list[str]:
    path = workspace.path(folder)
    if not os.path.isdir(path):
        return []
    return sorted(entry.name for entry in os.scandir(path) if entry.is_dir())


def feature_folders(workspace: Workspace, output_dir: str) -> list[str]:
    return [posixpath.join(output_dir, name) for name in _subfolders(workspace, output_dir) if name != OUTPUTS]


def runs_of(workspace: Workspace, feature: str, kind: str = "plan") -> list[ReviewRun]:
    """Return a feature's runs of one kind, the oldest first."""
    runs = (ReviewRun(feature, name, kind) for name in _subfolders(workspace, f"{feature}/reviews/{kind}"))
    return sorted(runs, key=lambda run: run.order)


def check_writable(workspace: Workspace, feature: str) -> None:
    """Raise UsageError if no run could be saved. Ask before the grading, which is slow and may cost money."""
    for folder in (f"{feature}/reviews/plan", f"{feature}/{OUTPUTS}/reviews/plan"):
        _refuse_link_out(workspace, folder)
        nearest = next(name for name in _upwards(folder) if workspace.exists(name))
        if not (os.path.isdir(workspace.path(nearest)) and os.access(workspace.path(nearest), os.W_OK)):
            raise UsageError(
                f"{workspace.shown(nearest)} is not a folder that the review can be written in. "
                "Check its permissions, or set `output_dir` in .shield.json."
            )


@contextmanager
def new_run(workspace: Workspace, feature: str, date: str) -> Iterator[ReviewRun]:
    """Yield a run with a new, empty folder. If the block does not finish, nothing of the run is left."""
    first = ReviewRun(feature, date)
    parents = {*_upwards(posixpath.dirname(first.folder)), *_upwards(posixpath.dirname(first.pages))}
    new_parents = sorted((name for name in parents if not workspace.exists(name)), reverse=True)  # the deepest first
    run = None
    try:
        run = _claim(workspace, first)
        yield run
    except BaseException:
        if run:
            shutil.rmtree(workspace.path(run.folder), ignore_errors=True)
            shutil.rmtree(workspace.path(run.pages), ignore_errors=True)
        for folder in new_parents:
            with suppress(OSError):  # another run has come to use it
                os.rmdir(workspace.path(folder))
        raise


def _claim(workspace: Workspace, run: ReviewRun) -> ReviewRun:
    """Return the day's first free run. Making its folder claims it, so two runs that start at once get one each."""
    parent = posixpath.dirname(run.folder)
    _make_folders(workspace, parent)
    while not _try_to_claim(workspace, run):
        on_disk = [ReviewRun(run.feature, name) for name in os.listdir(workspace.path(parent))]
        taken = [run, *on_disk]  # This run's name is taken too, even if only its pages exist.
        _, highest = max(each.order for each in taken if each.date == run.date)
        run = ReviewRun(run.feature, f"{run.date}_{highest + 1}")
    return run


def _try_to_claim(workspace: Workspace, run: ReviewRun) -> bool:
    """Make the run's folder if its name is free, and return whether it was."""
    # Git ignores the pages, so those of another branch's run may still be there.
    if workspace.exists(run.pages):
        return False
    try:
        os.mkdir(workspace.path(run.folder))
    except FileExistsError:
        return False
    return True


def write(workspace: Workspace, name: str, content: str | bytes, *, was: bytes | None) -> None:
    """Write the file, making its folders. `was` is the content that it must still have, or None for a new file."""
    _make_folders(workspace, posixpath.dirname(name))
    if isinstance(content, str):
        content = content.encode(errors="backslashreplace")
    workspace.write(name, content, was=was)


def _make_folders(workspace: Workspace, folder: str) -> None:
    _refuse_link_out(workspace, folder)
    os.makedirs(workspace.path(folder), exist_ok=True)


def _refuse_link_out(workspace: Workspace, folder: str) -> None:
    if workspace.links_out(folder):
        raise UsageError(
            f"{workspace.shown(folder)} is behind a link that leaves the repository, so nothing was written there. "
            "Replace the link with a folder, or set `output_dir` in .shield.json."
        )


def _upwards(name: str) -> Iterator[str]:
    """Yield the name, and then each folder above it: `a/b`, `a` and the root, which is empty."""
    yield name
    parent = posixpath.dirname(name)
    if parent != name:
        yield from _upwards(parent)
