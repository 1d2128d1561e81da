"""Decides how many processes do a run's work, and gives the results in the same order however many they are."""

from collections.abc import Iterator

from plan_gates.engine.work import Progress, Result, Work

_PLANS_FOR_A_PROCESS = 20  # With fewer, the work is done before a new process has started.


def results_of(work: Work[Result], plan_count: int, most_processes: int, progress: Progress | None) -> Iterator[Result]:
    """Yield the result of each piece, in the pieces' order. `plan_count` tells how large the work is."""
    done_already: dict[int, Result] = {}  # by the piece's place in the list
    processes = _processes_worth_starting(plan_count, most_processes)
    if processes > 1:
        from plan_gates.engine.workers import spread

        done_already = spread(work, processes, progress)
        progress = None  # `spread` has counted through the pieces already.
    for number, piece in enumerate(work.pieces):
        if number in done_already:
            yield done_already.pop(number)
        else:
            yield piece.run()
        work.workspace.forget_old_files()
        if progress:
            progress(number + 1, len(work.pieces))


def _processes_worth_starting(plan_count: int, most_processes: int) -> int:
    return min(most_processes, plan_count // _PLANS_FOR_A_PROCESS)
