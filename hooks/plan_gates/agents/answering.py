"""Answers one event of an agent. The gates are loaded only once the event may concern a plan."""

from plan_gates.agents import protocols
from plan_gates.agents.event import Event, Moment, is_gemini_plan
from plan_gates.drafts.screening import may_be_plan


def answer(agent: str, data: bytes) -> protocols.HookReply | None:
    """Return the reply, or None if there is nothing to say. A failure of ours is a reply too, and never a refusal."""
    event, moment = None, Moment.WRITTEN  # An event that cannot be read was most likely a write.
    try:
        event = Event(data)
        agent, moment = protocols.sender(agent, event), event.moment()
        written = event.written_files() if moment is Moment.WRITTEN else []
        if paths := [path for path in written if is_gemini_plan(path) or may_be_plan(path, event.folders())]:
            from plan_gates.agents.judging import judge_files

            return judge_files(agent, event, paths)
        if moment is Moment.LEAVING_PLAN_MODE or (moment is Moment.TURN_ENDED and agent == "codex"):
            from plan_gates.agents.plan_mode import proposal_in_reply, proposal_on_leaving

            proposal = proposal_in_reply(event) if moment is Moment.TURN_ENDED else proposal_on_leaving(agent, event)
            if proposal:
                from plan_gates.agents.judging import judge_proposal

                return judge_proposal(agent, event, proposal)
    except Exception as error:
        from plan_gates.agents.feedback import not_checked
        from plan_gates.drafts.draft import why_unchecked

        return protocols.failure(agent, event, moment, not_checked([why_unchecked(error)]))
    return None
