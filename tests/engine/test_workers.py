"""A large run gives the same report on several cores as on one."""

import multiprocessing
import os
import sys

import pytest

from plan_gates import api
from plan_gates.cli.boundary import usable_cores
from plan_gates.engine import workers
from plan_gates.report import text

FAULTS = (
    "Modify `src/order.py`.\n\nCall the existing `total_prices()`.",
    "See /Users/sam/notes.txt, and run `tools/old.sh`.",
    "<!-- plan-gates: ignore path_missing -- the installer writes it -->\nModify `src/gone.py`.",
    "- [x] Modify `src/orders.py`.",
    "- [ ] 1.1 Run `make tests`\n- [ ] 1.1 Modify `src/orders.py:90`",
)
CODE = {"src/orders.py": "def total_price(): ...\n", "tools/old.sh": "# DEPRECATED\n", "Makefile": "test:\n"}


@pytest.fixture
def large(project):
    plans = {f"docs/plans/work{number:02}.md": f"# {number}\n\n{FAULTS[number % 5]}\n" for number in range(60)}
    project.commit(CODE | dict(list(plans.items())[:20])).run("plan-gates", "baseline")
    return project.stage(plans | {"docs/plans/work30b.md": b"\xff\xfe"}).copy("broken").stage()


def report_of(project, processes):
    report = api.check(project.root, verbose=True, processes=processes)
    counts = report.run.filter.silenced, report.run.filter.baselined
    return report.findings, report.skipped, report.checked, counts, text.render(report.run, report.fail_on, False, True)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_find_the_same(large, monkeypatch, method):
    alone, shares = report_of(large, 1), []
    spread = workers.spread
    monkeypatch.setattr(workers, "multiprocessing", multiprocessing.get_context(method))
    # The parent takes no share, so that every job crosses from a worker however slowly that starts.
    monkeypatch.setattr(workers, "_take_a_share", only_in_workers(workers._take_a_share))
    monkeypatch.setattr(workers, "spread", lambda *args: shares.append(dict(done := spread(*args))) or done)
    assert report_of(large, 3) == alone
    assert len(shares[0]) > 4 * 60
    assert {"unreadable", "symbol_missing", "path_deprecated"} < {each.kind for each in alone[0]}
    assert all(alone[3])


def only_in_workers(take):
    parent = os.getpid()
    return lambda *args: {} if os.getpid() == parent else take(*args)


def test_a_worker_that_dies_loses_nothing(large, monkeypatch):
    def die_with_work_taken(context, files, taken, *pipes):
        taken.value += 30
        os._exit(1)

    alone = report_of(large, 1)
    monkeypatch.setattr(workers, "multiprocessing", multiprocessing.get_context("fork"))
    monkeypatch.setattr(workers, "_work", die_with_work_taken)
    assert report_of(large, 2) == alone


KILLED_PARENT = """
import multiprocessing, os, time
from plan_gates import api
from plan_gates.engine import workers

def job(_, parent=os.getpid()):
    if os.getpid() == parent:
        os._exit(1)
    while os.getppid() == parent:
        time.sleep(0.01)
    print("job", flush=True)
    return []

multiprocessing.set_start_method("fork")
workers.outcomes_of = job
api.check(".", processes=2)
"""


def test_a_worker_stops_when_its_parent_is_killed(large):
    assert large.spawn(sys.executable, "-c", KILLED_PARENT).out == "job\n"


@pytest.mark.skipif(usable_cores() < 2, reason="it needs two cores")
@pytest.mark.parametrize(("name", "is_spread"), [("docs/plans", True), ("docs/plans/work31.md", False)])
def test_only_a_large_run_starts_a_process(large, name, is_spread):
    code = "import sys; from plan_gates.cli.main import main; main(); print('multiprocessing' in sys.modules)"
    result = large.spawn(sys.executable, "-c", code, "check", name)
    assert result.out == large.run("plan-gates", "check", name).out + f"{is_spread}\n"
