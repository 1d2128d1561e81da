"""Reads plans as they were committed, and gives the cues of each absent path with what git says of it."""

import json
import os
import random
import re
import subprocess
import tempfile
from itertools import groupby
from pathlib import Path

from plan_gates.core.errors import Unreadable
from plan_gates.gates.contract import Context, Options
from plan_gates.gates.paths.lookup import Lookup
from plan_gates.repo.change import Change
from plan_gates.repo.listing import Listing
from plan_gates.repo.snapshot import GitSnapshot
from plan_gates.repo.workspace import View, Workspace

AT_ONCE = 3  # settled files that are hidden together
ROUNDS = 3


class Hiding(GitSnapshot):
    """A commit, less some files."""

    def __init__(self, workspace, rows, hidden):
        super().__init__(workspace.disk, {}, workspace.repository, None)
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
    reader = Context(workspace, Options())
    for row in plans:
        try:
            plan = reader.plan(row["plan"])
        except Unreadable:
            continue
        settled = sorted(set(filter(whole.has_file, row["settled"])) - set(row["seeds"]))
        random.Random(row["plan"]).shuffle(settled)
        groups = [row["seeds"], *(settled[at : at + AT_ONCE] for at in range(0, len(settled), AT_ONCE))][:ROUNDS]
        for number, hidden in enumerate(groups):
            workspace.snapshot = Hiding(workspace, listing, set(hidden))
            yield from _samples_of_plan(plan, Context(workspace, Options()).facts, row, hidden, is_first=not number)
    workspace.close()
    for path in ignore_files:
        path.unlink()


def _samples_of_plan(plan, facts, row, hidden, is_first):
    """A hidden file is a phantom in the author's own words. The other absent paths are nearly all harmless."""
    about = {key: row[key] for key in ("repo", "commit", "plan")} | {"is_first": is_first}
    if is_first:
        yield about | {"label": "plan", "seeds": row["seeds"], "later": row["later"]}
    unseen = set(hidden)
    for path in Lookup(plan, facts, strict=False).paths():
        answer = path.answer
        claim = path.reported if path.reported in path.claims else path.claims[0]
        token = re.sub(r"^(\.\.?/)+", "", claim.shape.written).strip("/")
        if {path.place.path, token} & unseen:
            label = "phantom"
            unseen -= {path.place.path, token}
        elif not is_first or any(f"/{token}/" in f"/{each}/" for each in hidden):
            continue
        else:
            label = "later" if token in row["later"] or path.place.path in row["later"] else "other"
        if label == "phantom" or answer.cues or answer.is_ticked_now or answer.is_fault:
            found = {"token": token, "line": plan.source.position(claim.start)[0], "status": answer.status.name}
            yield about | found | {"label": label, "cues": answer.cues}
    for token in unseen:
        yield about | {"label": "phantom", "token": token, "line": 1, "status": "NOT_READ", "cues": ()}


def read_rows(file):
    return [json.loads(line) for line in Path(file).read_text(encoding="utf-8").splitlines()]
