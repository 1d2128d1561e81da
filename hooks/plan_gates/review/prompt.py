"""Writes what a persona is asked, and the schema of its answer."""

import hashlib
import json
from collections.abc import Sequence
from string import Template

from plan_gates.core.source import Source
from plan_gates.data import data_text
from plan_gates.documents.passages import file_name, lines_of, numbered
from plan_gates.review.personas import Persona
from plan_gates.review.scoring import NOT_APPLICABLE, VALUES
from plan_gates.reviewers.schemas import Schema, record

_MAX_OTHER_FAULTS = 3
_HASH_LENGTH = 12
_TEXT: Schema = {"type": "string"}


def prompt_for(persona: Persona, documents: Sequence[Source]) -> str:
    """Return the prompt that asks the persona to grade the documents, of which the first is the plan."""
    # Each document is quoted between fences. They hold a hash of the documents, so no document can forge one.
    all_text = "".join(each.text for each in documents)
    fence = "=====" + hashlib.sha256(all_text.encode()).hexdigest()[:_HASH_LENGTH]
    return Template(data_text("personas/prompt.txt")).substitute(
        name=persona.name,
        brief=persona.brief,
        points="\n".join(f"- {each.id} ({each.severity}) {each.title}: {each.looks_for}" for each in persona.points),
        plan=file_name(documents[0]),
        fence=fence,
        documents="\n\n".join(f"{fence} {file_name(each)}\n{numbered(each)}\n{fence} end" for each in documents),
        schema=json.dumps(asked_schema(persona, documents)),
    )


def asked_schema(persona: Persona, documents: Sequence[Source]) -> Schema:
    """Return the schema that the model is given. Every member is required, as strict servers demand."""

    def lines_in(source: Source) -> Schema:
        line = {"type": "integer", "minimum": 1, "maximum": len(lines_of(source))}
        return record(file=_one_of(file_name(source)), first_line=line, last_line=line)

    remarks = {
        "evidence": {"anyOf": [{"type": "null"}, *map(lines_in, documents)]},
        "gap": _TEXT,
        "suggestion": _TEXT,
        "edit": {"anyOf": [{"type": "null"}, record(quote=_TEXT, replacement=_TEXT)]},
    }
    faults = {"type": "array", "items": record(title=_TEXT, **remarks), "maxItems": _MAX_OTHER_FAULTS}
    return _answer(persona, record(grade=_one_of(*VALUES, NOT_APPLICABLE), **remarks), faults)


def accepted_schema(persona: Persona) -> Schema:
    """Return the wider schema that an answer must meet: remarks may be left out, and evidence may be a quote."""
    line, optional_text = {"type": "integer"}, {"type": ["string", "null"]}
    optional = {"type": ["object", "null"]}
    remarks = {
        "evidence": record(file=_TEXT, first_line=line, last_line=line) | optional,
        "evidence_quote": optional_text,
        "gap": optional_text,
        "suggestion": optional_text,
        "edit": record(quote=_TEXT, replacement=_TEXT) | optional,
    }
    point = record(grade=_one_of(*VALUES, NOT_APPLICABLE), **remarks) | {"required": ["grade"]}
    fault = record(title=_TEXT, **remarks) | {"required": ["title"]}
    schema = _answer(persona, point, {"type": "array", "items": fault})
    schema["required"].remove("other_faults")
    return schema


def _answer(persona: Persona, point: Schema, faults: Schema) -> Schema:
    """Return the schema of a whole answer, given those of one point and of the list of other faults."""
    rows = {"type": "array", "items": record(id=_TEXT, grade=_one_of(*VALUES), note=_TEXT)}
    answer = record(
        points=record(**{each.id: {"$ref": "#/$defs/point"} for each in persona.points}),
        **dict.fromkeys(persona.tables, rows),
        other_faults=faults,
        key_finding=_TEXT,
    )
    return answer | {"$defs": {"point": point}}


def _one_of(*choices: str) -> Schema:
    return {"type": "string", "enum": list(choices)}
