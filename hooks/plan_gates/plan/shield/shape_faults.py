"""Words the ways in which a plan.json breaks its schema."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from plan_gates.core.schema import schema_errors
from plan_gates.core.text import nearest
from plan_gates.documents.json_document import Path, dotted
from plan_gates.plan.shield.sidecar import NEWEST_VERSION, Sidecar, plan_schema

if TYPE_CHECKING:
    from jsonschema import ValidationError

_TYPES = {
    "object": "an object",
    "array": "an array",
    "string": "a string",
    "integer": "a whole number",
    "boolean": "true or false",
    "null": "null",
}


class Fault(NamedTuple):
    """A reason why gate 0a fails. `kind` is a rule of check-plan-json."""

    kind: str
    path: Path
    token: str
    identity: str  # a sentence that users' baselines hash, so its wording is frozen
    fix: str
    offset: int | None = None  # where the path does not lead to the place
    message: str | None = None  # to show in place of that sentence


def shape_faults(sidecar: Sidecar) -> list[Fault]:
    """One for each place, however many keywords it breaks."""
    faults: dict[Path, Fault] = {}
    for error in schema_errors(sidecar.value, plan_schema()):
        for fault in _faults(sidecar, error):
            faults.setdefault(fault.path, fault)
    if sidecar.version > NEWEST_VERSION:
        faults.pop(("version",), None)
    return list(faults.values())


def _faults(sidecar: Sidecar, error: "ValidationError") -> Iterator[Fault]:
    path: Path = tuple(error.absolute_path)
    schema: Any = error.schema
    given: Any = error.instance
    if error.validator == "required":
        for key in (key for key in schema["required"] if key not in given):
            typo = nearest(key, given.keys() - schema.get("properties", {}).keys() - {"description"})
            wanted = _wanted(schema["properties"][key])
            fix = f'Rename "{typo}" to "{key}".' if typo else f"Add {dotted((*path, key))}: {wanted}."
            yield _violation((*path, key), f'{dotted(path)} lacks "{key}", which must be {wanted}.', fix)
    elif error.validator == "additionalProperties":
        absent = [key for key in schema["required"] if key not in given]
        for key in (key for key in given if key not in schema["properties"] and not nearest(key, absent)):
            valid = ", ".join(schema["properties"])
            message = f"{dotted(path)} has the unknown key {_shown(key)}; its keys are {valid}."
            fault = _violation((*path, key), message, f"Remove {dotted((*path, key))}, or rename it to one of {valid}.")
            yield fault._replace(offset=sidecar.node(fault.path).key_start)
    else:
        wanted = _wanted(schema)
        fault = _violation(
            path, f"{dotted(path)} is {_shown(given)}, but must be {wanted}.", f"Make {dotted(path)} {wanted}."
        )
        is_doc = path[-1:] == ("doc",) and error.validator == "enum"
        yield fault._replace(kind="unknown_doc_enum") if is_doc else fault


def _violation(path: Path, message: str, fix: str) -> Fault:
    return Fault("schema_violation", path, dotted(path), message, fix)


def _wanted(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return _wanted(plan_schema()["$defs"][schema["$ref"].rpartition("/")[2]])
    if "enum" in schema:
        return "one of " + ", ".join(map(json.dumps, schema["enum"]))
    if "pattern" in schema:
        return str(schema["description"])
    names = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    wanted = " or ".join(_TYPES[name] for name in names)
    if "required" in schema:
        return f"{wanted} with {', '.join(schema['required'])}"
    return f"{wanted} that is not empty" if "minItems" in schema or "minLength" in schema else wanted


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return ("an " if value else "an empty ") + ("object" if isinstance(value, dict) else "array")
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:59]}…"
