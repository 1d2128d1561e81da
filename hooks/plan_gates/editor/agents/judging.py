"""Checks the plans that an agent wrote or proposes, and decides what it is told."""

import os
from collections.abc import Iterator, Mapping, Sequence

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import UNREADABLE
from plan_gates.editor.agents import feedback, protocols
from plan_gates.editor.agents.event import Event, Moment
from plan_gates.editor.agents.feedback import Remark
from plan_gates.editor.agents.plan_mode import Proposal
from plan_gates.editor.drafts import Draft, draft_at, why_unchecked

_PLAN_WITHOUT_FILE = "proposed-plan.md"


def judge_files(agent: str, event: Event, paths: Sequence[str]) -> protocols.Answer | None:
    remarks: list[Remark] = []
    causes: list[str] = []
    for path in paths:
        try:
            draft = draft_at(path, event.folders())
            remarks += _remarks(draft, event, {}) if draft.is_plan() else ()
        except Exception as error:  # the other files of a patch are still checked
            causes.append(f"{event.shown(path)}: {why_unchecked(error)}")
    if remarks:  # the files of one feature can share a finding
        return protocols.context(agent, event, feedback.after_write(list(dict.fromkeys(remarks)), causes))
    return protocols.failure(agent, event, Moment.WRITTEN, feedback.not_checked(causes)) if causes else None


def judge_proposal(agent: str, event: Event, proposal: Proposal) -> protocols.Answer | None:
    """Raises UsageError if the plan cannot be read, which is no reason to refuse it."""
    folder = event.folder()
    # A plan without a file is private, so it is given a place outside the project.
    path = proposal.path or os.path.join(os.path.dirname(Draft(folder, folder).root), _PLAN_WITHOUT_FILE)
    remarks = list(_remarks(Draft(folder, path), event, {path: proposal.text} if proposal.text else {}))
    if proposal.path is None:
        remarks = [remark._replace(file="plan") for remark in remarks]
    if any(remark.blocks and remark.finding.kind != UNREADABLE.kind for remark in remarks):
        if event.fields.get("stop_hook_active"):  # a second refusal could keep the agent going for ever
            return protocols.notice(agent, feedback.let_through(remarks))
        return protocols.refusal(agent, feedback.sent_back(remarks))
    for file, finding, _ in remarks:
        if finding.kind == UNREADABLE.kind:
            raise UsageError(f"{file}: {finding.message} {finding.fix}")
    return None


def _remarks(draft: Draft, event: Event, unsaved: Mapping[str, str]) -> Iterator[Remark]:
    report = draft.check(unsaved)
    blocking = set(report.blocking)
    for finding in report.findings:
        path = draft.path if finding.file == draft.name else os.path.normpath(os.path.join(draft.root, finding.file))
        yield Remark(event.shown(path), finding, finding in blocking)
