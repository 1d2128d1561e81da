"""Words the ways in which a plan.json breaks its schema.

A path is a place in the JSON, such as `("milestones", 0, "id")`.
"""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from plan_gates.core.findings import Severity
from plan_gates.core.schema import schema_errors
from plan_gates.core.text import nearest
from plan_gates.documents.json_document import Path, dotted
from plan_gates.gates.contract import Problem, Rule
from plan_gates.gates.shield.examples import TRD_REF, plan_with
from plan_gates.plan.shield.sidecar import NEWEST_VERSION, Sidecar, plan_schema

if TYPE_CHECKING:
    from jsonschema import ValidationError

_MAX_SHOWN = 60  # characters of a value, in a message
_TYPES = {
    "object": "an object",
    "array": "an array",
    "string": "a string",
    "integer": "a whole number",
    "boolean": "true or false",
    "null": "null",
}


def problem_in(sidecar: Sidecar, rule: Rule, path: Path, token: str, message: str, fix: str) -> Problem:
    """Return a problem at the value that the path leads to."""
    return Problem(rule, sidecar.source, sidecar.node(path).start, token, message, fix)


def shape_problems(sidecar: Sidecar) -> dict[Path, Problem]:
    """One problem for each place that breaks the schema, however many keywords it breaks."""
    problems: dict[Path, Problem] = {}
    for error in schema_errors(sidecar.value, plan_schema()):
        for path, problem in _violations(sidecar, error):
            problems.setdefault(path, problem)
    if sidecar.version > NEWEST_VERSION:
        problems.pop(("version",), None)  # A newer version has a rule of its own, which only warns.
    return problems


UNKNOWN_DOC_ENUM = Rule(
    "unknown_doc_enum",
    Severity.CRITICAL,
    "A design ref's `doc` is not trd, lld or prd.",
    "No gate could follow the ref.",
    shield_gate="0a",
    failing=plan_with(story=TRD_REF.replace("trd", "wiki")),
    passing=plan_with(story=TRD_REF),
)
SCHEMA_VIOLATION = Rule(
    "schema_violation",
    Severity.CRITICAL,
    "plan.json breaks its schema.",
    "`plan-gates schema plan` prints the schema, for editors.",
    shield_gate="0a",
    failing=plan_with(story=', "priority": "urgent"'),
    passing=plan_with(story=', "priority": null'),
)


def _violations(sidecar: Sidecar, error: "ValidationError") -> Iterator[tuple[Path, Problem]]:
    """Yield each place that one of jsonschema's errors is about, with its problem."""
    path: Path = tuple(error.absolute_path)
    schema: Any = error.schema
    given: Any = error.instance
    if error.validator == "required":
        yield from _absent_keys(sidecar, path, schema, given)
    elif error.validator == "additionalProperties":
        yield from _unknown_keys(sidecar, path, schema, given)
    else:
        is_an_unknown_doc = error.validator == "enum" and path[-1:] == ("doc",)
        rule = UNKNOWN_DOC_ENUM if is_an_unknown_doc else SCHEMA_VIOLATION
        wanted = _wanted(schema)
        message = f"{dotted(path)} is {_shown(given)}, but must be {wanted}."
        yield path, problem_in(sidecar, rule, path, dotted(path), message, f"Make {dotted(path)} {wanted}.")


def _absent_keys(
    sidecar: Sidecar, path: Path, schema: dict[str, Any], given: dict[str, Any]
) -> Iterator[tuple[Path, Problem]]:
    """Yield each required key that the object lacks. If an unknown key looks like a typo of that one, say so."""
    known = {*schema.get("properties", {}), "description"}
    possible_typos = given.keys() - known
    for key in schema["required"]:
        if key in given:
            continue
        key_path = (*path, key)
        wanted = _wanted(schema["properties"][key])
        message = f'{dotted(path)} lacks "{key}", which must be {wanted}.'
        typo = nearest(key, possible_typos)
        fix = f'Rename "{typo}" to "{key}".' if typo else f"Add {dotted(key_path)}: {wanted}."
        yield key_path, problem_in(sidecar, SCHEMA_VIOLATION, key_path, dotted(key_path), message, fix)


def _unknown_keys(
    sidecar: Sidecar, path: Path, schema: dict[str, Any], given: dict[str, Any]
) -> Iterator[tuple[Path, Problem]]:
    """Yield each key that the schema does not allow. A typo of a required key is left to `_absent_keys`."""
    absent = [key for key in schema["required"] if key not in given]
    for key in given:
        if key in schema["properties"] or nearest(key, absent):
            continue
        key_path = (*path, key)
        valid = ", ".join(schema["properties"])
        message = f"{dotted(path)} has the unknown key {_shown(key)}; its keys are {valid}."
        fix = f"Remove {dotted(key_path)}, or rename it to one of {valid}."
        problem = problem_in(sidecar, SCHEMA_VIOLATION, key_path, dotted(key_path), message, fix)
        yield key_path, problem._replace(offset=sidecar.node(key_path).key_start)


def _wanted(schema: dict[str, Any]) -> str:
    """Return what the schema asks for, in words such as "a string that is not empty"."""
    if "$ref" in schema:
        definition = schema["$ref"].rpartition("/")[2]
        return _wanted(plan_schema()["$defs"][definition])
    if "enum" in schema:
        return "one of " + ", ".join(map(json.dumps, schema["enum"]))
    if "pattern" in schema:
        return str(schema["description"])
    names = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    wanted = " or ".join(_TYPES[name] for name in names)
    if "required" in schema:
        return f"{wanted} with {', '.join(schema['required'])}"
    if "minItems" in schema or "minLength" in schema:
        return f"{wanted} that is not empty"
    return wanted


def _shown(value: object) -> str:
    """Return a value as a message shows it: briefly, and an object or an array only by its kind."""
    if isinstance(value, dict):
        return "an object" if value else "an empty object"
    if isinstance(value, list):
        return "an array" if value else "an empty array"
    text = json.dumps(value, ensure_ascii=False)
    if len(text) > _MAX_SHOWN:
        return f"{text[: _MAX_SHOWN - 1]}…"
    return text
