"""Finds the plan that an agent is about to propose."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from plan_gates.core.errors import UsageError
from plan_gates.editor.agents.event import BadEvent, Event

# A tag in a code span is being talked about.
_OPENING, _CLOSING = r"(?<!`)<proposed_plan>[ \t]*\r?\n?", r"</proposed_plan>(?!`)"


class Proposal(NamedTuple):
    """It has a file, a text, or both."""

    path: str | None
    text: str | None = None


def proposal_on_leaving(agent: str, event: Event) -> Proposal:
    if agent == "gemini":
        folder, name = os.environ.get("GEMINI_PLANS_DIR"), event.argument("plan_filename")
        if not folder or not name:
            raise BadEvent("the event has no `plan_filename`" if folder else "GEMINI_PLANS_DIR is not set")
        return Proposal(event.absolute(os.path.join(folder, name)))
    if agent == "copilot":
        if not (session := event.text("sessionId", "session_id")):
            raise BadEvent("the event has no `sessionId`")
        home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
        return Proposal(event.absolute(os.path.join(home, "session-state", session, "plan.md")))
    path, text = event.argument("planFilePath"), event.argument("plan")
    if not path and not text:
        raise BadEvent("the event has neither `plan` nor `planFilePath`")
    return Proposal(path and event.absolute(path), text)


def proposal_in_reply(event: Event) -> Proposal | None:
    """Codex puts a plan in its reply, and may leave it out of the event. Most replies hold none."""
    reply = event.text("last_assistant_message")
    plan = _plan_in(reply or "")
    transcript, turn = event.text("transcript_path"), event.text("turn_id")
    if plan is None and transcript and turn:
        plans = [found for each in _replies(event.absolute(transcript), turn) if (found := _plan_in(each))]
        plan = plans[-1] if plans else None
    elif plan is None and reply is None:
        raise BadEvent("the event has neither the reply nor `transcript_path` and `turn_id`")
    return Proposal(None, plan) if plan else None


def _plan_in(reply: str) -> str | None:
    """The last one, since a later plan replaces an earlier."""
    _, *blocks = re.split(_OPENING, reply)
    return re.split(_CLOSING, blocks[-1])[0] if blocks else None


def _replies(transcript: str, turn: str) -> Iterator[str]:
    """What the model said in one turn. Its instructions, and earlier turns, have the same tags."""
    current, has_turn = None, False
    try:
        with open(transcript, "rb") as lines:
            for line in lines:
                if b'"turn_id"' in line or (current == turn and b"proposed_plan" in line):
                    payload = _payload(line)
                    current = payload.get("turn_id") or current
                    has_turn |= current == turn
                    if current == turn and payload.get("role") == "assistant":
                        yield "".join(part.get("text", "") for part in payload.get("content", ()))
    except OSError as error:
        raise _unreadable(transcript, f"cannot be opened ({error.strerror})") from error
    except ValueError as error:
        raise _unreadable(transcript, "has a line that is not JSON") from error
    if not has_turn:
        raise _unreadable(transcript, "does not hold this turn")


def _payload(line: bytes) -> dict[str, Any]:
    record = json.loads(line)
    payload = record.get("payload", record) if isinstance(record, dict) else None
    return payload if isinstance(payload, dict) else {}


def _unreadable(transcript: str, problem: str) -> UsageError:
    return UsageError(f"the transcript {transcript} {problem}. If there is a plan, give it to `plan-gates check -`.")
