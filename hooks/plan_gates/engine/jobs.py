"""The jobs of a run, in an order on which every process agrees."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from plan_gates.core.errors import Unreadable
from plan_gates.engine.registry import Gate
from plan_gates.gates.contract import Context, Job, Outcome

Progress = Callable[[int, int], None]  # jobs done, and jobs in all


def jobs_of(context: Context, files: Mapping[Gate, Sequence[str]]) -> list[Job]:
    busy = (gate for gate, names in files.items() if names or gate.judges_deletions)
    jobs = (job for gate in busy for job in gate.jobs(context, files[gate]))
    return sorted(jobs, key=lambda job: (job.runs_last, job.subject))


def outcomes_of(job: Job) -> Iterator[Outcome]:
    try:
        yield from job.run()
    except Unreadable as error:
        yield Outcome(error.file, unreadable=[error])
