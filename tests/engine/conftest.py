import multiprocessing
import os

import pytest

from plan_gates.engine import run, workers


@pytest.fixture(autouse=True)
def spawned_workers(monkeypatch):
    """Under `make test-spawned`, have a spawned worker do every job of every run, however small the run is."""
    if not os.environ.get("PLAN_GATES_TEST_SPAWNED"):
        return
    spread = workers.spread

    def spread_all(context, files, jobs, processes, progress):
        done = spread(context, files, jobs, processes, progress)
        assert len(done) == len(jobs), "the worker failed, and left its jobs to the parent"
        return done

    monkeypatch.setattr(run, "_processes_worth_starting", lambda files, most: 2)
    monkeypatch.setattr(workers, "multiprocessing", multiprocessing.get_context("spawn"))
    monkeypatch.setattr(workers, "spread", spread_all)
    # The worker imports the module afresh, so this holds only for the parent.
    monkeypatch.setattr(workers, "_take_a_share", lambda *arguments: {})
