"""Reads plans as they were committed, and gives the signs of each absent path that is scored."""

import json
import os
import random
import re
import subprocess
import tempfile
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from plan_gates.core.errors import Unreadable
from plan_gates.project.project import Project
from plan_gates.project.verdict.lookup import Lookup
from plan_gates.repo.change import Change
from plan_gates.repo.listing import Listing
from plan_gates.repo.snapshot import GitSnapshot
from plan_gates.repo.workspace import View, Workspace

AT_ONCE = 3  # settled files that are hidden together
ROUNDS = 3


class Hiding(GitSnapshot):
    """A commit, less some files."""

    def __init__(self, workspace, rows, hidden):
        super().__init__(workspace.disk, {}, workspace.repository, workspace.view.to_ref)
        self._saved = Listing("".join(f"{row}\0" for row in rows if row.partition("\t")[2] not in hidden))


def git(folder, *args):
    return subprocess.run(["git", *args], cwd=folder, check=True, capture_output=True).stdout


def samples_of_repository(clone, rows):
    """The clone is only read: a scratch repository borrows its objects."""
    with tempfile.TemporaryDirectory() as folder:
        git(folder, "init", "-q", "--template=")
        objects = Path(os.fsdecode(git(clone, "rev-parse", "--absolute-git-dir")).strip(), "objects")
        Path(folder, ".git/objects/info/alternates").write_text(f"{objects}\n")
        for commit, plans in groupby(sorted(rows, key=lambda row: row["commit"]), key=lambda row: row["commit"]):
            yield from _samples_of_commit(folder, commit, list(plans))


def _samples_of_commit(folder, commit, plans):
    workspace = Workspace(folder, view=View(from_ref=f"{commit}^", to_ref=commit, reads_git=True))
    whole = workspace.snapshot
    ignore_files = [Path(folder, name) for name in whole.by_name.get(".gitignore", ())]
    for path in ignore_files:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(whole.read(path.relative_to(folder).as_posix(), 10**6) or b"")
    listing = [
        f"H {row.split()[0]} {row.split()[2]} 0\t{row.partition(chr(9))[2]}"
        for row in workspace.repository.git.fields("ls-tree", "-r", "-z", commit)
    ]
    workspace.change = Change(workspace.repository, whole, f"{commit}^", commit)
    for row in plans:
        settled = sorted(set(filter(whole.has_file, row["settled"])) - set(row["seeds"]))
        random.Random(row["plan"]).shuffle(settled)
        more = [settled[at : at + AT_ONCE] for at in range(0, len(settled), AT_ONCE)]
        for number, hidden in enumerate([[], row["seeds"], *more][: 1 + ROUNDS]):
            workspace.snapshot = Hiding(workspace, listing, set(hidden))
            workspace.forget_old_files()
            with suppress(Unreadable):
                plan = Project(workspace).plan(row["plan"])
                about = {key: row[key] for key in ("repo", "commit", "plan")}
                yield from (about | each for each in (_hidden(plan, hidden) if number else _as_written(plan)))
    workspace.close()
    for path in ignore_files:
        path.unlink()


def _as_written(plan):
    """Nearly all of these absent paths are harmless. The labels of findings tell which are not."""
    for _, answer in Lookup(plan, strict=False).answers():
        if answer.signs is not None:
            yield {"token": bare(answer.claim.shape.written), "signs": answer.signs, "is_hidden": False}


def _hidden(plan, hidden):
    """A hidden file is a fault in the author's own words."""
    for path, answer in Lookup(plan, strict=False).answers() if hidden else ():
        token = bare(answer.claim.shape.written)
        if answer.signs is not None and not {path.place.path, token}.isdisjoint(hidden):
            yield {"token": token, "signs": answer.signs, "is_hidden": True}


def bare(token):
    return re.sub(r"^(\.\.?/)+", "", token).strip("/")


def read_rows(file):
    return [json.loads(line) for line in Path(file).read_text(encoding="utf-8").splitlines()]
