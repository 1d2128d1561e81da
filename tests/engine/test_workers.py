"""A large run gives the same report on several cores as on one."""

import multiprocessing
import os
import subprocess
import sys

import pytest

from plan_gates import api
from plan_gates.cli.boundary import usable_cores
from plan_gates.cli.commands import close
from plan_gates.engine import workers
from plan_gates.report import text
from systems import needs_posix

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


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.parametrize("include_finished", [True, False])
def test_workers_tell_the_same_status(large, monkeypatch, method, include_finished):
    large.stage({"specs/001-tax/plan.md": "Modify `src/orders.py`.\n", "specs/001-tax/tasks.md": "- [ ] T001 Add it\n"})
    alone, shares = api.status(large.root, include_finished=include_finished), []
    spread = workers.spread
    monkeypatch.setattr(workers, "multiprocessing", multiprocessing.get_context(method))
    monkeypatch.setattr(workers, "_take_a_share", only_in_workers(workers._take_a_share))
    monkeypatch.setattr(workers, "spread", lambda *args: shares.append(dict(done := spread(*args))) or done)
    assert api.status(large.root, include_finished=include_finished, processes=3) == alone
    assert len(shares[0]) > 60
    assert ["specs/001-tax/tasks.md", "specs/001-tax/plan.md"] in [plan["documents"] for plan in alone["plans"]]


def test_a_note_that_every_worker_makes_is_told_once(project):
    project.stage({f"docs/plans/work{number}.md": "Modify `src/orders.py`.\n" for number in range(60)})
    [note] = api.status(project.root, processes=3)["notes"]
    assert note.startswith("This repository has no commit yet")


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_rehearse_a_move_to_the_archive(large, monkeypatch, method):
    plan = "docs/plans/work01.md"
    large.commit({"docs/plans/index.md": "Read [the first plan](work01.md).\n"})
    alone = large.run("plan-gates", "close", "--diff", "--archive", plan)
    monkeypatch.setattr(close, "processes", lambda: 2)
    monkeypatch.setattr(workers, "multiprocessing", multiprocessing.get_context(method))
    monkeypatch.setattr(workers, "_take_a_share", only_in_workers(workers._take_a_share))
    shares, spread = [], workers.spread
    monkeypatch.setattr(workers, "spread", lambda *args: shares.append(dict(done := spread(*args))) or done)
    assert large.run("plan-gates", "close", "--diff", "--archive", plan) == alone
    assert "+Read [the first plan](archive/work01.md)." in alone.out
    before, after = shares
    assert len(before) == len(after) > 60


def test_workers_find_a_work_tree_that_is_named_from_the_working_folder(large, monkeypatch):
    alone = report_of(large, 1)
    monkeypatch.chdir(large.root)
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.setenv("GIT_WORK_TREE", ".")
    monkeypatch.setattr(workers, "multiprocessing", multiprocessing.get_context("spawn"))
    monkeypatch.setattr(workers, "_take_a_share", only_in_workers(workers._take_a_share))
    assert report_of(large, 2) == alone


def only_in_workers(take):
    parent = os.getpid()
    return lambda *args, **named: {} if os.getpid() == parent else take(*args, **named)


@needs_posix("fork")
def test_a_worker_that_dies_loses_nothing(large, monkeypatch):
    def die_with_work_taken(assignment, taken, *pipes):
        taken.value += 30
        os._exit(1)

    alone = report_of(large, 1)
    monkeypatch.setattr(workers, "multiprocessing", multiprocessing.get_context("fork"))
    monkeypatch.setattr(workers, "_work", die_with_work_taken)
    assert report_of(large, 2) == alone


KILLED_PARENT = """
import multiprocessing, os, time
from plan_gates import api
from plan_gates.engine import jobs

def job(_, parent=os.getpid()):
    if os.getpid() == parent:
        os._exit(1)
    while os.getppid() == parent:
        time.sleep(0.01)
    print("job", flush=True)
    return []

multiprocessing.set_start_method("fork")
jobs._outcomes_of = job
api.check(".", processes=2)
"""


@needs_posix("fork")
def test_a_worker_stops_when_its_parent_is_killed(large):
    assert large.spawn(sys.executable, "-c", KILLED_PARENT).out == "job\n"


@pytest.mark.skipif(usable_cores() < 2, reason="it needs two cores")
@pytest.mark.parametrize(("name", "is_spread"), [("docs/plans", True), ("docs/plans/work31.md", False)])
def test_only_a_large_run_starts_a_process(large, name, is_spread):
    code = "import sys; from plan_gates.cli.main import main; main(); print('multiprocessing' in sys.modules)"
    result = large.spawn(sys.executable, "-c", code, "check", name)
    assert result.out == large.run("plan-gates", "check", name).out + f"{is_spread}\n"


# As an installed script does, this has its own folder on the import path, and not the working one.
SCRIPT = """
import multiprocessing, os, signal, sys
from plan_gates.cli import boundary
from plan_gates.cli.main import main

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with Ctrl-C ignored.
    multiprocessing.set_start_method(sys.argv.pop(1))
    boundary.usable_cores = lambda: 2
    sys.exit(main())
else:
    {while_a_worker_starts}
"""
FRESH_INTERPRETERS = [method for method in multiprocessing.get_all_start_methods() if method != "fork"]


def script_in(folder, while_a_worker_starts):
    script = folder / "script.py"
    script.write_text(SCRIPT.format(while_a_worker_starts=while_a_worker_starts))
    return script


@pytest.mark.parametrize("method", FRESH_INTERPRETERS)
@pytest.mark.parametrize("flags", [[], ["-E"]], ids=["pip", "pipx"])
@pytest.mark.parametrize("command", ["check", "status"])
def test_no_module_of_the_repository_is_imported(large, tmp_path, method, flags, command):
    modules = ("selectors", "signal", "multiprocessing", "plan_gates")
    large.stage({f"{module}.py": "print('theirs ran', flush=True)" for module in modules})
    script = script_in(tmp_path, "print('a worker started', file=sys.stderr)")
    result = large.spawn(sys.executable, *flags, script, method, command)
    assert "a worker started" in result.err
    assert result.out == large.run("plan-gates", command).out


@needs_posix("a signal to a process group")
@pytest.mark.parametrize("method", FRESH_INTERPRETERS)
def test_ctrl_c_while_a_worker_starts_prints_nothing(large, tmp_path, method):
    # The worker gets it first, so that the parent cannot end the worker before that has had time to complain.
    script = script_in(tmp_path, "signal.raise_signal(signal.SIGINT); os.killpg(0, signal.SIGINT)")
    command = [sys.executable, script, method, "check"]
    done = subprocess.run(command, cwd=large.root, capture_output=True, start_new_session=True)
    assert (done.returncode, done.stderr) == (130, b"")
