"""What a commit pays: every gate on one new plan, in bare interpreters."""

import math
import statistics
import sys

import inputs
from clones import real_commits
from measure import Command, interleaved, row, table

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
        costs = []
        for number, clone in enumerate(clones):
            costs += [_cost(*each, rounds // 3) for each in real_commits(scratch / f"clone{number}", clone)]
        _report("`plan-gates check PLAN`", "real", costs)
    [empty] = inputs.write(folder, {"docs/plans/empty.md": "# Plan\n"})
    floor = [_cost(folder, ["plan-gates", "check", empty], rounds) for _ in range(5)]
    _report("`plan-gates check PLAN`", "of an empty plan", floor)
    _report("`check-plan-moves`", "that move nothing", [_cost(folder, ["check-plan-moves"], rounds) for _ in range(5)])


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
