"""Spreads a large run over the cores. Workers only work out results; the parent puts them together, in order.

Every process lists the same pieces of work, and groups them by subject, which is the file or feature that a piece is
about. A shared counter, `taken`, tells how many subjects have been given out. The parent takes its share too.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, chdir, closing, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from plan_gates.core.interrupts import ctrl_c_held_back
from plan_gates.engine.work import Piece, Progress, Result, Work
from plan_gates.repo.workspace import Workspace

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.sharedctypes import Synchronized

_SUBJECTS_AT_ONCE = 3  # Neighbours read each other, and so share their parses.
# Python puts the working folder first on the import path of each process that it starts for us: a spawned worker, the
# fork server and the resource tracker. In the user's repository, a `selectors.py` would then be run. PYTHONSAFEPATH is
# no cure, since pipx runs Python with -E.
_STANDARD_LIBRARY = os.path.dirname(os.__file__)


class _Assignment(NamedTuple):
    """What each worker needs in order to list the same pieces as the parent."""

    workspace: Workspace
    list_pieces: Callable[[Workspace], Sequence[Piece[Any]]]
    working_folder: str


def spread(work: Work[Result], processes: int, progress: Progress | None) -> dict[int, Result]:
    """Do the work in several processes, and return the result of each piece that was done, by its place in the list.

    The caller runs any other piece, so a worker that fails or cannot start loses nothing.
    """
    with ExitStack() as workers:
        try:
            assignment = _Assignment(work.workspace.unopened(), work.list_again, os.getcwd())
            with chdir(_STANDARD_LIBRARY):
                # This starts Python's resource tracker, which would undo `ctrl_c_held_back` if it started inside.
                taken = multiprocessing.Value("i", 0)
                with ctrl_c_held_back():  # A worker that got it too early would print a traceback.
                    pipes = [_start(workers, assignment, taken) for _ in range(processes - 1)]
        except (OSError, ImportError):  # Some sandboxes allow no process, or have no semaphores.
            return {}
        results = _take_a_share(work.workspace, work.pieces, taken, progress)
        for pipe in pipes:
            with suppress(EOFError, OSError):
                subjects, share = pipe.recv()
                if subjects == [piece.subject for piece in work.pieces]:  # A file may have come or gone meanwhile.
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
    """Do a share of the pieces in a worker, and send the parent all the pieces' subjects with that share's results."""
    workspace, list_pieces, working_folder = assignment
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers.
    parents_end.close()  # While this is open, a worker whose parent was killed would wait for ever.
    with suppress(Exception):  # The parent meets the same error when it runs the piece, and reports it.
        os.chdir(working_folder)  # Variables such as GIT_WORK_TREE may count from there.
        with closing(workspace):
            pieces = list_pieces(workspace)
            share = _take_a_share(workspace, pieces, taken, progress=_end_if_orphaned)  # It is called between pieces.
        pipe.send(([piece.subject for piece in pieces], share))


def _end_if_orphaned(_done: int, _total: int) -> None:
    """End this worker if its parent was killed, since whoever reads the parent's output waits for the workers too."""
    if (parent := multiprocessing.parent_process()) and not parent.is_alive():
        raise SystemExit


def _take_a_share(
    workspace: Workspace, pieces: Sequence[Piece[Result]], taken: "Synchronized[int]", progress: Progress | None
) -> dict[int, Result]:
    results = {}
    for number in _turns(pieces, taken):
        results[number] = pieces[number].run()
        workspace.forget_old_files()
        if progress:
            progress(number + 1, len(pieces))
    return results


def _turns(pieces: Sequence[Piece[Result]], taken: "Synchronized[int]") -> Iterator[int]:
    """Yield the places of the pieces that fall to this process. `taken` counts the subjects that were given out."""
    by_subject: dict[str, list[int]] = {}
    for number, piece in enumerate(pieces):
        by_subject.setdefault(piece.subject, []).append(number)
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
                if pieces[number].runs_last:
                    put_off.append(number)
                else:
                    yield number
    yield from put_off
