"""Words the ways in which a plan.json breaks its schema."""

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

_TYPES = {
    "object": "an object",
    "array": "an array",
    "string": "a string",
    "integer": "a whole number",
    "boolean": "true or false",
    "null": "null",
}


def problem_in(sidecar: Sidecar, rule: Rule, path: Path, token: str, message: str, fix: str) -> Problem:
    return Problem(rule, sidecar.source, sidecar.node(path).start, token, message, fix)


def shape_problems(sidecar: Sidecar) -> dict[Path, Problem]:
    """One problem for each place that breaks the schema, however many keywords it breaks."""
    problems: dict[Path, Problem] = {}
    for error in schema_errors(sidecar.value, plan_schema()):
        for path, problem in _violations(sidecar, error):
            problems.setdefault(path, problem)
    if sidecar.version > NEWEST_VERSION:
        problems.pop(("version",), None)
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
    path: Path = tuple(error.absolute_path)
    schema: Any = error.schema
    given: Any = error.instance

    def violation(at: Path, message: str, fix: str) -> Problem:
        is_doc = at[-1:] == ("doc",) and error.validator == "enum"
        rule = UNKNOWN_DOC_ENUM if is_doc else SCHEMA_VIOLATION
        return problem_in(sidecar, rule, at, dotted(at), message, fix)

    if error.validator == "required":
        for key in (key for key in schema["required"] if key not in given):
            typo = nearest(key, given.keys() - schema.get("properties", {}).keys() - {"description"})
            at, wanted = (*path, key), _wanted(schema["properties"][key])
            fix = f'Rename "{typo}" to "{key}".' if typo else f"Add {dotted(at)}: {wanted}."
            yield at, violation(at, f'{dotted(path)} lacks "{key}", which must be {wanted}.', fix)
    elif error.validator == "additionalProperties":
        absent = [key for key in schema["required"] if key not in given]
        for key in (key for key in given if key not in schema["properties"] and not nearest(key, absent)):
            at, valid = (*path, key), ", ".join(schema["properties"])
            message = f"{dotted(path)} has the unknown key {_shown(key)}; its keys are {valid}."
            problem = violation(at, message, f"Remove {dotted(at)}, or rename it to one of {valid}.")
            yield at, problem._replace(offset=sidecar.node(at).key_start)
    else:
        wanted = _wanted(schema)
        message = f"{dotted(path)} is {_shown(given)}, but must be {wanted}."
        yield path, violation(path, message, f"Make {dotted(path)} {wanted}.")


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
