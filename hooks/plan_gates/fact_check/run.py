"""Chooses the plans and the state of the code, and turns the verdicts into findings."""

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
        # Plans are checked against the code before their work: where the branch began if that is given, or else now.
        before = _before_the_branch(workspace) if workspace.view.from_ref else workspace
        self._project_before = Project(before)
        self._code = Code(before)

    def subjects(self, names: Sequence[str], searched: Collection[str] = ()) -> list[PlanAndCode]:
        """Return the plans that are to be checked.

        A plan that the user named is checked even if its work is over. One that was found by a search, as in a folder,
        is in `searched`, and is skipped in that case.
        """
        subjects = []
        for name in names:
            try:
                reason = self._why_not_wanted(name, name in searched)
                if reason is None:
                    self._refuse_what_may_not_be_sent(name)
                    reason = self._skip_or_warn_if_built(name, name in searched)
                if reason:
                    self.run.skip(name, reason)
                else:
                    subjects.append(self._subject(name))
            except Unreadable as error:
                self.run.add(Outcome(name, unreadable=[error]))
            self._workspace.forget_old_files()
        return subjects

    def _why_not_wanted(self, name: str, was_searched_for: bool) -> str | None:
        """Return why the settings or the file's name rule out a check, or None if they do not."""
        workspace = self._workspace
        if name in workspace.config.excluded_files:
            return "listed under `plans.exclude`"
        severity = workspace.config.severities.get(FACT_CONTRADICTED.kind, FACT_CONTRADICTED.severity)
        if severity is None:
            return f"`rules:` switches {FACT_CONTRADICTED.kind} off"
        if was_searched_for and is_template(name):
            return "a template, and no plan"
        return None

    def _skip_or_warn_if_built(self, name: str, was_searched_for: bool) -> str | None:
        """Return a reason to skip a built plan that a search found. For a built plan that was named, only warn."""
        workspace = self._workspace
        stage = current_state(self._resolved_plan(name)).stage
        if stage in (Stage.BUILT, Stage.FINISHED):
            if was_searched_for:
                return "built or finished (name a plan to check it all the same)"
            advice = "" if workspace.view.from_ref else " `fact-check --from-ref` reads the code before the branch."
            self._tell(f"{workspace.shown(name)} looks {stage.value}, so its own work may look like a fault.{advice}")
        return None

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

    def _resolved_plan(self, name: str) -> ProjectPlan:
        """Return today's text of the plan, with its paths resolved in the code that it is checked against."""
        before = self._project_before
        return before.plan_of(before.workspace.source(name, self._workspace.read(name).to_bytes()))

    def _subject(self, name: str) -> PlanAndCode:
        plan = self._workspace.read(name)
        # The folders of a plan outside the repository may name an account.
        short_name = posixpath.basename(name) if is_outside(name) else name
        masked_name = self._code.masked(Source("", printable(short_name))).text
        masked_plan = Source(masked_name, self._code.masked(plan).text)
        return PlanAndCode(plan, masked_plan, self._code, self._code.names_of(self._named_files(name)))

    def _named_files(self, name: str) -> list[str]:
        """Return the tracked files that the plan names, in its own order."""
        plan = self._resolved_plan(name)
        named = []
        for claim in map(plan.resolver.from_the_root, plan.claims):
            paths = list(filter(plan.facts.snapshot.has_file, plan.resolver.meanings(claim)))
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
        """Tell news of a plan. An indented line goes on from the last, so it needs no name."""
        self._tell(news if news.startswith(" ") else f"{self._workspace.shown(subject.plan.name)}: {news}")


def _before_the_branch(workspace: Workspace) -> Workspace:
    if workspace.change.fork_point is None:
        raise UsageError(
            f"this clone lacks the commit at which the branch left {workspace.view.from_ref}. Fetch more history."
        )
    return workspace.as_cloned(workspace.change.fork_point)
