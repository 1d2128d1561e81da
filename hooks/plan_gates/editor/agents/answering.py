"""Answers one event of an agent."""

import os
from collections.abc import Iterator, Mapping

from plan_gates.core.errors import UsageError
from plan_gates.core.findings import UNREADABLE
from plan_gates.editor.agents import feedback, protocols
from plan_gates.editor.agents.event import Event, Moment
from plan_gates.editor.agents.feedback import Remark
from plan_gates.editor.agents.protocols import Answer
from plan_gates.editor.drafts import Draft, draft_at, why_unchecked
from plan_gates.editor.paths import is_below

_PLAN_WITHOUT_FILE = "proposed-plan.md"


def answer(agent: str, data: bytes) -> Answer | None:
    """None if there is nothing to say. A failure of ours is an answer too, and never a refusal."""
    event, moment = None, Moment.WRITTEN  # what an event that cannot be read most likely was
    try:
        event = Event(data)
        agent, moment = protocols.sender(agent, event), event.moment()
        if moment is Moment.WRITTEN:
            return _after_write(agent, event)
        if moment is Moment.LEAVING_PLAN_MODE or (moment is Moment.TURN_ENDED and agent == "codex"):
            return _on_proposal(agent, event, moment)
    except Exception as error:
        return protocols.failure(agent, event, moment, feedback.not_checked(why_unchecked(error)))
    return None


def _after_write(agent: str, event: Event) -> Answer | None:
    remarks: list[Remark] = []
    failures: list[str] = []
    for path in event.written_files():
        try:
            draft = draft_at(path, event.folders())
            if draft.is_plan():
                remarks += _remarks(draft, event, {})
        except Exception as error:  # the other files of a patch are still checked
            failures.append(feedback.not_checked(f"{_shown(path, event)}: {why_unchecked(error)}"))
    if remarks:  # files of one feature can share a finding
        return protocols.context(agent, event, feedback.after_write(list(dict.fromkeys(remarks)), failures))
    return protocols.failure(agent, event, Moment.WRITTEN, failures[0]) if failures else None


def _on_proposal(agent: str, event: Event, moment: Moment) -> Answer | None:
    from plan_gates.editor.agents.plan_mode import proposal_in_reply, proposal_on_leaving

    proposal = proposal_in_reply(event) if moment is Moment.TURN_ENDED else proposal_on_leaving(agent, event)
    if proposal is None:
        return None
    folder = event.folder()
    # A plan without a file is private, so it is given a place outside the project.
    path = proposal.path or os.path.join(os.path.dirname(Draft(folder, folder).root), _PLAN_WITHOUT_FILE)
    remarks = list(_remarks(Draft(folder, path), event, {path: proposal.text} if proposal.text else {}))
    if proposal.path is None:
        remarks = [remark._replace(file="plan") for remark in remarks]
    if not any(remark.blocks and remark.finding.kind != UNREADABLE.kind for remark in remarks):
        for file, finding, _ in remarks:
            if finding.kind == UNREADABLE.kind:
                raise UsageError(f"{file}: {finding.message} {finding.fix}")
        return None
    if event.fields.get("stop_hook_active"):  # a second refusal could keep the agent going for ever
        return protocols.notice(agent, feedback.let_through(remarks))
    return protocols.refusal(agent, feedback.sent_back(remarks))


def _remarks(draft: Draft, event: Event, unsaved: Mapping[str, str]) -> Iterator[Remark]:
    report = draft.check(unsaved)
    blocking = set(report.blocking)
    for finding in report.findings:
        path = draft.path if finding.file == draft.name else os.path.normpath(os.path.join(draft.root, finding.file))
        yield Remark(_shown(path, event), finding, finding in blocking)


def _shown(path: str, event: Event) -> str:
    """From the agent's folder, if it lies below that."""
    folders = event.folders()
    return os.path.relpath(path, folders[0]).replace(os.sep, "/") if folders and is_below(path, folders[0]) else path
