"""What a persona is asked, and what its answer is held to."""

import hashlib
import json
import re
from collections.abc import Sequence
from string import Template
from typing import Any, NamedTuple

from plan_gates.core.schema import schema_errors
from plan_gates.data import data_text
from plan_gates.documents.json_document import dotted
from plan_gates.documents.source import Source
from plan_gates.review.personas import Persona, Point
from plan_gates.review.scoring import VALUES, mean_grade, priority

_TABLES = {"agile-coach": ("stories", "milestones")}


class BadAnswer(Exception):
    """Worth one more try."""


class Graded(NamedTuple):
    point: Point
    grade: str
    evidence_quote: str
    gap: str | None
    suggestion: str | None
    edit: dict[str, str] | None  # quote and replacement

    @property
    def advice(self) -> str | None:
        return self.suggestion or self.gap

    @property
    def priority(self) -> str | None:
        return priority(self.point.severity, self.grade)


class Answer(NamedTuple):
    key_finding: str
    points: list[Graded]
    tables: dict[str, list[dict[str, str]]]  # rows of id, grade and note

    @property
    def grade(self) -> str:
        return mean_grade(graded.grade for graded in self.points)


def answer_schema(persona: Persona) -> dict[str, Any]:
    def record(**members: Any) -> dict[str, Any]:
        return {"type": "object", "properties": members, "required": list(members), "additionalProperties": False}

    text, grade = {"type": "string"}, {"type": "string", "enum": list(VALUES)}
    optional_text = text | {"type": ["string", "null"]}
    edit = {"anyOf": [{"type": "null"}, record(quote={"type": "string"}, replacement={"type": "string"})]}
    rows = {"type": "array", "items": record(id=text, grade=grade, note=text)}
    return {
        **record(
            points=record(**{point.id: {"$ref": "#/$defs/point"} for point in persona.points}),
            **dict.fromkeys(_TABLES.get(persona.slug, ()), rows),
            key_finding=text,
        ),
        "$defs": {
            "point": record(grade=grade, evidence_quote=text, gap=optional_text, suggestion=optional_text, edit=edit)
        },
    }


def prompt_for(persona: Persona, documents: Sequence[Source]) -> str:
    # A plan cannot hold its own hash, so it cannot close its own quotation.
    fence = "=====" + hashlib.sha256("".join(each.text for each in documents).encode()).hexdigest()[:12]
    names = [each.name.rpartition("/")[2] for each in documents]
    quoted = (f"{fence} {name}\n{each.text}\n{fence} end" for name, each in zip(names, documents, strict=True))
    return Template(data_text("personas/prompt.txt")).substitute(
        name=persona.name,
        brief=persona.brief,
        points="\n".join(f"- {each.id} ({each.severity}) {each.title}: {each.looks_for}" for each in persona.points),
        plan=names[0],
        fence=fence,
        documents="\n\n".join(quoted),
        schema=json.dumps(answer_schema(persona)),
    )


def read_answer(reply: str, persona: Persona, documents: Sequence[Source]) -> Answer:
    """Raises BadAnswer, in words that the model can act on."""
    value = _json_in(reply)
    problems = [
        f"{dotted(each.absolute_path)}: {each.message[-160:]}" for each in schema_errors(value, answer_schema(persona))
    ]
    if problems:
        raise BadAnswer(f"it does not meet the schema ({'; '.join(problems[:3])})")
    points = [Graded(point, **value["points"][point.id]) for point in persona.points]
    # Models unwrap lines, and quote JSON strings without their escapes.
    texts = [_unwrapped(form) for each in documents for form in {each.text, each.text.replace('\\"', '"')}]
    if invented := [
        each.point.id for each in points if not any(_unwrapped(each.evidence_quote) in text for text in texts)
    ]:
        raise BadAnswer(f"the evidence_quote of {', '.join(invented)} is not in the plan")
    if silent := [each.point.id for each in points if each.grade in "CDF" and not (each.suggestion or "").strip()]:
        raise BadAnswer(f"{', '.join(silent)} must have a suggestion, being graded C or below")
    return Answer(value["key_finding"], points, {name: value[name] for name in _TABLES.get(persona.slug, ())})


def _unwrapped(text: str) -> str:
    return " ".join(text.split())


def _json_in(reply: str) -> Any:
    """Chat models put a fence or a remark around the object, whatever they are told."""
    opening = re.search(r'\{\s*"', reply)
    if opening is None:
        raise BadAnswer("it holds no JSON object")
    try:
        value = json.JSONDecoder().raw_decode(reply, opening.start())[0]
        json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair could not be saved
    except (ValueError, RecursionError) as error:
        raise BadAnswer(f"it is not valid JSON ({error})") from error
    return value
