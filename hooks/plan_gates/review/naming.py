"""Chooses the folder that holds a plan's reviews, so that no two plans share one."""

import os
import posixpath
import unicodedata
from collections.abc import Iterator
from itertools import count

from plan_gates.gates.leaks.scan import scan
from plan_gates.repo.workspace import Workspace
from plan_gates.review.folder import OUTPUTS, feature_folders, runs_of
from plan_gates.review.history import readable_record
from plan_gates.review.manifest import ARTIFACTS
from plan_gates.review.record import record_of, short_hash
from plan_gates.review.subject import PLAN_FILES, Subject

_GENERIC_NAMES = ("plan", "tasks", "design", "proposal")
_MAX_BYTES = 160  # a file system allows 255


def folder_for(workspace: Workspace, subject: Subject) -> str:
    output_dir, feature = subject.project.output_dir, subject.feature
    if feature and posixpath.dirname(feature.folder) == output_dir:
        return feature.folder
    plan_id = record_of(subject, {}).plan_id
    taken = set()
    for folder in feature_folders(workspace, output_dir):
        runs = runs_of(workspace, folder)
        records = filter(None, (readable_record(workspace, run) for run in runs))
        owner = next(filter(None, (record.plan_id for record in records)), None)
        is_feature = any(workspace.exists(f"{folder}/{name}") for name in (*PLAN_FILES, *ARTIFACTS.values()))
        if owner == plan_id and not is_feature:
            return folder
        # A stored run that names no plan is of a file outside the repository.
        if is_feature or owner or (runs and subject.path):
            taken.add(_comparable(folder))
    folders = (posixpath.join(output_dir, name) for name in _names(workspace, subject))
    return next(each for each in folders if _comparable(each) not in taken and not os.path.isfile(workspace.path(each)))


def _names(workspace: Workspace, subject: Subject) -> Iterator[str]:
    """Yield the names that the plan's folder could have, the plainest first."""
    folder, file = posixpath.split(subject.original.name)
    path = os.path.realpath(workspace.path(folder))
    is_home = any(leak.home_end == len(path) for leak in scan(path))  # whose name is an account's
    parent = "" if is_home else posixpath.basename(folder).strip(".")
    stem = posixpath.splitext(file)[0].lower().removesuffix(".plan")
    if subject.feature:
        stem, parent = os.path.basename(os.path.realpath(workspace.path(subject.feature.folder))), ""
    elif stem in _GENERIC_NAMES and parent:
        stem, parent = f"{parent}-{stem}".removesuffix("-plan"), posixpath.basename(posixpath.dirname(folder))
    yield _slug(stem)
    if parent and subject.path:
        yield _slug(f"{parent}-{stem}")
    unique = f"{_slug(stem)}-{short_hash(subject.original.name)}"
    yield unique
    yield from (f"{unique}-{number}" for number in count(2))


def _slug(text: str) -> str:
    # Marks are kept: in Hindi or Thai they are the vowels.
    kept = (each if unicodedata.category(each)[0] in "LMN" else " " for each in _comparable(text))
    slug = "-".join("".join(kept).split()).encode()[:_MAX_BYTES].decode(errors="ignore")
    return slug if slug not in ("", OUTPUTS) else f"{slug}-plan".lstrip("-")


def _comparable(name: str) -> str:
    """Return the name in the form in which macOS and Windows compare names."""
    return unicodedata.normalize("NFC", name).lower()
