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
    """Return the settings in the file. Raises UsageError for the first thing in it that the schema forbids."""
    document = load_yaml(source)
    schema = config_schema(_kinds_to_validate_with(kinds, document))
    problems = [problem for error in schema_errors(document, schema) for problem in _problems(error)]
    if problems:
        (line, column), message = min((position_in_yaml(source, path), message) for path, message in problems)
        raise UsageError(f"{source.name}:{line}:{column}: {message}")
    return document or {}


def _kinds_to_validate_with(kinds: Iterable[str], document: object) -> list[str]:
    """Take from `kinds` until each kind that the file names has been seen, and return those taken.

    `kinds` is lazy, and loads the gates one by one. A misspelt kind is never seen, so it gets the whole list to
    draw a suggestion from.
    """
    unseen = _kinds_named_in(document)
    if not unseen:
        return []
    listed = []
    for kind in kinds:
        listed.append(kind)
        unseen.discard(kind)
        if not unseen:
            break
    return listed


def _kinds_named_in(document: object) -> set[str]:
    """Return the kinds under `rules` and `ignores.forbid`, in a document that has not been validated yet."""
    kinds: set[str] = set()
    for named in (_member(document, "rules"), _member(_member(document, "ignores"), "forbid")):
        if isinstance(named, dict | list):
            kinds.update(map(str, named))
    return kinds


def _member(mapping: object, key: str) -> object:
    return mapping.get(key) if isinstance(mapping, dict) else None


def _problems(error: "ValidationError") -> Iterator[tuple[list[Any], str]]:
    """Yield each fault that the error stands for: its path in the document, and a message."""
    path = list(error.absolute_path)
    schema: Any = error.schema
    wanted: Any = error.validator_value
    given: Any = error.instance
    if error.validator == "additionalProperties":
        known = list(schema["properties"])
        for key in given.keys() - set(known):
            yield [*path, key], _unknown_key(str(key), known, path)
    elif error.validator == "enum" and path[:1] == ["ignores"]:  # The only enum there lists the kinds of finding.
        yield path, _unknown_kind(str(given), wanted)
    elif error.validator == "enum":
        yield path, f"{_subject(path)} must be one of {', '.join(wanted)}."
    elif error.validator == "type":
        main_type = wanted if isinstance(wanted, str) else wanted[0]
        yield path, f"{_subject(path)} must be {_SHAPES[main_type]}."
    else:  # a least length, such as `minLength`
        yield path, f"{_subject(path)} must not be empty."


def _subject(path: list[Any]) -> str:
    """Return what a message calls the value at the path, such as "an entry of `plans.include`"."""
    if not path:
        return "the file"
    keys = ".".join(step for step in path if isinstance(step, str))
    return f"`{keys}`" if isinstance(path[-1], str) else f"an entry of `{keys}`"


def _unknown_key(key: str, known: list[str], section: list[Any]) -> str:
    if guess := nearest(key, known):
        return f"unknown key `{key}`. Did you mean `{guess}`?"
    if section == ["rules"]:
        return f"unknown key `{key}`. `{command('explain')}` lists the kinds."
    return f"unknown key `{key}`. Use {', '.join(known)}."


def _unknown_kind(kind: str, known: list[str]) -> str:
    if guess := nearest(kind, known):
        return f"there is no kind `{kind}`. Did you mean `{guess}`?"
    return f"there is no kind `{kind}`. `{command('explain')}` lists them."
