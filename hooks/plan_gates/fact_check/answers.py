"""Reads a reviewer's answer, which either asks to see code or gives the verdict."""

import json
from typing import Any, NamedTuple

from plan_gates.reviewers.contract import BadAnswer
from plan_gates.reviewers.replies import json_in
from plan_gates.reviewers.schemas import Schema, record

_MOST_FAULTS = 100

_TEXT: Schema = {"type": "string"}
_NUMBER: Schema = {"type": "integer"}
_OPTIONAL_TEXT: Schema = {"type": ["string", "null"]}
_OPTIONAL_NUMBER: Schema = {"type": ["integer", "null"]}
_REQUESTS = [
    record(**{"search": _TEXT, "in": _OPTIONAL_TEXT, "context": _OPTIONAL_NUMBER}),
    record(**{"read": _TEXT, "from": _OPTIONAL_NUMBER, "to": _OPTIONAL_NUMBER}),
    record(list=_TEXT),
]
_EVIDENCE = record(file=_TEXT, line=_NUMBER, quote=_TEXT)
# A strict server demands one closed object with every member, so the list that an answer does not use is empty.
ASKED_ANSWER: Schema = record(
    notes=_TEXT,
    look={"type": "array", "items": {"anyOf": _REQUESTS}},
    faults={"type": "array", "items": record(line=_NUMBER, evidence=_EVIDENCE, fault=_TEXT, correction=_TEXT)},
)

# A member that a model adds unasked does no harm, and a bad request gets its own reason.
_OPEN = {"additionalProperties": True}
_OPEN_FAULT = record(line=_NUMBER, evidence=_EVIDENCE | _OPEN, fault=_TEXT, correction=_TEXT) | _OPEN
_ACCEPTED_ANSWER: Schema = {
    "type": "object",
    "properties": {"look": {"type": ["array", "null"]}, "faults": {"type": ["array", "null"], "items": _OPEN_FAULT}},
}


class Look(NamedTuple):
    notes: str
    requests: list[object]


class Verdict(NamedTuple):
    faults: list[dict[str, Any]]


def read_answer(reply: str) -> Look | Verdict:
    """Return the answer. One that still asks for code is no verdict, whatever else it holds. Raises BadAnswer."""
    answer = json_in(reply, _ACCEPTED_ANSWER)
    faults = answer.get("faults")
    if answer.get("look"):
        # The reviewer remembers only its notes, so faults that it gives early go back to it with them.
        notes = (_as_text(each) for each in (answer.get("notes"), faults) if each)
        return Look("\n".join(notes), answer["look"])
    if faults is None:
        raise BadAnswer('it has neither "faults" nor a request in "look"')
    if len(faults) > _MOST_FAULTS:
        raise BadAnswer(f"it lists {len(faults)} faults")
    return Verdict(faults)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
