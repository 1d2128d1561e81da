"""The jobs of a run, in an order on which every process agrees."""

from collections.abc import Mapping, Sequence
from functools import partial

from plan_gates.core.errors import Unreadable
from plan_gates.engine.registry import Gate
from plan_gates.engine.work import Piece, Work
from plan_gates.gates.contract import Context, Job, Options, Outcome
from plan_gates.repo.workspace import Workspace

Files = Mapping[Gate, Sequence[str]]


def work_of_gates(context: Context, files: Files) -> Work[list[Outcome]]:
    """Return the work of running each gate on its files, with one piece for each job."""
    return Work(context.workspace, _pieces(context, files), partial(_pieces_in_a_worker, context.options, files))


def _pieces(context: Context, files: Files) -> list[Piece[list[Outcome]]]:
    busy = (gate for gate, names in files.items() if names or gate.judges_deletions)
    jobs = [job for gate in busy for job in gate.jobs(context, files[gate])]
    jobs.sort(key=lambda job: (job.runs_last, job.subject))
    return [Piece(job.subject, partial(_outcomes_of, job), job.runs_last) for job in jobs]


def _pieces_in_a_worker(options: Options, files: Files, workspace: Workspace) -> list[Piece[list[Outcome]]]:
    return _pieces(Context(workspace, options), files)


def _outcomes_of(job: Job) -> list[Outcome]:
    """Run the job. If it meets an unreadable file, that is its last outcome."""
    outcomes = []
    try:
        for outcome in job.run():
            outcomes.append(outcome)
    except Unreadable as error:
        outcomes.append(Outcome(error.file, unreadable=[error]))
    return outcomes
