"""What a rule is, what the engine gives a gate, and what it gets back.

Every rule has one shape: a `Rule` that declares it and, beside that, a plain function that yields its `Problem`s. A
problem has no severity. The engine gives it one, from the declaration and the project's settings.

A gate is a module with `RULES`, and with `jobs(context, names)`, which divides the named files into jobs.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from plan_gates.core.errors import Unreadable
from plan_gates.core.findings import Alias, Edit, Finding, Severity
from plan_gates.core.source import Source
from plan_gates.plan.conventions.names import is_template
from plan_gates.repo.workspace import Workspace

if TYPE_CHECKING:
    from plan_gates.project.paths import NamedPath
    from plan_gates.project.plan import ProjectPlan
    from plan_gates.project.project import Project


class Example(NamedTuple):
    """A committed repository whose first file is the one to check, and shell commands to run before checking."""

    files: Mapping[str, str]
    commands: tuple[str, ...] = ()


def plan_example(text: str, beside: Mapping[str, str] | None = None, *commands: str) -> Example:
    """Return an example with a plan of this text, and any other files beside it."""
    return Example({"docs/plans/example.md": text, **(beside or {})}, commands)


class Escalation(NamedTuple):
    """The higher severity that a rule has in one case."""

    severity: Severity
    when: str  # the end of a sentence, such as "in the commit that ticks the box"


class Rule(NamedTuple):
    """The declaration of a rule, with an example that fails and one that passes."""

    kind: str
    severity: Severity
    summary: str
    reason: str
    failing: Example
    passing: Example
    escalation: Escalation | None = None
    fixable: bool = False
    on_by_default: bool = True
    shield_gate: str = ""  # for a Shield rule, the gate of Shield's that it belongs to: 0a to 0i

    def __hash__(self) -> int:
        return hash(self.kind)


class Problem(NamedTuple):
    """One breach of a rule. The fields that it shares with `Finding` are described there."""

    rule: Rule
    source: Source
    offset: int
    token: str
    message: str
    fix: str
    edits: Sequence[Edit] = ()
    identity: str = ""
    suggestion: Sequence[Edit] = ()
    other_suggestion: Sequence[Edit] = ()
    aliases: Sequence[Alias] = ()
    is_escalated: bool = False  # the case that `rule.escalation` describes


class Unchecked(NamedTuple):
    """What a rule yields in place of a problem, for a part that it could not judge."""

    why: str


class Options(NamedTuple):
    """The flags that change what a gate finds. Each gate reads its own."""

    verbose: bool = False
    strict: bool = False
    include_finished: bool = False
    strict_design_refs: bool = False
    sidecar: str | None = None  # as typed
    prd: str | None = None  # as typed
    checkouts: Sequence[str] = ()  # the folders that the user vouches for, as typed


class Context:
    """What the gates of one run share. A leak scan asks for neither plans nor facts, and so loads neither."""

    def __init__(self, workspace: Workspace, options: Options) -> None:
        self.workspace = workspace
        self.options = options

    @cached_property
    def project(self) -> "Project":
        from plan_gates.project.project import Project

        return Project(self.workspace)

    def why_skipped(self, plan: "ProjectPlan") -> str | None:
        """The reason to leave a plan alone; None for one that is to be checked."""
        from plan_gates.project.state import current_state, why_finished

        if is_template(plan.name):
            return "a template, and no plan"
        if self.options.include_finished:
            return None
        if reason := why_finished(plan):
            return f"finished: {reason}" if self.options.verbose else FINISHED
        # An unmarked plan is skipped too, if the repository shows its work as done and this change does not edit it.
        if plan.is_untouched and current_state(plan).is_over:
            return BUILT
        return None

    def is_skipped(self, path: "NamedPath") -> bool:
        """Whether to leave a path alone, because it is left from work that is over.

        An edit to an old plan thus brings no findings on the paths that the edit did not touch.
        """
        from plan_gates.project.state import is_left_from_past_work

        return not self.options.include_finished and is_left_from_past_work(path.plan, path.claims)


# Reasons to skip a file.
FINISHED = "finished (--include-finished checks those too)"
BUILT = "built, and not changed by this commit (--include-finished checks those too)"
UNFETCHED = "this partial clone has not fetched it"


class Outcome(NamedTuple):
    """What became of one file. Its problems may lie in other files. It must pickle, to leave a worker process."""

    file: str
    problems: Sequence[Problem] = ()
    skipped: str | None = None  # why it was not checked; files with the same reason are listed together
    unreadable: Sequence[Unreadable] = ()  # the files that the check went on without
    # Lines that close this file's part of the text report, given the findings that remain after silencing.
    summary: Callable[[Sequence[Finding]], list[str]] | None = None
    is_a_gap: bool = False  # True if it was skipped because it could not be judged; False if skipped on purpose


class Job(NamedTuple):
    """One piece of a gate's work. If `run` raises Unreadable, the engine reports that and goes on to the next job."""

    subject: str  # a file or a folder. Jobs run sorted by subject, so that gates share each parse
    run: Callable[[], Iterable[Outcome]]
    runs_last: bool = False  # after all other jobs, in the same process as the other jobs on its subject


def each_file(
    check: Callable[[Context, str], Iterable[Outcome]], context: Context, names: Sequence[str]
) -> Iterator[Job]:
    """Return one job for each file, which calls `check` on that file."""
    return (Job(name, partial(check, context, name)) for name in names)
