"""Spreads a large run over the cores. Workers only find problems; one process filters them, in the usual order.

Every process lists the same jobs, and groups them by subject, which is the file or feature that a job is about.
A shared counter, `taken`, tells how many subjects have been given out. The parent takes its share too.
"""

import multiprocessing
import os
import signal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, closing, suppress
from typing import TYPE_CHECKING, NamedTuple

from plan_gates.core.interrupts import ctrl_c_held_back
from plan_gates.engine.jobs import Progress, jobs_of, outcomes_of
from plan_gates.engine.registry import Gate
from plan_gates.gates.contract import Context, Job, Outcome

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.sharedctypes import Synchronized

_SUBJECTS_AT_ONCE = 3  # Neighbours read each other, and so share their parses.
# Python puts the working folder first on the import path of each process that it starts for us: a spawned worker, the
# fork server and the resource tracker. In the user's repository, a `selectors.py` would then be run. PYTHONSAFEPATH is
# no cure, since pipx runs Python with -E.
_STANDARD_LIBRARY = os.path.dirname(os.__file__)

Files = Mapping[Gate, Sequence[str]]
Results = dict[int, list[Outcome]]  # by the job's place in the list


class _Assignment(NamedTuple):
    """What each worker needs in order to list the same jobs as the parent."""

    context: Context
    files: Files
    working_folder: str


def spread(context: Context, files: Files, jobs: list[Job], processes: int, progress: Progress | None) -> Results:
    """Run the jobs in several processes, and return the outcomes of those that were done.

    The caller runs any other job, so a worker that fails or cannot start loses nothing.
    """
    with ExitStack() as workers:
        try:
            assignment = _Assignment(Context(context.workspace.unopened(), context.options), files, os.getcwd())
            with chdir(_STANDARD_LIBRARY):
                # This starts Python's resource tracker, which would undo `ctrl_c_held_back` if it started inside.
                taken = multiprocessing.Value("i", 0)
                with ctrl_c_held_back():  # A worker that got it too early would print a traceback.
                    pipes = [_start(workers, assignment, taken) for _ in range(processes - 1)]
        except (OSError, ImportError):  # Some sandboxes allow no process, or have no semaphores.
            return {}
        results = _take_a_share(context, jobs, taken, progress)
        for pipe in pipes:
            with suppress(EOFError, OSError):
                subjects, share = pipe.recv()
                if subjects == [job.subject for job in jobs]:  # A file may have come or gone meanwhile.
                    results |= share
    return results


def _start(workers: ExitStack, assignment: _Assignment, taken: "Synchronized[int]") -> "Connection":
    """Start a worker, which ends when `workers` closes. Return the pipe on which its results will come."""
    ours, theirs = multiprocessing.Pipe(duplex=False)
    workers.enter_context(ours)
    with theirs:
        worker = multiprocessing.Process(target=_work, args=(assignment, taken, ours, theirs), daemon=True)
        worker.start()
    workers.callback(worker.join)
    workers.callback(worker.terminate)
    return ours


def _work(assignment: _Assignment, taken: "Synchronized[int]", parents_end: "Connection", pipe: "Connection") -> None:
    """Run a share of the jobs in a worker, and send the parent all the jobs' subjects with that share's results."""
    context, files, working_folder = assignment
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers.
    parents_end.close()  # While this is open, a worker whose parent was killed would wait for ever.
    with suppress(Exception):  # The parent meets the same error when it runs the job, and reports it.
        os.chdir(working_folder)  # Variables such as GIT_WORK_TREE may count from there.
        with closing(context.workspace):
            jobs = jobs_of(context, files)
            share = _take_a_share(context, jobs, taken, progress=_end_if_orphaned)  # It is called between jobs.
        pipe.send(([job.subject for job in jobs], share))


def _end_if_orphaned(_done: int, _total: int) -> None:
    """End this worker if its parent was killed, since whoever reads the parent's output waits for the workers too."""
    if (parent := multiprocessing.parent_process()) and not parent.is_alive():
        raise SystemExit


def _take_a_share(context: Context, jobs: list[Job], taken: "Synchronized[int]", progress: Progress | None) -> Results:
    results = {}
    for number in _turns(jobs, taken):
        results[number] = list(outcomes_of(jobs[number]))
        context.workspace.forget_old_files()
        if progress:
            progress(number + 1, len(jobs))
    return results


def _turns(jobs: list[Job], taken: "Synchronized[int]") -> Iterator[int]:
    """Yield the places of the jobs that fall to this process. `taken` counts the subjects that have been given out."""
    by_subject: dict[str, list[int]] = {}
    for number, job in enumerate(jobs):
        by_subject.setdefault(job.subject, []).append(number)
    subjects = list(by_subject.values())
    put_off = []
    while True:
        with taken.get_lock():
            first = taken.value
            taken.value += _SUBJECTS_AT_ONCE
        if first >= len(subjects):
            break
        for numbers in subjects[first : first + _SUBJECTS_AT_ONCE]:
            for number in numbers:
                if jobs[number].runs_last:
                    put_off.append(number)
                else:
                    yield number
    yield from put_off
