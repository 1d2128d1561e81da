"""What a commit pays: every gate on one new plan, in bare interpreters."""

import math
import os
import random
import re
import statistics
import subprocess
import sys

import inputs
from measure import Command, interleaved, row, table

from plan_gates.plan.conventions.names import PLAN_PATTERN

PER_CLONE = 5
# Every few plans have one of the things that cost a search.
EXTRAS = (
    "- [ ] Create `src/area0/cache.py`, to read/write `limit` in `module7.py`.\n",
    "- [ ] Create `src/area0/cache.py`.\n- [ ] Update the existing `order_total()` and run `make test`.\n",
    "- [ ] Write a test in `tests/test_cache.py`.\n",
    "- [ ] Modify `src/area0/part0/modul3.py`.\n",
    "",
)


def everyday(scratch, rounds, clones=()):
    folder = inputs.repository(scratch / "everyday", inputs.sources(1000))
    table("Command", "Commits", "Median", "95th percentile")
    _report("`plan-gates check PLAN`", "made up", [_cost(*each, rounds) for each in _made_up(folder)])
    if clones:
        commits = (each for number, clone in enumerate(clones) for each in _real(scratch / f"clone{number}", clone))
        _report("`plan-gates check PLAN`", "real", [_cost(*each, rounds // 3) for each in commits])
    [empty] = inputs.write(folder, {"docs/plans/empty.md": "# Plan\n"})
    floor = [_cost(folder, ["plan-gates", "check", empty], rounds) for _ in range(5)]
    _report("`plan-gates check PLAN`", "of an empty plan", floor)
    _report("`check-plan-moves`", "that move nothing", [_cost(folder, ["check-plan-moves"], rounds) for _ in range(5)])


def release(scratch, rounds, clones=(), beside=None):
    """This version beside another installation's `plan-gates`, in the same minutes."""
    if not beside:
        return
    table("Case", "This version", "The other", "CPU ratio", "Elapsed", "Elapsed ratio")
    plans = inputs.plans(500, list(inputs.sources(1000)))
    folder, other = (
        inputs.repository(scratch / "leaks", plans),
        os.path.join(os.path.dirname(beside), "check-plan-safety"),
    )
    _compare("The leak scan of 500 plans", *_side_by_side(folder, ["check-plan-safety", *plans], other, rounds * 3)[:2])
    costs = []
    for number, clone in enumerate(clones):
        for folder, words in _real(scratch / f"commits{number}", clone):
            costs.append(_side_by_side(folder, words, beside, rounds // 3))
        _borrow(folder := scratch / f"whole{number}", clone)
        head = _output(clone, "rev-parse", "HEAD").strip()
        if _stage(folder, head, on=head):
            _compare(f"All plans of {clone}", *_side_by_side(folder, ["plan-gates", "check"], beside, rounds)[:2])
    if costs:
        ours, theirs = (statistics.median(each[side].seconds / each[2].seconds for each in costs) for side in (0, 1))
        about = f"The median of {len(costs)} real commits, in bare interpreters"
        row(about, f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.2f}", "", "")


def _compare(about, ours, theirs):
    elapsed = f"{ours.elapsed:.2f} s; {theirs.elapsed:.2f} s"
    row(about, ours, theirs, f"{ours.seconds / theirs.seconds:.2f}", elapsed, f"{ours.elapsed / theirs.elapsed:.2f}")


def _side_by_side(folder, words, other, rounds):
    commands = (words, [other, *words[1:]], [sys.executable, "-c", "pass"])
    return interleaved([Command(folder, each, (0, 1)) for each in commands], rounds)


def _cost(folder, words, rounds):
    """Seconds, and bare interpreters."""
    ours, bare = interleaved([Command(folder, words, (0, 1)), Command(folder, [sys.executable, "-c", "pass"])], rounds)
    return ours.seconds, ours.seconds / bare.seconds


def _report(command, about, costs):
    seconds, ratios = (sorted(column) for column in zip(*costs, strict=True))
    high = math.ceil(0.95 * len(costs)) - 1
    median = f"{statistics.median(ratios):.1f} ({statistics.median(seconds) * 1000:.0f} ms)"
    row(command, f"{len(costs)} {about}", median, f"{ratios[high]:.1f} ({seconds[high] * 1000:.0f} ms)")


def _made_up(folder):
    for number, extra in enumerate(EXTRAS * 2):
        name = f"docs/plans/work{number}.md"
        inputs.write(folder, {name: f"{inputs.plan(number, list(inputs.sources(1000)))}\n{extra}"})
        inputs.git(folder, "add", name)
        yield folder, ["plan-gates", "check", name]
        inputs.git(folder, "commit", "-qm", "Add a plan")


def _real(folder, clone):
    """Commits of the clone that add a plan, each staged on its parent. The clone is only read."""
    log = _output(
        clone,
        "log",
        "--all",
        "--no-merges",
        "--min-parents=1",
        "--diff-filter=A",
        "--no-renames",
        "--name-only",
        "--format=%x00%H",
        "--",
        "*.md",
    )
    commits = (each.split("\n") for each in log.split("\0")[1:])
    added = [(commit, name) for commit, *names in commits for name in names[:20] if re.search(PLAN_PATTERN, name)]
    _borrow(folder, clone)
    for commit, name in random.Random(0).sample(added, min(PER_CLONE, len(added))):
        if _stage(folder, commit, on=f"{commit}^"):
            yield folder, ["plan-gates", "check", name]


def _borrow(folder, clone):
    folder.mkdir()
    inputs.git(folder, "init", "-q")
    objects = os.path.join(_output(clone, "rev-parse", "--absolute-git-dir").strip(), "objects")
    (folder / ".git/objects/info/alternates").write_text(f"{objects}\n")


def _stage(folder, commit, on):
    """This fails where the clone lacks its largest files."""
    inputs.git(folder, "update-ref", "--no-deref", "HEAD", on)
    return not subprocess.run(["git", "read-tree", "-u", "--reset", commit], cwd=folder, capture_output=True).returncode


def _output(folder, *args):
    return os.fsdecode(subprocess.check_output(["git", *args], cwd=folder))
