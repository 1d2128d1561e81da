"""What the engine gives a gate, and what it gets back.

A gate is a module with `RULES`, and with `jobs(context, names)`, which divides the named files into jobs.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from plan_gates.core.findings import Finding
from plan_gates.core.source import Source
from plan_gates.repo.workspace import Workspace

if TYPE_CHECKING:
    from plan_gates.facts.facts import Facts
    from plan_gates.plan.plan import Plan
    from plan_gates.plan.wording import Wording


class Options(NamedTuple):
    """The flags that change what a gate finds. Each gate reads its own."""

    verbose: bool = False
    strict: bool = False
    include_finished: bool = False
    strict_design_refs: bool = False
    sidecar: str | None = None  # as typed
    prd: str | None = None  # as typed


class Context:
    """What the gates of one run share. A leak scan asks for neither plans nor facts, and so loads neither."""

    def __init__(self, workspace: Workspace, options: Options) -> None:
        self.workspace = workspace
        self.options = options

    @cached_property
    def _wording(self) -> "Wording":
        from plan_gates.plan.wording import Wording

        return Wording(self.workspace.config.cues)

    @cached_property
    def facts(self) -> "Facts":
        from plan_gates.facts.facts import Facts

        return Facts(self.workspace, self._wording)

    def plan(self, name: str) -> "Plan":
        """Raises Unreadable."""
        return self.workspace.read(name).parsed(self.as_plan)

    def as_plan(self, source: Source) -> "Plan":
        from plan_gates.plan.plan import Plan

        return Plan(source, self._wording)

    def why_skipped(self, plan: "Plan") -> str | None:
        """For the gates that leave finished plans alone."""
        reason = None if self.options.include_finished else self.facts.why_finished(plan)
        return reason and (f"finished: {reason}" if self.options.verbose else FINISHED)


# Reasons to skip a file.
FINISHED = "finished (--include-finished checks those too)"
UNFETCHED = "this partial clone has not fetched it"


class Outcome(NamedTuple):
    """What became of one file. Its findings may point into other files."""

    file: str
    findings: Sequence[Finding] = ()
    skipped: str | None = None  # why it was not checked; files with the same reason are listed together
    # Lines that close this file's part of the text report, given the findings that remain after silencing.
    summary: Callable[[Sequence[Finding]], list[str]] | None = None


class Job(NamedTuple):
    """If it raises Unreadable, the engine reports that and goes on to the next job."""

    subject: str  # a file or a folder. Jobs run in this order, so that gates share each parse
    run: Callable[[], Iterable[Outcome]]


def each_file(
    check: Callable[[Context, str], Iterable[Outcome]], context: Context, names: Sequence[str]
) -> Iterator[Job]:
    return (Job(name, partial(check, context, name)) for name in names)
