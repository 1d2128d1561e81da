"""Reads .plan-gates.yaml, and explains what is wrong with it."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from plan_gates.core.config import config_schema
from plan_gates.core.errors import UsageError
from plan_gates.core.invocation import command
from plan_gates.core.schema import schema_errors
from plan_gates.core.source import Source
from plan_gates.core.text import nearest
from plan_gates.documents.yaml_file import load_yaml, position_in_yaml

if TYPE_CHECKING:
    from jsonschema import ValidationError

_SHAPES = {
    "object": "a mapping (`key: value` lines)",
    "array": "a list (`- item` lines)",
    "string": "text (put it in quotes)",
    "boolean": "true or false",
}


def parse_settings(source: Source, kinds: Iterable[str]) -> dict[str, Any]:
    document = load_yaml(source)
    schema = config_schema(_enough_of(kinds, document))
    problems = [problem for error in schema_errors(document, schema) for problem in _problems(error)]
    if problems:
        (line, column), message = min((position_in_yaml(source, path), message) for path, message in problems)
        raise UsageError(f"{source.name}:{line}:{column}: {message}")
    return document or {}


def _enough_of(kinds: Iterable[str], document: object) -> list[str]:
    """Return the kinds up to the last one that the file names, since listing them all loads every gate."""
    rules, ignores = (document.get(key) if isinstance(document, dict) else None for key in ("rules", "ignores"))
    forbidden = ignores.get("forbid") if isinstance(ignores, dict) else None
    wanted = {str(kind) for named in (rules, forbidden) if isinstance(named, dict | list) for kind in named}
    listed = []
    for kind in kinds if wanted else ():
        listed.append(kind)
        if not (wanted := wanted - {kind}):
            break
    return listed


def _problems(error: "ValidationError") -> Iterator[tuple[list[Any], str]]:
    path = list(error.absolute_path)
    subject = "`" + ".".join(step for step in path if isinstance(step, str)) + "`" if path else "the file"
    if path and not isinstance(path[-1], str):
        subject = f"an entry of {subject}"
    schema: Any = error.schema
    wanted: Any = error.validator_value
    given: Any = error.instance
    if error.validator == "additionalProperties":
        known = list(schema["properties"])
        for key in given.keys() - set(known):
            guess = nearest(str(key), known)
            choices = f"`{command('explain')}` lists the kinds." if path == ["rules"] else f"Use {', '.join(known)}."
            yield [*path, key], f"unknown key `{key}`. " + (f"Did you mean `{guess}`?" if guess else choices)
    elif error.validator == "enum" and path[:1] == ["ignores"]:
        guess = nearest(str(given), wanted)
        yield (
            path,
            f"there is no kind `{given}`. "
            + (f"Did you mean `{guess}`?" if guess else f"`{command('explain')}` lists them."),
        )
    elif error.validator == "enum":
        yield path, f"{subject} must be one of {', '.join(wanted)}."
    elif error.validator == "type":
        yield path, f"{subject} must be {_SHAPES[wanted if isinstance(wanted, str) else wanted[0]]}."
    else:
        yield path, f"{subject} must not be empty."
