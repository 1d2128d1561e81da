import multiprocessing
import os

import pytest

from plan_gates.engine import schedule, workers


@pytest.fixture(autouse=True)
def spawned_workers(monkeypatch):
    """Under `make test-spawned`, have a spawned worker do every job of every run, however small the run is."""
    if not os.environ.get("PLAN_GATES_TEST_SPAWNED"):
        return
    spread = workers.spread

    def spread_all(work, processes, progress):
        done = spread(work, processes, progress)
        assert len(done) == len(work.pieces), "the worker failed, and left its jobs to the parent"
        return done

    monkeypatch.setattr(schedule, "_processes_worth_starting", lambda plans, most: 2)
    monkeypatch.setattr(workers, "multiprocessing", multiprocessing.get_context("spawn"))
    monkeypatch.setattr(workers, "spread", spread_all)
    # The worker imports the module afresh, so this holds only for the parent.
    monkeypatch.setattr(workers, "_take_a_share", lambda *arguments: {})
