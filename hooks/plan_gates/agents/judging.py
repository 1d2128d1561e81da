"""Checks the plans that an agent wrote or proposes, and decides what it is told."""

import os
from collections.abc import Iterator, Mapping, Sequence

from plan_gates.agents import feedback, protocols
from plan_gates.agents.event import Event, Moment, is_gemini_plan
from plan_gates.agents.feedback import ToldFinding
from plan_gates.agents.plan_mode import Proposal
from plan_gates.core.errors import UsageError
from plan_gates.drafts.draft import Draft, draft_at, why_unchecked, workspace_around
from plan_gates.drafts.screening import native
from plan_gates.engine.rules import UNREADABLE
from plan_gates.repo.git_program import GitProgram
from plan_gates.repo.root import work_tree

_PLAN_WITHOUT_FILE = "proposed-plan.md"


def judge_files(agent: str, event: Event, paths: Sequence[str]) -> protocols.HookReply | None:
    """Tell the model every finding in those of the files that are plans."""
    found: list[ToldFinding] = []
    causes: list[str] = []
    project = _claude_project(agent, event)
    folders = event.folders()
    if project:
        folders.insert(0, project)
    for path in paths:
        try:
            draft = draft_at(path, folders)
            if is_gemini_plan(path) or draft.is_plan():
                found += _findings(draft, event, {})
        except Exception as error:  # The other files of a patch are still checked.
            causes.append(f"{event.shown(path)}: {why_unchecked(error)}")
    if found:  # The files of one feature can share a finding.
        return protocols.context(agent, event, feedback.after_write(list(dict.fromkeys(found)), causes))
    if causes:
        return protocols.failure(agent, event, Moment.WRITTEN, feedback.not_checked(causes))
    return None


def judge_proposal(agent: str, event: Event, proposal: Proposal) -> protocols.HookReply | None:
    """Refuse the plan for a blocking finding. Raise UsageError if it cannot be read, which is no reason to refuse."""
    found = _findings_of_proposal(agent, event, proposal)
    if any(each.blocks and each.finding.kind != UNREADABLE.kind for each in found):
        if event.fields.get("stop_hook_active"):  # A second refusal could keep the agent going for ever.
            return protocols.notice(agent, feedback.let_through(found))
        return protocols.refusal(agent, feedback.sent_back(found))
    for file, finding, _ in found:
        if finding.kind == UNREADABLE.kind:
            raise UsageError(f"{file}: {finding.message} {finding.fix}")
    if found:
        return protocols.caution(agent, feedback.passed_with_warnings(found))
    return None


def _findings_of_proposal(agent: str, event: Event, proposal: Proposal) -> list[ToldFinding]:
    folder = _claude_project(agent, event) or event.folder()
    path = proposal.path or _path_outside_the_project(folder)
    unsaved = {path: proposal.text} if proposal.text else {}
    found = list(_findings(Draft(folder, path), event, unsaved))
    if proposal.path is None:  # The made-up path would mean nothing to the agent.
        return [each._replace(file="plan") for each in found]
    return found


def _path_outside_the_project(folder: str) -> str:
    """Return a made-up path for a plan that has no file. No commit will hold the plan, so nothing can leak from it."""
    return os.path.join(os.path.dirname(workspace_around(folder).root), _PLAN_WITHOUT_FILE)


def _claude_project(agent: str, event: Event) -> str | None:
    """Return the checkout that a Claude Code session works on, if the session names one.

    That is CLAUDE_PROJECT_DIR, unless the session has entered another worktree of the same repository, which only
    the event's `cwd` shows. `cwd` alone would not do, since it also follows a `cd` into a submodule.
    """
    project = native(os.environ.get("CLAUDE_PROJECT_DIR", ""))
    if agent != "claude" or not os.path.isabs(project) or not os.path.isdir(project):
        return None
    folders = event.folders()
    working_folder = folders[0] if folders else project
    return _other_worktree_around(working_folder, project) or project


def _other_worktree_around(folder: str, project: str) -> str | None:
    """Return the worktree that holds the folder, if it is another worktree of the project's repository."""
    own_tree = work_tree(project)
    if not own_tree:
        return None
    tree = work_tree(folder)
    while tree and tree != own_tree:
        parent = os.path.dirname(tree)
        if parent == tree:  # the root of the file system
            return None
        if _shared_git_folder(tree) == _shared_git_folder(own_tree):
            return tree
        tree = work_tree(parent)  # This tree is a submodule, or some other nested repository.
    return None


def _shared_git_folder(tree: str) -> str:
    """Return the folder that all the worktrees of one repository have in common, or the tree if git cannot open it."""
    named = GitProgram(tree).run("rev-parse", "--git-common-dir", statuses=(0, 128))
    return os.path.realpath(os.path.join(tree, os.fsdecode(named).rstrip("\n")))


def _findings(draft: Draft, event: Event, unsaved: Mapping[str, str]) -> Iterator[ToldFinding]:
    report = draft.check(unsaved)
    blocking = set(report.blocking)
    for finding in report.findings:
        path = draft.path
        if finding.file != draft.name:
            path = os.path.normpath(os.path.join(draft.root, finding.file))
        yield ToldFinding(event.shown(path), finding, finding in blocking)
