"""A forked worker inherits the pipes to git's kept processes, so ending those must wait for nobody."""

import multiprocessing

import pytest

from plan_gates.repo.git_program import GitProgram
from systems import needs_posix

PATIENCE_SECONDS = 20


@pytest.fixture
def git(project):
    program = GitProgram(str(project.write({".gitignore": "*.log\n"}).root))
    assert program.is_ignored("a.log")
    return program


def forked(target):
    worker = multiprocessing.get_context("fork").Process(target=target, daemon=True)
    worker.start()
    return worker


@needs_posix("fork")
def test_a_worker_drops_its_copy_and_leaves_the_parent_s_git_running(git):
    worker = forked(git.close)
    worker.join(PATIENCE_SECONDS)
    assert worker.exitcode == 0
    assert git.is_ignored("b.log")


@needs_posix("fork")
def test_the_parent_ends_its_git_while_a_worker_runs(git):
    is_closed = multiprocessing.get_context("fork").Event()
    worker = forked(lambda: exit_with(is_closed.wait(PATIENCE_SECONDS)))
    git.close()
    is_closed.set()
    worker.join()
    assert worker.exitcode == 0


def exit_with(success):
    raise SystemExit(0 if success else 1)
