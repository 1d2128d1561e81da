"""Makes scratch repositories from the clones of real ones. A clone is only read."""

import os
import random
import re
import subprocess

import inputs

from plan_gates.plan.conventions.names import PLAN_PATTERN

COMMITS_OF_A_CLONE = 5
FILES_OF_A_COMMIT = 20  # so that one commit which imports a hundred plans is not most of the sample
# This prints a NUL and each commit's id, and then the Markdown files that the commit adds.
ADDITIONS = "log --all --no-merges --min-parents=1 --diff-filter=A --no-renames --name-only --format=%x00%H -- *.md"


def real_commits(folder, clone):
    """Stage a few commits that add a plan, each on its parent. Yield the folder and the command that checks each."""
    added = []
    for entry in output_of(clone, *ADDITIONS.split()).split("\0")[1:]:
        commit, *names = entry.split("\n")
        added += [(commit, name) for name in names[:FILES_OF_A_COMMIT] if re.search(PLAN_PATTERN, name)]
    _borrow_objects(folder, clone)
    for commit, name in random.Random(0).sample(added, min(COMMITS_OF_A_CLONE, len(added))):
        if _stage(folder, commit, on=f"{commit}^"):
            yield folder, ["plan-gates", "check", name]


def checked_out(folder, clone):
    """Return the folder, with the clone's HEAD checked out in it."""
    _borrow_objects(folder, clone)
    head = output_of(clone, "rev-parse", "HEAD").strip()
    if not _stage(folder, head, on=head):
        raise SystemExit(f"{clone} lacks some files of its HEAD.")
    return folder


def output_of(folder, *args):
    return os.fsdecode(subprocess.check_output(["git", *args], cwd=folder))


def _borrow_objects(folder, clone):
    folder.mkdir()
    inputs.git(folder, "init", "-q")
    objects = os.path.join(output_of(clone, "rev-parse", "--absolute-git-dir").strip(), "objects")
    (folder / ".git/objects/info/alternates").write_text(f"{objects}\n")


def _stage(folder, commit, on):
    """Stage the commit's files on top of another commit. Return False if the clone lacks some of them."""
    inputs.git(folder, "update-ref", "--no-deref", "HEAD", on)
    reading = subprocess.run(["git", "read-tree", "-u", "--reset", commit], cwd=folder, capture_output=True)
    return reading.returncode == 0
