"""Finds the plan that an agent is about to propose."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from plan_gates.agents.event import BadEvent, Event
from plan_gates.core.errors import UsageError

# Matches `<proposed_plan>` and `</proposed_plan>`, with the line end that follows.
_PLAN_TAG = r"<(?P<closes>/?)proposed_plan>[ \t]*\n?"


class Proposal(NamedTuple):
    """A proposed plan has a file, a text, or both."""

    path: str | None
    text: str | None = None


def proposal_on_leaving(agent: str, event: Event) -> Proposal:
    """Return the plan with which the agent is leaving plan mode."""
    if agent == "gemini":
        return Proposal(event.gemini_plan())
    if agent == "copilot":
        return _copilots_proposal(event)
    path, text = event.argument("planFilePath"), event.argument("plan")
    if path:
        return Proposal(event.absolute(path), text)
    if text:
        return Proposal(None, text)
    raise BadEvent("the event has neither `plan` nor `planFilePath`")


def _copilots_proposal(event: Event) -> Proposal:
    session = event.text("sessionId", "session_id")
    if not session:
        raise BadEvent("the event has no `sessionId`")
    home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    file = event.absolute(os.path.join(home, "session-state", session, "plan.md"))
    # The model need not write the file, and its summary is then all the plan that there is.
    if not os.path.exists(file) and (summary := event.argument("summary")):
        return Proposal(None, summary)
    return Proposal(file)


def proposal_in_reply(event: Event) -> Proposal | None:
    """Find the plan in Codex's replies of this turn. The event may leave the reply out, and most replies hold none."""
    last_reply = event.text("last_assistant_message")
    transcript = event.text("transcript_path")
    turn = event.text("turn_id")
    replies = []
    if transcript and turn:
        records = _records_of_turn(event.absolute(transcript), turn)
        if _is_outside_plan_mode(records):
            return None
        replies = [_reply_in(record) for record in records if record.get("role") == "assistant"]
    elif last_reply is None:
        raise BadEvent("the event has neither the reply nor `transcript_path` and `turn_id`")
    if last_reply:
        replies.append(last_reply)
    plans = list(filter(None, map(_plan_in, replies)))
    return Proposal(None, plans[-1]) if plans else None


def _is_outside_plan_mode(records: list[dict[str, Any]]) -> bool:
    """Whether the turn names only other modes. The event's own `permission_mode` is the same in every mode."""
    modes = set(filter(None, map(_mode_in, records)))
    return bool(modes) and "plan" not in modes


def _reply_in(record: dict[str, Any]) -> str:
    return "".join(part.get("text", "") for part in record.get("content", ()))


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
    end = next((tag.start() for tag in tags if tag.start() >= starts[-1]), len(source.text))
    return source.text[starts[-1] : end]


def _records_of_turn(transcript: str, turn: str) -> list[dict[str, Any]]:
    """Read what one turn of the transcript says of its mode and its plans. Earlier turns have the same tags."""
    try:
        with open(transcript, "rb") as lines:
            records = list(_records_among(lines, turn))
    except OSError as error:
        raise _unreadable(transcript, f"cannot be opened ({error.strerror})") from error
    except ValueError as error:
        raise _unreadable(transcript, "has a line that is not JSON") from error
    if not records:
        raise _unreadable(transcript, "does not hold this turn")
    return records


def _records_among(lines: Iterable[bytes], turn: str) -> Iterator[dict[str, Any]]:
    """Yield the turn's records that name the turn or may hold a plan. No other line of the transcript is parsed."""
    current_turn = None  # A record without a `turn_id` belongs to the turn that was named last.
    for line in lines:
        names_a_turn = b'"turn_id"' in line
        may_hold_the_plan = current_turn == turn and b"proposed_plan" in line
        if names_a_turn or may_hold_the_plan:
            payload = _payload(line)
            current_turn = payload.get("turn_id") or current_turn
            if current_turn == turn:
                yield payload


def _payload(line: bytes) -> dict[str, Any]:
    record = json.loads(line)
    payload = record.get("payload", record) if isinstance(record, dict) else None
    return payload if isinstance(payload, dict) else {}


def _unreadable(transcript: str, problem: str) -> UsageError:
    return UsageError(f"the transcript {transcript} {problem}. If there is a plan, give it to `plan-gates check -`.")
