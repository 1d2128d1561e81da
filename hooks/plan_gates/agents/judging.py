"""Checks the plans that an agent wrote or proposes, and decides what it is told."""

import os
from collections.abc import Iterator, Mapping, Sequence

from plan_gates.agents import feedback, protocols
from plan_gates.agents.event import Event, Moment, is_gemini_plan
from plan_gates.agents.feedback import ToldFinding
from plan_gates.agents.plan_mode import Proposal
from plan_gates.core.errors import UsageError
from plan_gates.drafts.draft import Draft, draft_at, why_unchecked
from plan_gates.drafts.screening import native
from plan_gates.engine.rules import UNREADABLE
from plan_gates.repo.git_program import GitProgram
from plan_gates.repo.root import work_tree

_PLAN_WITHOUT_FILE = "proposed-plan.md"


def judge_files(agent: str, event: Event, paths: Sequence[str]) -> protocols.HookReply | None:
    """Tell the model every finding in those of the files that are plans."""
    found: list[ToldFinding] = []
    causes: list[str] = []
    folders = [*_claude_project(agent, event), *event.folders()]
    for path in paths:
        try:
            draft = draft_at(path, folders)
            if is_gemini_plan(path) or draft.is_plan():
                found += _findings(draft, event, {})
        except Exception as error:  # The other files of a patch are still checked.
            causes.append(f"{event.shown(path)}: {why_unchecked(error)}")
    if found:  # The files of one feature can share a finding.
        return protocols.context(agent, event, feedback.after_write(list(dict.fromkeys(found)), causes))
    return protocols.failure(agent, event, Moment.WRITTEN, feedback.not_checked(causes)) if causes else None


def judge_proposal(agent: str, event: Event, proposal: Proposal) -> protocols.HookReply | None:
    """Refuse the plan for a blocking finding. Raise UsageError if it cannot be read, which is no reason to refuse."""
    [folder] = _claude_project(agent, event) or [event.folder()]
    # A plan without a file is private, so it is given a place outside the project.
    path = proposal.path or os.path.join(os.path.dirname(Draft(folder, folder).root), _PLAN_WITHOUT_FILE)
    found = list(_findings(Draft(folder, path), event, {path: proposal.text} if proposal.text else {}))
    if proposal.path is None:
        found = [each._replace(file="plan") for each in found]
    if any(each.blocks and each.finding.kind != UNREADABLE.kind for each in found):
        if event.fields.get("stop_hook_active"):  # A second refusal could keep the agent going for ever.
            return protocols.notice(agent, feedback.let_through(found))
        return protocols.refusal(agent, feedback.sent_back(found))
    for file, finding, _ in found:
        if finding.kind == UNREADABLE.kind:
            raise UsageError(f"{file}: {finding.message} {finding.fix}")
    return protocols.caution(agent, feedback.passed_with_warnings(found)) if found else None


def _claude_project(agent: str, event: Event) -> list[str]:
    """List the checkout that a Claude Code session works on, if the session names one.

    Its `cwd` follows a `cd`, into a submodule too, while CLAUDE_PROJECT_DIR does not follow it into a worktree.
    """
    project = native(os.environ.get("CLAUDE_PROJECT_DIR", ""))
    if agent != "claude" or not os.path.isabs(project) or not os.path.isdir(project):
        return []
    own_tree, tree = work_tree(project), work_tree(next(iter(event.folders()), project))
    while own_tree and tree and tree != own_tree and tree != os.path.dirname(tree):
        if _shared_git_folder(tree) == _shared_git_folder(own_tree):
            return [tree]
        tree = work_tree(os.path.dirname(tree))
    return [project]


def _shared_git_folder(tree: str) -> str:
    """Return the folder that all the worktrees of one repository have in common, or the tree if git cannot open it."""
    named = GitProgram(tree).run("rev-parse", "--git-common-dir", statuses=(0, 128))
    return os.path.realpath(os.path.join(tree, os.fsdecode(named).rstrip("\n")))


def _findings(draft: Draft, event: Event, unsaved: Mapping[str, str]) -> Iterator[ToldFinding]:
    report = draft.check(unsaved)
    blocking = set(report.blocking)
    for finding in report.findings:
        path = draft.path if finding.file == draft.name else os.path.normpath(os.path.join(draft.root, finding.file))
        yield ToldFinding(event.shown(path), finding, finding in blocking)
