"""Chooses the plans and the state of the code, and turns the verdicts into findings.

A fact check has a reviewer, which is a model, compare what a plan says with the code. `subjects` pairs each plan with
that code. Then `ask` sends them to the reviewer, or `take_answer` takes the reply of an agent that read them itself.

The plan's text is always today's. The code is that from before the plan's work: as it was where the branch began if
`--from-ref` is given, or else as it is now.
"""

import posixpath
from collections.abc import Callable, Collection, Sequence
from functools import partial

from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.locations import is_markdown, is_outside
from plan_gates.core.source import Source
from plan_gates.core.text import counted, printable
from plan_gates.engine.changed_plans import changed_plans
from plan_gates.engine.registry import CLAIMS
from plan_gates.engine.rules import FACT_CONTRADICTED
from plan_gates.engine.run import Run
from plan_gates.engine.selection import Scope, select_files
from plan_gates.fact_check.answers import ASKED_ANSWER, Verdict, read_answer
from plan_gates.fact_check.code import Code
from plan_gates.fact_check.faults import Faults, PlanAndCode, verify
from plan_gates.fact_check.secret_files import holds_a_private_key
from plan_gates.fact_check.turns import Turns
from plan_gates.gates.contract import Context, Options, Outcome
from plan_gates.plan.conventions.names import is_template
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.project import Project
from plan_gates.project.state import Stage, current_state
from plan_gates.repo.workspace import Workspace
from plan_gates.reviewers.asking import Asker, Question
from plan_gates.reviewers.contract import BadAnswer, ReviewerFailed

DEFAULT_BUDGET = 400_000
_MOST_NAMESAKES = 4  # A name such as `index.ts` that fits more files names none of them.
_DETAIL_INDENT = " "  # A line of progress that starts so is a detail of the line above, as `  a.py (9 lines)` is.


def plans_to_check(workspace: Workspace, arguments: Sequence[str]) -> list[str]:
    """Return the named plans or, with no names, those that are staged, edited or new, or that the branch changes."""
    if arguments:
        return sorted(select_files(workspace, [CLAIMS], arguments, Scope.NAMED_OR_ALL)[CLAIMS])
    changed = changed_plans(workspace, [CLAIMS])
    return sorted({*changed.in_git, *changed.on_disk})


class FactCheck:
    """One run of the check, whose findings gather in `run`. `tell` is given each line of its progress."""

    def __init__(self, workspace: Workspace, budget: int, tell: Callable[[str], None]) -> None:
        if not workspace.is_git:
            raise UsageError("this is not a git repository, so nothing tells which files may be sent. Run `git init`.")
        self._workspace = workspace
        self._budget = budget
        self._tell = tell
        context = Context(workspace, Options())
        self.run = Run(context, {}, use_baseline=False)
        self.dropped = 0
        self.files_seen: set[str] = set()
        old_code = _before_the_branch(workspace) if workspace.view.from_ref else workspace
        self._project_before = Project(old_code)
        self._code = Code(old_code)

    def subjects(self, names: Sequence[str], searched: Collection[str] = ()) -> list[PlanAndCode]:
        """Return the plans that are to be checked, and record in `run` why the others are not.

        `searched` has those of the names that a search found, as in a folder. The user named the others.
        """
        subjects = []
        for name in names:
            try:
                if subject := self._subject_unless_skipped(name, is_named=name not in searched):
                    subjects.append(subject)
            except Unreadable as error:
                self.run.add(Outcome(name, unreadable=[error]))
            self._workspace.forget_old_files()
        return subjects

    def _subject_unless_skipped(self, name: str, is_named: bool) -> PlanAndCode | None:
        """Return the plan with its code, or None if it is skipped. Raises Unreadable if it may not be sent."""
        if reason := self._why_not_wanted(name, is_named):
            self.run.skip(name, reason)
            return None
        self._refuse_what_may_not_be_sent(name)
        stage = current_state(self._plan_in_old_code(name)).stage
        if stage in (Stage.BUILT, Stage.FINISHED):
            if not is_named:
                self.run.skip(name, "built or finished (name a plan to check it all the same)")
                return None
            self._warn_of_own_work(name, stage)
        return self._subject(name)

    def _why_not_wanted(self, name: str, is_named: bool) -> str | None:
        """Return why the settings or the file's name rule out a check, or None if they do not."""
        workspace = self._workspace
        if name in workspace.config.excluded_files:
            return "listed under `plans.exclude`"
        severity = workspace.config.severities.get(FACT_CONTRADICTED.kind, FACT_CONTRADICTED.severity)
        if severity is None:
            return f"`rules:` switches {FACT_CONTRADICTED.kind} off"
        if not is_named and is_template(name):
            return "a template, and no plan"
        return None

    def _warn_of_own_work(self, name: str, stage: Stage) -> None:
        workspace = self._workspace
        advice = "" if workspace.view.from_ref else " `fact-check --from-ref` reads the code before the branch."
        self._tell(f"{workspace.shown(name)} looks {stage.value}, so its own work may look like a fault.{advice}")

    def _refuse_what_may_not_be_sent(self, name: str) -> None:
        workspace = self._workspace
        leaves_the_repository = not workspace.view.reads_git and workspace.links_out(name)
        if leaves_the_repository or workspace.link_text(name) is not None:
            raise Unreadable(name, "it is behind a link, and links are never sent", "Name the file itself.")
        source = workspace.read(name)
        if not is_markdown(name):
            raise Unreadable(name, "it is no Markdown plan", "Name a file that ends in .md.")
        if not source.text.strip():
            raise Unreadable(name, "it is empty", "Save the plan first.")
        if holds_a_private_key(source.text):
            raise Unreadable(name, "it holds a private key", "Take the key out.")

    def _plan_in_old_code(self, name: str) -> ProjectPlan:
        """Return today's text of the plan, with its paths resolved in the code that it is checked against."""
        todays_text = self._workspace.read(name).to_bytes()
        source = self._project_before.workspace.source(name, todays_text)
        return self._project_before.plan_of(source)

    def _subject(self, name: str) -> PlanAndCode:
        plan = self._workspace.read(name)
        # The folders of a plan outside the repository may name an account.
        short_name = posixpath.basename(name) if is_outside(name) else name
        masked_name = self._code.masked(Source("", printable(short_name))).text
        masked_plan = Source(masked_name, self._code.masked(plan).text)
        return PlanAndCode(plan, masked_plan, self._code, self._code.names_of(self._named_files(name)))

    def _named_files(self, name: str) -> list[str]:
        """Return the tracked files that the plan names, in its own order."""
        plan = self._plan_in_old_code(name)
        named = []
        for claim in plan.claims:  # A claim is a path in the plan's text.
            possible_paths = plan.resolver.meanings(plan.resolver.from_the_root(claim))
            paths = [path for path in possible_paths if plan.facts.snapshot.has_file(path)]
            if len(paths) <= _MOST_NAMESAKES:
                named += sorted(paths)
        return [path for path in dict.fromkeys(named) if path != name]

    def start(self, subjects: Sequence[PlanAndCode]) -> list[Turns]:
        """Return each plan at its first turn. One that is too long counts as unread."""
        started = []
        for subject in subjects:
            try:
                started.append(Turns(subject, self._budget, partial(self._tell_about, subject)))
            except Unreadable as error:
                self.run.add(Outcome(subject.plan.name, unreadable=[error]))
        return started

    def ask(self, asker: Asker, subjects: Sequence[PlanAndCode]) -> None:
        """Have the reviewer check the plans, and add its faults to `run`. A plan on which it fails counts as unread."""
        started = self.start(subjects)
        if started:
            plans = ", ".join(self._workspace.shown(turns.subject.plan.name) for turns in started)
            self._tell(f"Sending to {asker.reviewer.label}: {plans}, and the names and code that it asks for.")
        results = asker.ask_all([self._question(turns) for turns in started])
        for turns, result in zip(started, results, strict=True):
            self.files_seen |= turns.files_seen
            if isinstance(result, ReviewerFailed):
                self._add_failure(turns.subject, f"the reviewer failed: {result.cause}", result.next_step)
            else:
                self._add_faults(turns.subject, result)

    def take_answer(self, subject: PlanAndCode, reply: str) -> None:
        """Add to `run` the faults that a reader with its own tools has found."""
        try:
            answer = read_answer(reply)
            if not isinstance(answer, Verdict):
                raise BadAnswer("it asks for code, and gives no verdict")
        except BadAnswer as fault:
            self._add_failure(subject, f"the answer was refused: {fault}", "Give it the form that --print-task shows.")
        else:
            self._add_faults(subject, verify(answer, subject))

    def _question(self, turns: Turns) -> Question[Faults]:
        on_news = partial(self._tell_about, turns.subject)

        def on_end(result: Faults | ReviewerFailed) -> None:
            if isinstance(result, ReviewerFailed):
                on_news("failed")
            else:
                faults, files = counted(len(result.verified), "fault"), counted(len(turns.files_seen), "file")
                on_news(f"{faults} with a true quote, after seeing {files}")

        return Question(turns.prompt, ASKED_ANSWER, turns.read, turns.activity, on_news, on_end)

    def _add_faults(self, subject: PlanAndCode, faults: Faults) -> None:
        for description in faults.dropped:
            self._tell_about(subject, f"dropped the fault on {description}")
        self.dropped += len(faults.dropped)
        for problem in faults.verified:  # One at a time, since `add` would sort them by line.
            self.run.add(Outcome(subject.plan.name, [problem]))
        self.run.add(Outcome(subject.plan.name))  # A plan with no fault counts as checked too.

    def _add_failure(self, subject: PlanAndCode, cause: str, next_step: str) -> None:
        name = subject.plan.name
        self.run.add(Outcome(name, unreadable=[Unreadable(name, cause, next_step)]))

    def _tell_about(self, subject: PlanAndCode, news: str) -> None:
        """Tell news of a plan, after the plan's name. A detail stands below a line that has the name already."""
        if news.startswith(_DETAIL_INDENT):
            self._tell(news)
        else:
            self._tell(f"{self._workspace.shown(subject.plan.name)}: {news}")


def _before_the_branch(workspace: Workspace) -> Workspace:
    if workspace.change.fork_point is None:
        raise UsageError(
            f"this clone lacks the commit at which the branch left {workspace.view.from_ref}. Fetch more history."
        )
    return workspace.as_cloned(workspace.change.fork_point)
