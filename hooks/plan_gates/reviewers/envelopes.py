"""Takes a model's words out of the JSON that a coding agent prints around them."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_JSON_AT_MARGIN = re.compile(r"^(?:\{|\[\s*\{)", re.MULTILINE)


class AgentOutput(NamedTuple):
    text: str
    error: str | None = None  # the agent's own account of why it has no answer


def unwrap(printed: str) -> AgentOutput:
    """Return the last answer or error that an agent reported, or else everything that was printed."""
    output = AgentOutput(printed)
    for event in _events(printed):
        match event:
            case {"points": _} | {"faults": _} | {"look": _}:  # the answer itself
                return AgentOutput(printed)
            # claude -p --output-format json
            case {"type": "result", "is_error": True}:
                output = AgentOutput("", str(event.get("result") or event.get("errors") or event.get("subtype")))
            case {"type": "result", "structured_output": dict(answer)}:
                output = AgentOutput(json.dumps(answer))
            case {"type": "result", "result": str(text)}:
                output = AgentOutput(text)
            # codex exec --json. It reports errors that it then gets over, so the last event counts.
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                output = AgentOutput(text)
            case {"type": "error", "message": str(message)}:
                output = AgentOutput("", message)
            # gemini --output-format json, whose error has the shape of Codex's `turn.failed`
            case {"error": {"message": str(message)}}:
                output = AgentOutput("", message)
            case {"response": str(text)}:
                output = AgentOutput(text)
    return output


def _events(printed: str) -> Iterator[Any]:
    """Yield the JSON objects that an agent printed, whether alone, in an array or one to a line."""
    end = 0
    while opening := _JSON_AT_MARGIN.search(printed, end):
        try:
            value, end = json.JSONDecoder().raw_decode(printed, opening.start())
        except (ValueError, RecursionError):
            return
        yield from value if isinstance(value, list) else [value]
