"""Finds the plan that an agent is about to propose."""

import json
import os
import re
from typing import Any, NamedTuple

from plan_gates.agents.event import BadEvent, Event
from plan_gates.core.errors import UsageError

_PLAN_TAG = r"<(?P<closes>/?)proposed_plan>[ \t]*\n?"


class Proposal(NamedTuple):
    """A proposed plan has a file, a text, or both."""

    path: str | None
    text: str | None = None


def proposal_on_leaving(agent: str, event: Event) -> Proposal:
    if agent == "gemini":
        return Proposal(event.gemini_plan())
    if agent == "copilot":
        if not (session := event.text("sessionId", "session_id")):
            raise BadEvent("the event has no `sessionId`")
        home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
        file = event.absolute(os.path.join(home, "session-state", session, "plan.md"))
        # The model need not write the file, and its summary is then all the plan that there is.
        summary = None if os.path.exists(file) else event.argument("summary")
        return Proposal(None, summary) if summary else Proposal(file)
    path, text = event.argument("planFilePath"), event.argument("plan")
    if not path and not text:
        raise BadEvent("the event has neither `plan` nor `planFilePath`")
    return Proposal(path and event.absolute(path), text)


def proposal_in_reply(event: Event) -> Proposal | None:
    """Find the plan in Codex's replies of this turn. The event may leave the reply out, and most replies hold none."""
    reply, transcript, turn = (event.text(key) for key in ("last_assistant_message", "transcript_path", "turn_id"))
    replies = [reply] if reply else []
    if transcript and turn:
        records = _records_of_turn(event.absolute(transcript), turn)
        # The event's own `permission_mode` is the same in every mode.
        modes = {mode for record in records if (mode := _mode_in(record))}
        if modes and "plan" not in modes:
            return None
        said = (record.get("content", ()) for record in records if record.get("role") == "assistant")
        replies = [*("".join(part.get("text", "") for part in parts) for parts in said), *replies]
    elif reply is None:
        raise BadEvent("the event has neither the reply nor `transcript_path` and `turn_id`")
    plans = [plan for each in replies if (plan := _plan_in(each))]
    return Proposal(None, plans[-1]) if plans else None


def _mode_in(record: dict[str, Any]) -> Any:
    """Return the mode that the record names, if any. The start of a turn and its context spell it differently."""
    return record.get("collaboration_mode_kind") or (record.get("collaboration_mode") or {}).get("mode")


def _plan_in(reply: str) -> str | None:
    """Return the text of the last plan, since it replaces any earlier one. A tag in code is only being shown."""
    if "<proposed_plan>" not in reply:
        return None
    from plan_gates.core.source import Source
    from plan_gates.documents.markdown import Markdown

    source = Source("plan.md", reply)
    document = Markdown(source)
    tags = [tag for tag in re.finditer(_PLAN_TAG, source.text) if not document.code_around(tag.start())]
    starts = [tag.end() for tag in tags if not tag["closes"]]
    if not starts:
        return None
    end = next((tag.start() for tag in tags if tag.start() >= starts[-1]), None)
    return source.text[starts[-1] : end]


def _records_of_turn(transcript: str, turn: str) -> list[dict[str, Any]]:
    """Read what one turn of the transcript says of its mode and its plans. Earlier turns have the same tags."""
    current, records = None, []
    try:
        with open(transcript, "rb") as lines:
            for line in lines:
                if b'"turn_id"' in line or (current == turn and b"proposed_plan" in line):
                    payload = _payload(line)
                    current = payload.get("turn_id") or current
                    if current == turn:
                        records.append(payload)
    except OSError as error:
        raise _unreadable(transcript, f"cannot be opened ({error.strerror})") from error
    except ValueError as error:
        raise _unreadable(transcript, "has a line that is not JSON") from error
    if not records:
        raise _unreadable(transcript, "does not hold this turn")
    return records


def _payload(line: bytes) -> dict[str, Any]:
    record = json.loads(line)
    payload = record.get("payload", record) if isinstance(record, dict) else None
    return payload if isinstance(payload, dict) else {}


def _unreadable(transcript: str, problem: str) -> UsageError:
    return UsageError(f"the transcript {transcript} {problem}. If there is a plan, give it to `plan-gates check -`.")
