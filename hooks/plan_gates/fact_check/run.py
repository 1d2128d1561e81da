"""Chooses the plans and the state of the code, gathers each prompt, and turns the answers into findings."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from plan_gates.core.errors import Unreadable, UsageError
from plan_gates.core.locations import is_markdown
from plan_gates.core.text import counted
from plan_gates.engine.discovery import matching
from plan_gates.engine.registry import CLAIMS
from plan_gates.engine.rules import FACT_CONTRADICTED
from plan_gates.engine.run import Run
from plan_gates.engine.selection import Scope, select_files
from plan_gates.fact_check.answers import Faults, read_faults
from plan_gates.fact_check.clues import Clues
from plan_gates.fact_check.code import Code
from plan_gates.fact_check.evidence import HOUSE_RULES, Evidence
from plan_gates.fact_check.prompt import ASKED_ANSWER, Prompt, share_of
from plan_gates.fact_check.secrets import holds_a_private_key
from plan_gates.gates.contract import Context, Options, Outcome
from plan_gates.plan.conventions.names import is_template
from plan_gates.project.plan import ProjectPlan
from plan_gates.project.project import Project
from plan_gates.project.state import Stage, current_state
from plan_gates.repo.workspace import Workspace
from plan_gates.reviewers.asking import Asker, Question
from plan_gates.reviewers.contract import ReviewerFailed

DEFAULT_BUDGET = 120_000


def plans_to_check(workspace: Workspace, arguments: Sequence[str]) -> list[str]:
    """Return the named plans or, with no names, those that are staged, edited or new, or that the branch changes."""
    names = select_files(workspace, [CLAIMS], arguments, Scope.NAMED_OR_CHANGED)[CLAIMS]
    if workspace.repository and not arguments and not workspace.view.from_ref:
        unstaged = workspace.repository.git.fields("ls-files", "-z", "--modified", "--others", "--exclude-standard")
        names += matching(workspace, CLAIMS, unstaged)
    return sorted(set(names))


class FactCheck:
    """One run. `tell` is given each line of its progress."""

    def __init__(self, workspace: Workspace, budget: int, tell: Callable[[str], None]) -> None:
        if not workspace.is_git:
            raise UsageError("this is not a git repository, so nothing tells which files may be sent. Run `git init`.")
        self._workspace = workspace
        self._budget = budget
        self._tell = tell
        context = Context(workspace, Options())
        self.run = Run(context, {}, use_baseline=False)
        self.dropped = 0
        before = _before_the_branch(workspace) if workspace.view.from_ref else workspace
        self._project, self._project_before = context.project, Project(before)
        self._code = Code(before)
        self._documents = self._code if before is workspace else Code(workspace)

    def prompts(self, names: Sequence[str], searched: Collection[str] = ()) -> list[Prompt]:
        """Return a prompt for each plan that is to be checked. One that was `searched` for is skipped if it is over."""
        prompts = []
        for name in names:
            try:
                if reason := self._why_skipped(name, name in searched):
                    self.run.skip(name, reason)
                else:
                    prompts.append(self._prompt(name))
            except Unreadable as error:
                self.run.add(Outcome(name, unreadable=[error]))
            self._workspace.forget_old_files()
        return prompts

    def _why_skipped(self, name: str, was_searched_for: bool) -> str | None:
        workspace = self._workspace
        if name in workspace.config.excluded_files:
            return "listed under `plans.exclude`"
        if workspace.config.severities.get(FACT_CONTRADICTED.kind, FACT_CONTRADICTED.severity) is None:
            return f"`rules:` switches {FACT_CONTRADICTED.kind} off"
        if was_searched_for and is_template(name):
            return "a template, and no plan"
        self._refuse_what_may_not_be_sent(name)
        stage = current_state(self._plan_before(name)).stage
        if stage in (Stage.BUILT, Stage.FINISHED):
            if was_searched_for:
                return "built or finished (name a plan to check it all the same)"
            advice = "" if workspace.view.from_ref else " `fact-check --from-ref` reads the code before the branch."
            self._tell(f"{workspace.shown(name)} looks {stage.value}, so its own work may look like a fault.{advice}")
        return None

    def _refuse_what_may_not_be_sent(self, name: str) -> None:
        workspace = self._workspace
        leaves = not workspace.view.reads_git and workspace.links_out(name)
        if leaves or workspace.link_text(name) is not None:
            raise Unreadable(name, "it is behind a link, and links are never sent", "Name the file itself.")
        source = workspace.read(name)
        if not is_markdown(name):
            raise Unreadable(name, "it is no Markdown plan", "Name a file that ends in .md.")
        if not source.text.strip():
            raise Unreadable(name, "it is empty", "Save the plan first.")
        if holds_a_private_key(source.text):
            raise Unreadable(name, "it holds a private key", "Take the key out.")

    def _plan_before(self, name: str) -> ProjectPlan:
        """Return the plan, with its paths resolved in the code that it is checked against."""
        before = self._project_before
        return before.plan_of(before.workspace.source(name, self._workspace.read(name).to_bytes()))

    def _prompt(self, name: str) -> Prompt:
        plan = self._project.plan(name)
        prompt = Prompt(plan.source, self._budget, self._workspace.config.allowed_accounts)
        clues = Clues(self._plan_before(name))
        named_plans = filter(self._project.is_plan, clues.named_files)
        others = dict.fromkeys([*plan.sibling_names, *named_plans, *HOUSE_RULES])
        documents = list(filter(None, (self._documents.source(other) for other in others if other != name)))
        evidence = Evidence(clues, self._code, documents, lambda path: path == name or self._project.is_plan(path))
        prompt.fill(evidence, clues.absent_files)
        return prompt

    def list_contents(self, heading: str, prompt: Prompt) -> None:
        shown, files = self._workspace.shown, counted(len(prompt.excerpts), "file")
        self._tell(f"{heading} {shown(prompt.plan.name)} and {files}, in {len(prompt.text):,} characters.")
        for source, numbers in prompt.excerpts.items():
            self._tell(f"  {shown(source.name)} ({share_of(source, numbers)})")
        if withheld := ", ".join(map(shown, prompt.withheld)):
            self._tell(f"  Withheld, as a link, ignored, likely secret, huge or not text: {withheld}")
        if prompt.is_crowded:
            self._tell("  The plan leaves little room for code. Raise --max-prompt-chars if the model can read more.")

    def ask(self, asker: Asker, prompts: Sequence[Prompt]) -> None:
        """Send the prompts, and add what comes back to `run`. A plan whose reviewer fails counts as unread."""
        for prompt in prompts:
            self.list_contents(f"Sending to {asker.reviewer.label}:", prompt)
        results = asker.ask_all([self._question(prompt) for prompt in prompts])
        for prompt, result in zip(prompts, results, strict=True):
            name = prompt.plan.name
            if isinstance(result, ReviewerFailed):
                error = Unreadable(name, f"the reviewer failed: {result.cause}", result.next_step)
                self.run.add(Outcome(name, unreadable=[error]))
            else:
                self.dropped += result.dropped
                self.run.add(Outcome(name, result.verified))
        self.run.findings.sort()

    def _question(self, prompt: Prompt) -> Question[Faults]:
        def on_news(news: str) -> None:
            self._tell(f"{self._workspace.shown(prompt.plan.name)}: {news}")

        def on_end(result: Faults | ReviewerFailed) -> None:
            if isinstance(result, ReviewerFailed):
                on_news("failed")
            else:
                on_news(f"{counted(len(result.verified), 'fault')} with a true quote, {result.dropped} dropped")

        return Question(prompt.text, ASKED_ANSWER, partial(read_faults, prompt=prompt), "checking", on_news, on_end)


def _before_the_branch(workspace: Workspace) -> Workspace:
    if workspace.change.fork_point is None:
        raise UsageError(
            f"this clone lacks the commit at which the branch left {workspace.view.from_ref}. Fetch more history."
        )
    return workspace.as_cloned(workspace.change.fork_point)
